"""The two kinds of move, and moves with their worth."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .._checks import DICE, Dice, DiceLike, check_dice
from .._errors import IllegalMoveError
from .._text import short_repr, spaced


@dataclass(frozen=True, slots=True)
class Keep:
    """Hold these faces, four at most, and roll the other dice."""

    faces: Dice

    def __init__(self, faces: DiceLike = ()) -> None:
        kept = tuple(sorted(check_dice(faces, or_fewer=True)))
        if len(kept) == DICE:
            raise IllegalMoveError("keeping all five dice leaves none to roll; write a row instead")
        object.__setattr__(self, "faces", kept)

    def __str__(self) -> str:
        return f"keep {spaced(self.faces) or 'nothing'}"


@dataclass(frozen=True, slots=True)
class Write:
    """End the turn by writing the dice in this row."""

    row: str

    def __post_init__(self) -> None:
        if not isinstance(self.row, str):
            raise TypeError(f"a row is a name, not {short_repr(self.row)}")

    def __str__(self) -> str:
        return f"write {self.row}"


Move: TypeAlias = Keep | Write


class Advice(NamedTuple):
    """A move, the expected final total after it, and what it gives up against the best."""

    move: Move
    expected: float
    loss: float


class Chance(NamedTuple):
    """A move, and the chance of success after it."""

    move: Move
    probability: float
