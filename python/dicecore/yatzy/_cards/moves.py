"""The two kinds of move, and a move together with its value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias, TypedDict

from ..._checks import Dice, DiceLike, check_dice
from ..._errors import IllegalMoveError, UnreadableInputError
from ..._public import public
from ..._reading.plain_data import expect_keys, expect_list
from ..._text import short_repr, spaced, when
from .._rules.rows import MAX_DICE

# Views and advice add these keys to a move, and a client may send them back with it.
_BESIDE_A_MOVE = ("points", "expected", "loss", "probability")
_DRAWN_MOVES = 8


class MoveDict(TypedDict, total=False):
    """A move as plain data: it has either `keep`, the faces, or `write`, the row."""

    keep: list[int]
    write: str


class AdviceDict(MoveDict):
    """`Advice` as plain data: the keys of its move, and these."""

    expected: float
    loss: float


class ChanceDict(MoveDict):
    """A `Chance` as plain data: the keys of its move, and this one."""

    probability: float


@public
@dataclass(frozen=True, slots=True)
class Keep:
    """Hold these faces, in any order, and roll the other dice. At least one must be rolled."""

    faces: Dice

    def __init__(self, faces: DiceLike = ()) -> None:
        kept = tuple(sorted(check_dice(faces, MAX_DICE, or_fewer=True)))
        if len(kept) == MAX_DICE:
            raise IllegalMoveError(
                "keeping all six dice leaves none to roll; write a row instead",
                code="all_dice_held",
            )
        object.__setattr__(self, "faces", kept)

    def to_dict(self) -> MoveDict:
        """The move as plain JSON data, such as `{"keep": [6, 6]}`."""
        return {"keep": list(self.faces)}

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """The inverse of `to_dict`. `move_from_dict` reads either kind of move."""
        return cls(expect_list(expect_keys(data, ["keep"], _BESIDE_A_MOVE), "keep"))

    def __str__(self) -> str:
        return f"keep {spaced(self.faces) or 'nothing'}"


@public
@dataclass(frozen=True, slots=True)
class Write:
    """End the turn by writing the dice in a row, named as in `Rules.rows`."""

    row: str

    def __post_init__(self) -> None:
        if not isinstance(self.row, str):
            raise TypeError(f"a row is a name, not {short_repr(self.row)}")

    def to_dict(self) -> MoveDict:
        """The move as plain JSON data, such as `{"write": "chance"}`."""
        return {"write": self.row}

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """The inverse of `to_dict`. `move_from_dict` reads either kind of move."""
        row = expect_keys(data, ["write"], _BESIDE_A_MOVE)["write"]
        if not isinstance(row, str):
            raise UnreadableInputError(
                f"write must be a row's name, not {short_repr(row)}", code="wrong_type", key="write"
            )
        return cls(row)

    def __str__(self) -> str:
        return f"write {self.row}"


Move: TypeAlias = Keep | Write
"""Either kind of move."""


def move_from_dict(data: object) -> Move:
    """Reads a move of either kind, including one copied from a view or from advice.

    It may come from a client. Whether the move is legal is for the game to check.

    >>> move_from_dict({"keep": [6, 6]}), move_from_dict({"write": "sixes", "points": 12})
    (Keep(faces=(6, 6)), Write(row='sixes'))
    """
    table = expect_keys(data, (), ("keep", "write", *_BESIDE_A_MOVE))
    if ("keep" in table) == ("write" in table):
        raise UnreadableInputError(
            "a move has either the key 'keep' or the key 'write'", code="invalid_move"
        )
    return Keep.from_dict(table) if "keep" in table else Write.from_dict(table)


@public
class Advice(NamedTuple):
    """A `move`, the `expected` final total after it, and its `loss` against the best move."""

    move: Move
    expected: float
    loss: float

    def to_dict(self) -> AdviceDict:
        """The advice as plain JSON data."""
        return {**self.move.to_dict(), "expected": self.expected, "loss": self.loss}

    def _repr_html_(self) -> str:
        return self._html_table([self])

    @staticmethod
    def _html_table(options: Sequence["Advice"]) -> str:
        lines = [(move, f"{expected:.2f}", f"{loss:.2f}") for move, expected, loss in options]
        return _moves_html(lines, ("Move", "Expected", "Gives up"))


@public
class Chance(NamedTuple):
    """A `move`, and the `probability` of success after it."""

    move: Move
    probability: float

    def to_dict(self) -> ChanceDict:
        """The chance as plain JSON data."""
        return {**self.move.to_dict(), "probability": self.probability}

    def _repr_html_(self) -> str:
        return self._html_table([self])

    @staticmethod
    def _html_table(options: Sequence["Chance"]) -> str:
        return _moves_html([(move, f"{p:.2%}") for move, p in options], ("Move", "Chance"))


def _moves_html(lines: Sequence[Sequence[object]], heading: Sequence[str]) -> str:
    from ..._display.html import table

    caption = when(len(lines) > _DRAWN_MOVES, f"The first {_DRAWN_MOVES} of {len(lines)} moves")
    return table(lines[:_DRAWN_MOVES], heading, caption)
