"""A game of Yatzy: the one thing in the package that changes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, Self

from .._checks import DiceLike, check_int
from .._documents import Table, naming
from .._errors import DiceError, IllegalMoveError
from .._game import BaseGame
from .._text import short_repr
from ._card import Card
from ._moves import Keep, Move, Write
from ._position import Position
from ._rules import Rules, RulesLike, as_rules

MAX_PLAYERS = 8


class Game(BaseGame):
    """One to eight players, the dice, and every action so far.

    >>> game = Game(["Ada", "Bo"], seed=42)
    >>> game.roll()
    (1, 4, 4, 4, 3)
    >>> game.write("fours")
    12

    `first` is the index of the player who starts. With `real_dice`, each roll is given its faces.
    """

    _KIND = "yatzy"
    _MAX_PLAYERS = MAX_PLAYERS
    _SETUP_KEYS = ("rules", "first")

    def __init__(
        self,
        players: Iterable[str],
        rules: RulesLike = "standard",
        seed: int | None = None,
        game: int = 0,
        first: int = 0,
        *,
        real_dice: bool = False,
    ) -> None:
        super().__init__(players, seed, game, real_dice)
        card = Card(rules=as_rules(rules))
        first = check_int("first", first, 0, len(self.players) - 1)
        # The position before any action, and after each.
        self._positions = [Position((card,) * len(self.players), first, (), (), card.rules.rolls)]

    @property
    def position(self) -> Position:
        """What the players can see."""
        return self._positions[-1]

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self.position.rules

    @property
    def over(self) -> bool:
        """Whether every card is full."""
        return not self.position.card.open_rows

    @property
    def totals(self) -> tuple[int, ...]:
        """Each player's points so far, bonuses included."""
        return tuple(card.total for card in self.position.cards)

    @property
    def can_undo(self) -> bool:
        """Whether `undo` has something to take back."""
        return bool(self._actions) and not self._just_rolled() and not self.final

    def roll(self, faces: DiceLike | None = None) -> tuple[int, ...]:
        """Rolls the dice that are not held, and gives all five.

        With real dice, `faces` are those of the dice that were thrown.
        """
        self._roll(self.position, faces)
        return self.position.dice

    def hold(self, faces: DiceLike) -> None:
        """Holds just the dice with these faces, until they are changed or the turn ends."""
        self._hold(self.position._after_hold(faces))

    def write(self, row: str) -> int:
        """Ends the turn by writing the dice in a row, and gives the points written there."""
        points: int = self._write(row)["points"]
        return points

    def play(self, move: Move, faces: DiceLike | None = None) -> None:
        """Holds and rolls for a `Keep`, or writes for a `Write`. `faces` is as for `roll`."""
        if isinstance(move, Keep):
            self._roll(self.position._after_hold(move.faces), faces)
        elif not isinstance(move, Write):
            raise TypeError(f"a move is a Keep or a Write, not {short_repr(move)}")
        elif faces is not None:
            raise IllegalMoveError("a write throws no dice, so it takes no faces")
        else:
            self._write(move.row)

    def undo(self) -> None:
        """Takes back the last hold or write. A roll is never taken back."""
        if self.final:
            raise IllegalMoveError("the game is final, so nothing can be undone")
        if not self.can_undo:
            reason = ": a roll is never taken back" if self._actions else " yet"
            raise IllegalMoveError(f"there is nothing to undo{reason}")
        self._pop()

    def _roll(self, ready: Position, faces: DiceLike | None) -> Table:
        self._check_on()
        thrown = self._throw(ready._dice_to_roll(), faces)
        # No undo crosses a roll, so of the holds before it only the outcome is worth keeping.
        while self.position.dice and not self._just_rolled():
            self._pop()
        if ready.held != self.position.held:
            self._hold(ready)
        return self._push(ready._after_roll(thrown), {"roll": thrown})

    def _hold(self, after: Position) -> Table:
        return self._push(after, {"hold": after.held})

    def _write(self, row: str) -> Table:
        after = self.position._after_write(row)
        points = after.cards[self.position.player].points[row]
        return self._push(after, {"write": row, "points": points})

    def _push(self, after: Position, action: Table) -> Table:
        self._positions.append(after)
        return self._log(action)

    def _pop(self) -> None:
        self._positions.pop()
        self._actions.pop()

    def _just_rolled(self) -> bool:
        return bool(self._actions) and self.position.rolls_left < self._positions[-2].rolls_left

    def _history(self) -> Iterator[tuple[Position, Move | None, Position]]:
        """Each move with the positions around it; None stands for a turn's first roll."""
        for before, after in pairwise(self._positions):
            if not after.dice:
                (row,) = {*before.card.open_rows} - {*after.cards[before.player].open_rows}
                yield before, Write(row), after
            elif after.rolls_left < before.rolls_left:
                yield before, Keep(before.held) if before.dice else None, after

    def _setup(self) -> Table:
        return {"rules": self.rules.to_dict(), "first": self._positions[0].player}

    @classmethod
    def _from_setup(cls, save: Table, **dice: Any) -> Self:
        with naming("rules"):
            rules = Rules.from_dict(save["rules"])
        return cls(save["players"], rules, first=save["first"], **dice)

    def _perform(self, action: Table) -> Table:
        if "roll" in action:
            return self._roll(self.position, action["roll"] if self.real_dice else None)
        if "hold" in action:
            return self._hold(self.position._after_hold(action["hold"]))
        if "write" in action:
            return self._write(action["write"])
        raise DiceError(f"expected a roll, a hold or a write, not {short_repr(action)}")
