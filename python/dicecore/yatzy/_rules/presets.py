"""The named rule sets. Saves refer to them by name, so they never change."""

from enum import StrEnum
from typing import NamedTuple

from ..._checks import DICE
from ..._public import public
from .patterns import UPPER_ROWS
from .rows import Row


@public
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
    KNIFFEL = "kniffel"
    """While their own row holds points: a row that they score in; failing that, a zero."""


@public
class Order(StrEnum):
    """Which of the open rows may be written."""

    FREE = "free"
    """Any of them."""
    FORCED = "forced"
    """Only the first, so that the card fills from the top down."""


class Settings(NamedTuple):
    """Everything in a rule set except its rows."""

    dice: int = DICE
    rolls: int = 3
    order: Order = Order.FREE
    saved_rolls: bool = False
    bonus: int = 0
    bonus_threshold: int = 63
    # The steps of the bonus after the first, each as an upper total and the whole bonus.
    further_steps: tuple[tuple[int, int], ...] = ()
    joker: Joker = Joker.NONE
    extra_yatzy: int = 0
    five_alike_is_house: bool = False
    first_roll: tuple[tuple[str, int], ...] = ()


class Preset(NamedTuple):
    rows: dict[str, Row]
    settings: Settings = Settings()


_UPPER = {name: Row(name, "matched") for name in UPPER_ROWS}
_STANDARD = {
    **_UPPER,
    "three_of_a_kind": Row("three_of_a_kind", "sum"),
    "four_of_a_kind": Row("four_of_a_kind", "sum"),
    "full_house": Row("full_house", 25),
    "small_straight": Row("four_in_a_row", 30),
    "large_straight": Row("five_in_a_row", 40),
    "yatzy": Row("five_alike", 50),
    "chance": Row("any", "sum"),
}
_SCANDINAVIAN = {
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
}
_YACHT = {
    **_UPPER,
    "full_house": Row("full_house", "sum"),
    "four_of_a_kind": Row("four_of_a_kind", "matched"),
    "small_straight": Row("one_to_five", 30),
    "large_straight": Row("two_to_six", 30),
    "choice": Row("any", "sum"),
    "yacht": Row("five_alike", 50),
}
_YACHT_DICE = {
    **_UPPER,
    "choice": Row("any", "sum"),
    "four_of_a_kind": Row("four_of_a_kind", "sum"),
    "full_house": Row("full_house", "sum"),
    "small_straight": Row("four_in_a_row", 15),
    "large_straight": Row("five_in_a_row", 30),
    "yacht": Row("five_alike", 50),
}
_MAXI = {
    **_UPPER,
    "one_pair": Row("one_pair", "matched"),
    "two_pairs": Row("two_pairs", "matched"),
    "three_pairs": Row("three_pairs", "matched"),
    "three_of_a_kind": Row("three_of_a_kind", "matched"),
    "four_of_a_kind": Row("four_of_a_kind", "matched"),
    "five_of_a_kind": Row("five_of_a_kind", "matched"),
    "small_straight": Row("one_to_five", 15),
    "large_straight": Row("two_to_six", 20),
    "full_straight": Row("one_to_six", 21),
    "full_house": Row("full_house", "matched"),
    "villa": Row("villa", "matched"),
    "tower": Row("tower", "matched"),
    "chance": Row("any", "sum"),
    "yatzy": Row("all_alike", 100),
}
_GENERALA = {
    **_UPPER,
    "straight": Row("five_in_a_row", 20),
    "full_house": Row("full_house", 30),
    "four_of_a_kind": Row("four_of_a_kind", 40),
    "generala": Row("five_alike", 50),
}
_GENERALA_FIRST_ROLL = (("straight", 5), ("full_house", 5), ("four_of_a_kind", 5))

BY_NAME = {
    "standard": Preset(_STANDARD, Settings(bonus=35, joker=Joker.FORCED, extra_yatzy=100)),
    "free-choice": Preset(_STANDARD, Settings(bonus=35, joker=Joker.FREE_CHOICE, extra_yatzy=100)),
    "no-joker": Preset(_STANDARD, Settings(bonus=35)),
    "scandinavian": Preset(_SCANDINAVIAN, Settings(bonus=50)),
    "yacht": Preset(_YACHT),
    "yacht-dice": Preset(_YACHT_DICE, Settings(bonus=35, five_alike_is_house=True)),
    "maxi": Preset(_MAXI, Settings(dice=6, bonus=50, bonus_threshold=75)),
    "maxi-saved": Preset(_MAXI, Settings(dice=6, bonus=100, bonus_threshold=84, saved_rolls=True)),
    "kniffel": Preset(_STANDARD, Settings(bonus=35, joker=Joker.KNIFFEL, extra_yatzy=50)),
    "forced-order": Preset(
        _SCANDINAVIAN, Settings(order=Order.FORCED, bonus=50, bonus_threshold=42)
    ),
    "generala": Preset(_GENERALA, Settings(first_roll=_GENERALA_FIRST_ROLL)),
}

ALL_PRESETS: tuple[str, ...] = tuple(BY_NAME)
"""The name of every preset."""
