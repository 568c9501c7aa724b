"""The named rule sets. Saves refer to them by name, so they never change."""

from enum import StrEnum
from typing import NamedTuple

from .rows import UPPER_ROWS, Row


class Joker(StrEnum):
    """Where five alike may go, and what they score, once their own row is filled."""

    NONE = "none"
    """Any open row, at its ordinary score."""
    FORCED = "forced"
    """Their upper row; if that is filled, a lower row as a joker; failing that, a zero."""
    FREE_CHOICE = "free-choice"
    """Any open row; as a joker only if their upper row is filled."""
    ALWAYS = "always"
    """Any open row, as a joker."""


class Preset(NamedTuple):
    rows: dict[str, Row]
    bonus: int = 0
    bonus_threshold: int = 63
    joker: Joker = Joker.NONE
    extra_yatzy: int = 0
    rolls: int = 3
    five_alike_is_house: bool = False


_UPPER = {name: Row(name, "matched") for name in UPPER_ROWS}
_STANDARD = Preset(
    {
        **_UPPER,
        "three_of_a_kind": Row("three_of_a_kind", "sum"),
        "four_of_a_kind": Row("four_of_a_kind", "sum"),
        "full_house": Row("full_house", 25),
        "small_straight": Row("four_in_a_row", 30),
        "large_straight": Row("five_in_a_row", 40),
        "yatzy": Row("five_alike", 50),
        "chance": Row("any", "sum"),
    },
    bonus=35,
    joker=Joker.FORCED,
    extra_yatzy=100,
)

BY_NAME = {
    "standard": _STANDARD,
    "free-choice": _STANDARD._replace(joker=Joker.FREE_CHOICE),
    "no-joker": _STANDARD._replace(joker=Joker.NONE, extra_yatzy=0),
    "scandinavian": Preset(
        {
            **_UPPER,
            "one_pair": Row("one_pair", "matched"),
            "two_pairs": Row("two_pairs", "matched"),
            "three_of_a_kind": Row("three_of_a_kind", "matched"),
            "four_of_a_kind": Row("four_of_a_kind", "matched"),
            "small_straight": Row("one_to_five", 15),
            "large_straight": Row("two_to_six", 20),
            "full_house": Row("full_house", "sum"),
            "chance": Row("any", "sum"),
            "yatzy": Row("five_alike", 50),
        },
        bonus=50,
    ),
    "yacht": Preset(
        {
            **_UPPER,
            "full_house": Row("full_house", "sum"),
            "four_of_a_kind": Row("four_of_a_kind", "matched"),
            "small_straight": Row("one_to_five", 30),
            "large_straight": Row("two_to_six", 30),
            "choice": Row("any", "sum"),
            "yacht": Row("five_alike", 50),
        }
    ),
    "yacht-dice": Preset(
        {
            **_UPPER,
            "choice": Row("any", "sum"),
            "four_of_a_kind": Row("four_of_a_kind", "sum"),
            "full_house": Row("full_house", "sum"),
            "small_straight": Row("four_in_a_row", 15),
            "large_straight": Row("five_in_a_row", 30),
            "yacht": Row("five_alike", 50),
        },
        bonus=35,
        five_alike_is_house=True,
    ),
}
