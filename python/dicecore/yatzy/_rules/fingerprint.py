"""What identifies a rule set in records, position codes and table files.

Those are stored, so the bytes for any existing rule set must never change.
"""

from typing import Any

from ..._checks import DICE, FACES
from .patterns import HOUSE
from .presets import Joker, Order, Settings
from .resolve import Resolved
from .rows import Row, Scoring, roll_numbers, scoring_of


def identities(rules: Resolved) -> list[bytes]:
    """The bytes that identify the rules, followed by any older form that stored data may use.

    The Kniffel joker depends on which rows are shapes (houses and straights), but version 0.1.0
    left that out. A row is listed only if `_implies_shape` would guess wrong from its scores, so
    that the fingerprints of all other rules stay the same.
    """
    rows = [[row, *scoring.by_roll, *scoring.as_joker] for row, scoring in rules.scoring.items()]
    bonus, *others = setting_terms(rules.settings)
    terms = [rows, list(bonus), *others]
    unusual = [
        row
        for row, scoring in rules.scoring.items()
        if rules.settings.joker is Joker.KNIFFEL
        and row != rules.alike_row
        and scoring.is_shape != _implies_shape(scoring, rules.settings.dice)
    ]
    forms = [[*terms, ("shapes", unusual)], terms] if unusual else [terms]
    return [str(form).encode() for form in forms]


def setting_terms(settings: Settings) -> tuple[Any, ...]:
    """The settings that affect play. A new one must appear only when it is in use."""
    optional = {
        "dice": settings.dice != DICE and settings.dice,
        "order": settings.order != Order.FREE and str(settings.order),
        "saved_rolls": settings.saved_rolls,
        "bonus_steps": settings.further_steps,
        "first_roll": settings.first_roll,
    }
    return (
        (settings.bonus, settings.bonus and settings.bonus_threshold),
        str(settings.joker),
        settings.extra_yatzy,
        settings.rolls,
        *((key, value) for key, value in optional.items() if value),
    )


def _implies_shape(scoring: Scoring, dice: int) -> bool:
    """Whether a fingerprint assumes that a row with these scores is a shape.

    The scores leave it open only if the row scores for all dice alike, and the same for a joker. It
    is then assumed to be a shape if it scores like a full house under `five_alike_is_house`.
    """
    ordinary = tuple(scoring.by_roll[roll_numbers(dice)[(face,) * dice]] for face in FACES)
    if not any(ordinary) or ordinary != scoring.as_joker:
        return scoring.is_shape
    ones = ordinary[0]
    amounts = (ones, f"sum+{ones - dice}", f"matched+{ones - DICE}")
    houses = (scoring_of(Row(HOUSE, amount), dice, five_alike_is_house=True) for amount in amounts)
    return scoring._replace(is_shape=True) in houses
