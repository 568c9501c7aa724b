"""What a row scores: the patterns that dice can make, and their prices."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple, TypeAlias

from ..._checks import DICE, FACES, Dice
from ..._public import public

MIN_DICE = 3
MAX_DICE = 6

UPPER_ROWS = ("ones", "twos", "threes", "fours", "fives", "sixes")
ALIKE_ROWS = ("yatzy", "yacht")
PRICES = ("sum", "matched")
HOUSE = "full_house"


@cache
def rolls_of(dice: int) -> tuple[Dice, ...]:
    """Every sorted roll of so many dice, in the order in which the native module numbers them."""
    return tuple(combinations_with_replacement(FACES, dice))


@cache
def keeps_of(dice: int) -> tuple[Dice, ...]:
    """Every sorted keep from so many dice, smallest first, as the native module numbers them."""
    return tuple(keep for size in range(dice) for keep in rolls_of(size))


@cache
def roll_numbers(dice: int) -> dict[Dice, int]:
    """The place of each roll in `rolls_of`."""
    return {roll: number for number, roll in enumerate(rolls_of(dice))}


def keeps_within(dice: Dice) -> list[Dice]:
    """The distinct ways of keeping some of the dice but not all, smallest first."""
    keeps = (keep for size in range(len(dice)) for keep in combinations(sorted(dice), size))
    return list(dict.fromkeys(keeps))


def is_alike(dice: Dice) -> bool:
    """Whether sorted dice all show one face."""
    return dice[0] == dice[-1]


# Takes sorted dice, and gives those that make the pattern: none if it is not there.
_Match: TypeAlias = Callable[[Dice], Dice]


class Pattern(NamedTuple):
    """What dice must show to score in a row."""

    match: _Match
    words: str
    # A shape is a house or a straight: what a joker stands in for.
    is_shape: bool = False


def _face(face: int) -> _Match:
    return lambda dice: (face,) * dice.count(face)


def _groups(*sizes: int) -> _Match:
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


def _run(length: int, *starts: int) -> _Match:
    runs = [tuple(range(start, start + length)) for start in sorted(starts, reverse=True)]
    return lambda dice: next(filter(set(dice).issuperset, runs), ())


PATTERNS: dict[str, Pattern] = {
    **{row: Pattern(_face(face), f"any {row}") for face, row in enumerate(UPPER_ROWS, 1)},
    "one_pair": Pattern(_groups(2), "two alike"),
    "two_pairs": Pattern(_groups(2, 2), "two different pairs"),
    "three_pairs": Pattern(_groups(2, 2, 2), "three different pairs"),
    "three_of_a_kind": Pattern(_groups(3), "three alike"),
    "four_of_a_kind": Pattern(_groups(4), "four alike"),
    "five_of_a_kind": Pattern(_groups(5), "five alike"),
    "five_alike": Pattern(_groups(5), "five alike"),
    "all_alike": Pattern(lambda dice: dice if is_alike(dice) else (), "all dice alike"),
    HOUSE: Pattern(_groups(3, 2), "three and two alike", is_shape=True),
    "villa": Pattern(_groups(3, 3), "three and three alike", is_shape=True),
    "tower": Pattern(_groups(4, 2), "four and two alike", is_shape=True),
    "three_in_a_row": Pattern(_run(3, 1, 2, 3, 4), "three in a row", is_shape=True),
    "four_in_a_row": Pattern(_run(4, 1, 2, 3), "four in a row", is_shape=True),
    "five_in_a_row": Pattern(_run(5, 1, 2), "five in a row", is_shape=True),
    "one_to_five": Pattern(_run(5, 1), "1 2 3 4 5", is_shape=True),
    "two_to_six": Pattern(_run(5, 2), "2 3 4 5 6", is_shape=True),
    "one_to_six": Pattern(_run(6, 1), "1 2 3 4 5 6", is_shape=True),
    "any": Pattern(lambda dice: dice, "any dice"),
}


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
    """A row given roll by roll."""

    by_roll: tuple[int, ...]
    # Its price as a joker; without one, a joker scores what the dice do.
    joker: int | str | None = None


Definition: TypeAlias = Row | ScoreTable


class Scoring(NamedTuple):
    """A row worked out in full."""

    by_roll: tuple[int, ...]
    # What all dice alike of each face score as a joker.
    as_joker: tuple[int, ...]
    # Whether the row is a house or a straight.
    is_shape: bool


@lru_cache(maxsize=256)
def scoring_of(row: Definition, dice: int, five_alike_is_house: bool) -> Scoring:
    """What each roll of so many dice scores in a row."""
    alike = [(face,) * dice for face in FACES]
    if isinstance(row, ScoreTable):
        if row.joker is None:
            ordinary = tuple(row.by_roll[roll_numbers(dice)[roll]] for roll in alike)
            return Scoring(row.by_roll, ordinary, is_shape=False)
        wild = tuple(_pay(row.joker, roll, roll) for roll in alike)
        return Scoring(row.by_roll, wild, is_shape=True)

    pattern = PATTERNS[row.pattern]

    def match(roll: Dice) -> Dice:
        if five_alike_is_house and row.pattern == HOUSE:
            return pattern.match(roll) or PATTERNS["five_alike"].match(roll)
        return pattern.match(roll)

    return Scoring(
        by_roll=tuple(_pay(row.points, roll, match(roll)) for roll in rolls_of(dice)),
        as_joker=tuple(
            _pay(row.points, roll, roll if pattern.is_shape else match(roll)) for roll in alike
        ),
        is_shape=pattern.is_shape,
    )


def implies_shape(scoring: Scoring, dice: int) -> bool:
    """Whether a row with these scores is taken for a shape when fingerprints are made.

    Only a row that scores for all dice alike, and no differently as a joker, could be either. It is
    taken for a shape if it scores like a full house under `five_alike_is_house`.
    """
    ordinary = tuple(scoring.by_roll[roll_numbers(dice)[(face,) * dice]] for face in FACES)
    if not any(ordinary) or ordinary != scoring.as_joker:
        return scoring.is_shape
    ones = ordinary[0]
    prices = (ones, f"sum+{ones - dice}", f"matched+{ones - DICE}")
    houses = (scoring_of(Row(HOUSE, price), dice, five_alike_is_house=True) for price in prices)
    return scoring._replace(is_shape=True) in houses


def _pay(price: int | str, dice: Dice, matched: Dice) -> int:
    if not matched:
        return 0
    if isinstance(price, int):
        return price
    counted, _, added = price.partition("+")
    return sum(dice if counted == "sum" else matched) + int(added or 0)
