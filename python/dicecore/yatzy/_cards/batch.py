"""Many positions at once, as a batch player sees them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._checks import check_int
from ..._public import public
from .._rules import Rules
from .actions import action_move, hold_count
from .arrays import PositionArrays
from .moves import Move


@public
@dataclass(frozen=True, eq=False)
class CardArrays:
    """A card in each of `n` games.

    Attributes:
        filled: `(n, rows)`: true for a filled row.
        upper: `(n,)`: the total of the upper rows.
        armed: `(n,)`: whether `yatzy` holds points, so that a further five alike pays extra.
        saved_rolls: `(n,)`: the unused rolls of earlier turns; 0 under rules that save none.
        total: `(n,)`: all the points so far, bonuses included.
    """

    filled: NDArray[np.bool_]
    upper: NDArray[np.int64]
    armed: NDArray[np.bool_]
    saved_rolls: NDArray[np.int64]
    total: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.filled)


@public
@dataclass(frozen=True, eq=False)
class Batch(CardArrays):
    """`n` positions, each after a roll. You may keep or change its arrays.

    The mover's card is in `filled`, `upper`, `armed`, `saved_rolls` and `total`: see `CardArrays`.

    Attributes:
        dice: `(n, dice)`: the faces, in the order that an action's bits refer to.
        rolls_left: `(n,)`: the rolls that the turn still has, saved ones included.
        legal: `(n, actions)`: which actions are legal.
        points: `(n, rows)`: what would be written in each row; 0 if it may not be written.
        rival: The other player's cards, or None in games for one.
        rules: The rules in force.
    """

    dice: NDArray[np.int64]
    rolls_left: NDArray[np.int64]
    legal: NDArray[np.bool_]
    points: NDArray[np.int64]
    rival: CardArrays | None
    rules: Rules

    @property
    def holds(self) -> int:
        """How many actions hold dice. Action `holds + i` writes row `i`."""
        return hold_count(self.rules)

    def move(self, index: int, action: int) -> Move:
        """The move that an action stands for in position `index`. It need not be legal."""
        index = check_int("index", index, -len(self), len(self) - 1)
        return action_move(action, self.dice[index], self.rules)

    def arrays(self) -> PositionArrays:
        """The positions as the arguments of `Solver.evaluate`."""
        arrays = PositionArrays(
            filled=self.filled,
            upper=self.upper,
            armed=self.armed,
            dice=self.dice,
            rolls_left=self.rolls_left,
        )
        if self.rules.saved_rolls:
            arrays["saved_rolls"] = self.saved_rolls
        return arrays
