"""Checking the rows that house rules drop, re-price and add."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeAlias

from ..._checks import Dice, check_int
from ..._documents import known_keys, known_name, naming
from ..._errors import InvalidRulesError
from ..._text import fold, short_repr, unknown
from .rows import PATTERNS, PRICES, ROLLS, UPPER_ROWS, Row

MAX_ROWS = 16
MAX_POINTS = 1000
MAX_ROW_NAME = 20
EXTRA_YATZYS = "extra_yatzys"

RowLike: TypeAlias = (
    Row | int | str | Mapping[str, int | str] | Callable[[Dice], int] | Sequence[int]
)
# A pattern with its price, or a score for each roll.
CheckedRow: TypeAlias = Row | tuple[int, ...]


def check_drop(drop: Iterable[str], preset: Mapping[str, Row]) -> tuple[str, ...]:
    """The rows to drop, in the card's order."""
    if isinstance(drop, str | Mapping) or not isinstance(drop, Iterable):
        raise InvalidRulesError(f"drop must be a list of rows, not {short_repr(drop)}")
    with naming("drop"):
        names = list(islice(drop, MAX_ROWS + 1))
        if len(names) > MAX_ROWS:
            raise InvalidRulesError(f"a card has at most {MAX_ROWS} rows to drop")
        dropped = {known_name("row", name, preset, InvalidRulesError) for name in names}
    return tuple(name for name in preset if name in dropped)


def check_rows(rows: Mapping[str, RowLike], preset: Mapping[str, Row]) -> dict[str, CheckedRow]:
    """The rows to re-price or add, each in its plainest form."""
    if not isinstance(rows, Mapping):
        raise InvalidRulesError(f"rows must be a table of rows, not {short_repr(rows)}")
    if len(rows) > MAX_ROWS:
        raise InvalidRulesError(f"rows: a card has at most {MAX_ROWS} rows, not {len(rows)}")
    checked = {}
    taken = {fold(name): name for name in (*preset, EXTRA_YATZYS)}
    for name, row in rows.items():
        if not (isinstance(name, str) and _is_row_name(name)):
            raise InvalidRulesError(
                f"rows: {short_repr(name)} is no row name: use up to {MAX_ROW_NAME} lower-case"
                " letters, digits and underscores"
            )
        if name == EXTRA_YATZYS or taken.setdefault(fold(name), name) != name:
            raise InvalidRulesError(f"rows: {name} cannot be told from {taken[fold(name)]}")
        with naming(f"rows.{name}"):
            checked[name] = _check_row(name, row, preset)
    return checked


def arrange(
    preset: Mapping[str, Row], drop: tuple[str, ...], rows: Mapping[str, CheckedRow]
) -> dict[str, CheckedRow]:
    """The card's rows in order: the preset's that remain, then the new ones."""
    for name in drop:
        if name in rows:
            raise InvalidRulesError(f"{name} is in both drop and rows")
    card = {name: row for name, row in {**preset, **rows}.items() if name not in drop}
    if not 1 <= len(card) <= MAX_ROWS:
        key = "rows" if card else "drop"
        raise InvalidRulesError(f"{key}: a card has 1 to {MAX_ROWS} rows, not {len(card)}")
    return card


def _is_row_name(name: str) -> bool:
    well_formed = re.fullmatch(r"[^\W_]\w*", name[: MAX_ROW_NAME + 1]) is not None
    return well_formed and len(name) <= MAX_ROW_NAME and name == name.lower()


def _check_row(name: str, row: RowLike, preset: Mapping[str, Row]) -> CheckedRow:
    if callable(row):
        return _check_table([row(dice) for dice in ROLLS])
    fields: Mapping[str, Any]
    if isinstance(row, Row):
        fields = row._asdict()
    elif isinstance(row, Mapping):
        fields = known_keys(row, Row._fields, InvalidRulesError)
    elif isinstance(row, Collection) and not isinstance(row, str):
        return _check_table(row)
    else:
        fields = {"points": row}

    if "pattern" in fields:
        pattern = known_name("pattern", fields["pattern"], PATTERNS, InvalidRulesError)
    elif name in preset or name in PATTERNS:
        pattern = preset[name].pattern if name in preset else name
    else:
        known = dict.fromkeys([*preset, *(name for name in PATTERNS if name not in UPPER_ROWS)])
        raise InvalidRulesError(f"{unknown('row', name, known)} (a new row needs a pattern)")

    if "points" not in fields:
        raise InvalidRulesError("points is missing: give a number, sum or matched")
    points = fields["points"]
    if isinstance(points, str):
        return Row(pattern, known_name("points", points, PRICES, InvalidRulesError))
    return Row(pattern, check_int("points", points, 1, MAX_POINTS, InvalidRulesError))


def _check_table(scores: Collection[object]) -> tuple[int, ...]:
    if len(scores) != len(ROLLS):
        raise InvalidRulesError(f"a table has {len(ROLLS)} scores, not {len(scores)}")
    return tuple(
        check_int(f"the score of {dice}", points, 0, MAX_POINTS, InvalidRulesError)
        for dice, points in zip(ROLLS, scores, strict=True)
    )
