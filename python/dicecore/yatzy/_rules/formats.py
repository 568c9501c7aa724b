"""Which rules a save of format 1 can hold."""

from collections.abc import Mapping
from typing import Any

from .presets import PRESETS, Joker
from .rows import ALIKE_ROWS, PRICES, UPPER_ROWS

_MAX_ROWS = 16
_KEYS = {"preset", "name", "bonus", "bonus_threshold", "joker", "extra_yatzy", "rolls"}
_KEYS |= {"five_alike_is_house", "drop", "rows"}
_PATTERNS = {*UPPER_ROWS, "one_pair", "two_pairs", "three_of_a_kind", "four_of_a_kind", "any"}
_PATTERNS |= {"five_alike", "full_house", "four_in_a_row", "five_in_a_row"}
_PATTERNS |= {"one_to_five", "two_to_six"}


def fits_format_1(table: Mapping[str, Any], rows: tuple[str, ...], alike_row: str | None) -> bool:
    """Whether a version that knows only format 1 reads `table` as the same rules."""
    return (
        table["preset"] in PRESETS
        and table.keys() <= _KEYS
        and table.get("joker") != Joker.KNIFFEL
        and len(rows) <= _MAX_ROWS
        and alike_row in (None, *ALIKE_ROWS)
        and all(row.replace("_", "").isalnum() for row in rows)
        and all(map(_row_fits, table.get("rows", {}).values()))
    )


def _row_fits(row: list[int] | dict[str, Any]) -> bool:
    return isinstance(row, list) or (
        row.keys() == {"pattern", "points"}
        and row["pattern"] in _PATTERNS
        and (isinstance(row["points"], int) or row["points"] in PRICES)
    )
