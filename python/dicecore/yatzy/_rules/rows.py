"""The rolls of a hand of dice, and what each of them scores in a row."""

from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple, TypeAlias

from ..._checks import FACES, Dice
from ..._public import public
from .patterns import HOUSE, PATTERNS

MIN_DICE = 3
MAX_DICE = 6

ALIKE_ROWS = ("yatzy", "yacht")
# The words that a row's points can be, instead of a number.
POINT_WORDS = ("sum", "matched")


@cache
def rolls_of(dice: int) -> tuple[Dice, ...]:
    """Every sorted roll of so many dice, in the order in which the native module numbers them."""
    return tuple(combinations_with_replacement(FACES, dice))


@cache
def keeps_of(dice: int) -> tuple[Dice, ...]:
    """Every sorted choice of fewer than `dice` dice, in the order that the native module uses."""
    return tuple(keep for size in range(dice) for keep in rolls_of(size))


@cache
def roll_numbers(dice: int) -> dict[Dice, int]:
    """The index of each roll in `rolls_of`."""
    return {roll: number for number, roll in enumerate(rolls_of(dice))}


def keeps_within(dice: Dice) -> list[Dice]:
    """The distinct ways of keeping some of the dice but not all, smallest first."""
    keeps = (keep for size in range(len(dice)) for keep in combinations(sorted(dice), size))
    return list(dict.fromkeys(keeps))


@public
class Row(NamedTuple):
    """A row of house rules: a pattern, and what it pays.

    Attributes:
        pattern: What the dice must show, such as "two_pairs". docs/rules.md lists them.
        points: A fixed number, "sum" for all the dice, or "matched" for those in the pattern.
            Either word may have a number added, as in "sum+30".
    """

    pattern: str
    points: int | str


class ScoreTable(NamedTuple):
    """A row that is defined by listing the points for every roll, rather than by a pattern."""

    by_roll: tuple[int, ...]
    # What a joker scores there. If None, a joker scores like any other roll.
    joker: int | str | None = None


Definition: TypeAlias = Row | ScoreTable


class Scoring(NamedTuple):
    """Everything that a row can score, however it was defined."""

    # The points for each roll, in the order of `rolls_of`.
    by_roll: tuple[int, ...]
    # The points for a joker of each face.
    as_joker: tuple[int, ...]
    is_shape: bool


@lru_cache(maxsize=256)
def scoring_of(row: Definition, dice: int, five_alike_is_house: bool) -> Scoring:
    alike = [(face,) * dice for face in FACES]
    if isinstance(row, ScoreTable):
        if row.joker is None:
            ordinary = tuple(row.by_roll[roll_numbers(dice)[roll]] for roll in alike)
            return Scoring(row.by_roll, ordinary, is_shape=False)
        wild = tuple(_score(row.joker, roll, roll) for roll in alike)
        return Scoring(row.by_roll, wild, is_shape=True)

    pattern = PATTERNS[row.pattern]

    def match(roll: Dice) -> Dice:
        if five_alike_is_house and row.pattern == HOUSE:
            return pattern.match(roll) or PATTERNS["five_alike"].match(roll)
        return pattern.match(roll)

    return Scoring(
        by_roll=tuple(_score(row.points, roll, match(roll)) for roll in rolls_of(dice)),
        as_joker=tuple(
            _score(row.points, roll, roll if pattern.is_shape else match(roll)) for roll in alike
        ),
        is_shape=pattern.is_shape,
    )


def _score(points: int | str, dice: Dice, matched: Dice) -> int:
    if not matched:
        return 0
    if isinstance(points, int):
        return points
    counted, _, added = points.partition("+")
    return sum(dice if counted == "sum" else matched) + int(added or 0)
