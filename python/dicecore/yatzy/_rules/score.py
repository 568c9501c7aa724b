"""Scoring dice in one row, without a card."""

from ..._checks import DiceLike, check_bool, check_dice
from ..._errors import DiceError
from .names import unknown_row
from .rules import Rules, RulesLike, as_rules


def score(
    row: str, dice: DiceLike, rules: RulesLike = "standard", *, first_roll: bool = False
) -> int:
    """What the dice score in a row. Jokers depend on a card, so see `Card.options` for those.

    `first_roll` says that the dice are a turn's first roll, which some rules pay more for.

    >>> score("small_straight", (1, 2, 3, 3, 4))
    30
    """
    rules = as_rules(rules)
    row, faces = check_row(row, rules, DiceError), tuple(sorted(check_dice(dice, rules.dice)))
    return rules._points(row, faces, check_bool("first_roll", first_roll))


def check_row(row: str, rules: Rules, error: type[DiceError]) -> str:
    """Returns `row`, which must be one of the rules' rows."""
    if not isinstance(row, str) or row not in rules._scoring:
        message = unknown_row(row, rules.rows, rules.dice)
        raise error(message, code="unknown_row", parameter="row", choices=rules.rows)
    return row
