"""What a row scores: the patterns that dice can make, and their prices."""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple, TypeAlias

from ..._checks import DICE, FACES, Dice

# In the order in which the native module numbers them.
ROLLS: tuple[Dice, ...] = tuple(combinations_with_replacement(FACES, DICE))
KEEPS: tuple[Dice, ...] = tuple(
    keep for size in range(DICE) for keep in combinations_with_replacement(FACES, size)
)
ROLL_NUMBERS = {roll: number for number, roll in enumerate(ROLLS)}
ALIKE: tuple[Dice, ...] = tuple((face,) * DICE for face in FACES)

UPPER_ROWS = ("ones", "twos", "threes", "fours", "fives", "sixes")
ALIKE_ROWS = ("yatzy", "yacht")
PRICES = ("sum", "matched")

# Takes sorted dice, and gives those that make the pattern: none if it is not there.
_Pattern: TypeAlias = Callable[[Dice], Dice]


def keeps_within(dice: Dice) -> list[Dice]:
    """The distinct ways of keeping some of the dice but not all, smallest first."""
    keeps = (keep for size in range(DICE) for keep in combinations(sorted(dice), size))
    return list(dict.fromkeys(keeps))


def _face(face: int) -> _Pattern:
    return lambda dice: (face,) * dice.count(face)


def _groups(*sizes: int) -> _Pattern:
    """Groups of equal dice, each of another face, the highest that there are."""

    def match(dice: Dice) -> Dice:
        matched: Dice = ()
        for size in sizes:
            faces = [face for face in dice if dice.count(face) >= size and face not in matched]
            if not faces:
                return ()
            matched += (faces[-1],) * size
        return matched

    return match


def _run(length: int, *starts: int) -> _Pattern:
    runs = [tuple(range(start, start + length)) for start in sorted(starts, reverse=True)]
    return lambda dice: next(filter(set(dice).issuperset, runs), ())


HOUSE = "full_house"
# The patterns that a joker stands in for.
_SHAPES: dict[str, _Pattern] = {
    HOUSE: _groups(3, 2),
    "four_in_a_row": _run(4, 1, 2, 3),
    "five_in_a_row": _run(5, 1, 2),
    "one_to_five": _run(5, 1),
    "two_to_six": _run(5, 2),
}
PATTERNS: dict[str, _Pattern] = {
    **{name: _face(face) for face, name in zip(FACES, UPPER_ROWS, strict=True)},
    "one_pair": _groups(2),
    "two_pairs": _groups(2, 2),
    "three_of_a_kind": _groups(3),
    "four_of_a_kind": _groups(4),
    "five_alike": _groups(5),
    **_SHAPES,
    "any": lambda dice: dice,
}


class Row(NamedTuple):
    """A row of house rules: a pattern, and what it pays.

    `points` is a fixed number, "sum" for all the dice, or "matched" for those in the pattern.
    """

    pattern: str
    points: int | str


class Scoring(NamedTuple):
    """A row worked out in full."""

    by_roll: tuple[int, ...]
    # What five alike of each face score as a joker.
    as_joker: tuple[int, ...]
    # Whether the row is a house or a straight.
    is_shape: bool


@lru_cache(maxsize=256)
def scoring_of(row: Row | tuple[int, ...], five_alike_is_house: bool) -> Scoring:
    """The scores of a pattern, or of a row given roll by roll, where a joker changes nothing."""
    if not isinstance(row, Row):
        return Scoring(row, tuple(row[ROLL_NUMBERS[dice]] for dice in ALIKE), is_shape=False)

    def points(dice: Dice, matched: Dice) -> int:
        if isinstance(row.points, int):
            return row.points if matched else 0
        return sum(dice if matched and row.points == "sum" else matched)

    def match(dice: Dice) -> Dice:
        if five_alike_is_house and row.pattern == HOUSE and dice in ALIKE:
            return dice
        return PATTERNS[row.pattern](dice)

    is_shape = row.pattern in _SHAPES
    return Scoring(
        by_roll=tuple(points(dice, match(dice)) for dice in ROLLS),
        as_joker=tuple(points(dice, dice if is_shape else match(dice)) for dice in ALIKE),
        is_shape=is_shape,
    )
