"""The patterns that dice can make, such as two pairs or a straight.

To add a pattern, add one entry to `PATTERNS`, and list it in docs/rules.md. Rules files, the solver
and the descriptions of rules all work from this table, so Rust needs no change.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ..._checks import Dice

UPPER_ROWS = ("ones", "twos", "threes", "fours", "fives", "sixes")
HOUSE = "full_house"

# Takes sorted dice and returns those that make the pattern, or () if they do not make it.
_Match: TypeAlias = Callable[[Dice], Dice]


class Pattern(NamedTuple):
    """What dice must show to score in a row."""

    match: _Match
    # The pattern in plain words, for `describe_rules`.
    words: str
    # A shape is a house or a straight. A joker counts as any shape.
    is_shape: bool = False


def _face(face: int) -> _Match:
    return lambda dice: (face,) * dice.count(face)


def _groups(*sizes: int) -> _Match:
    """Matches groups of equal dice, each group with a different face, preferring high faces."""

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
    """Matches consecutive faces that begin at one of `starts`, preferring the highest."""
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


def is_alike(dice: Dice) -> bool:
    """Whether sorted dice all show one face."""
    return dice[0] == dice[-1]
