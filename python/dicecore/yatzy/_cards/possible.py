"""Checking that a card could have come from real play."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from ..._checks import FACES, check_int
from ..._errors import InvalidCardError
from ..._text import counted, listed
from .._rules import Rules
from .._rules.house_rows import EXTRA_YATZYS, SAVED_ROLLS
from .._rules.presets import Order


def check_order(rules: Rules, filled: Collection[str]) -> None:
    """Refuses a gap in a card that fills from the top down."""
    if rules.order is not Order.FORCED:
        return
    for skipped in rules.rows[: len(filled)]:
        if skipped not in filled:
            last = max(filled, key=rules.rows.index)
            raise InvalidCardError(
                f"the rows are written in order, so {last} cannot be filled before {skipped}",
                code="row_out_of_order",
                row=last,
            )


def check_saved_rolls(rules: Rules, saved_rolls: int, turns: int) -> int:
    """Returns `saved_rolls`, if that many could have been saved in `turns` turns."""
    if not rules.saved_rolls and isinstance(saved_rolls, int) and saved_rolls:
        message = f"{SAVED_ROLLS}: these rules save no rolls"
        raise InvalidCardError(message, code="no_saved_rolls", parameter=SAVED_ROLLS)
    most = (rules.rolls - 1) * turns if rules.saved_rolls else 0
    return check_int(SAVED_ROLLS, saved_rolls, 0, most, InvalidCardError)


def check_points(rules: Rules, points: Mapping[str, int], extra_yatzys: int) -> None:
    """Refuses points that a row cannot hold, and extra payments that no row accounts for."""
    alike_points = points.get(rules._alike_row or "")
    joker_in_play = alike_points if rules._joker_needs_points else alike_points is not None
    # The filled rows in which a further five alike could have been written.
    further = 0
    for row, written in points.items():
        possible, from_alike = possible_points(rules, row)
        if joker_in_play:
            possible |= from_alike
            further += written in from_alike
        if written not in possible:
            message = f"{row} cannot hold {written}, only {as_ranges(possible)}"
            raise InvalidCardError(message, code="impossible_points", row=row, points=written)
    if not extra_yatzys:
        return
    if not rules.extra_yatzy:
        cause = f"{EXTRA_YATZYS}: these rules pay for no further five alike"
    elif not alike_points:
        cause = f"{EXTRA_YATZYS} need points in {rules._alike_row}"
    elif extra_yatzys > further:
        cause = (
            f"{EXTRA_YATZYS} is {extra_yatzys}, but five alike could have gone in only"
            f" {counted(further, 'other filled row')}"
        )
    else:
        return
    raise InvalidCardError(cause, code="impossible_extra_yatzys", parameter=EXTRA_YATZYS)


def upper_totals(rules: Rules, filled: Iterable[str]) -> set[int]:
    """What these upper rows can add up to."""
    totals = {0}
    for row in filled:
        points = frozenset.union(*possible_points(rules, row))
        totals = {total + written for total in totals for written in points}
    return totals


def as_ranges(numbers: Collection[int]) -> str:
    """The numbers as text for a message, such as `0 or 5 to 30`."""
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    spans = zip(starts, ends, strict=True)
    return listed((start if start == end else f"{start} to {end}" for start, end in spans), "or")


@lru_cache(maxsize=256)
def possible_points(rules: Rules, row: str) -> tuple[frozenset[int], frozenset[int]]:
    """The points that a row can get from an ordinary roll, and those it can get from a joker."""
    is_first_roll = (True,) if rules.rolls == 1 else (False, True)
    ordinary = frozenset(points for first in is_first_roll for points in rules._by_roll(row, first))
    alike_row = rules._alike_row or row
    comes_before = rules.order is Order.FORCED and rules._row_bits[row] < rules._row_bits[alike_row]
    if row == alike_row or comes_before:
        return ordinary, frozenset()
    tiers = (
        tier for first in is_first_roll for face in FACES for tier in rules._tiers(face, first)
    )
    return ordinary, frozenset(tier.points[row] for tier in tiers if row in tier.points)
