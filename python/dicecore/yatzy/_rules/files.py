"""Reading rules files, which docs/rules.md describes."""

from datetime import date
from pathlib import Path
from typing import Any

from ..._checks import check_int
from ..._errors import InvalidRulesError, UnreadableInputError
from ..._reading.documents import (
    PathLike,
    Table,
    as_bool,
    as_number,
    known_keys,
    naming,
    parse_table,
    read_text,
    unique,
)
from ..._text import fold
from .changes import KEYS, RANGES, refuse_ambiguous_blanks
from .house_rows import MAX_ROWS, ROW_KEYS, rows_for
from .names import row_in_file, spellings
from .presets import BY_NAME
from .rules import Rules, preset_name

_BOOL_KEYS = ("five_alike_is_house", "saved_rolls")
_SPREADSHEETS = (".csv", ".tsv", ".xls", ".xlsx", ".ods")


def load_rules(path: PathLike) -> Rules:
    """Reads house rules from a JSON or TOML file whose keys are the arguments of `Rules`.

    Raises:
        DiceError: The file cannot be read, or its rules are not valid. The message names the key.
    """
    with naming(path):
        table = known_keys(read_table(path, example="bonus = 40"), KEYS, InvalidRulesError)
        if table.get("first_roll") == {}:
            table["first_roll"] = None
        preset = table.get("preset")
        refuse_ambiguous_blanks(table, preset_name("standard" if preset in (None, "") else preset))
        table = {key: value for key, value in table.items() if value not in (None, "")}
        _tidy_values(table)
        _tidy_names(table)
        return Rules(**table)


def read_table(path: PathLike, example: str) -> Table:
    """The table in a JSON or TOML file. For a spreadsheet, the error shows a line to write."""
    try:
        return parse_table(read_text(path))
    except UnreadableInputError as error:
        suffix = Path(path).suffix.lower()
        if suffix not in _SPREADSHEETS or error.code == "unreadable_file":
            raise
        message = f"a {suffix} file cannot be read: write a text file with lines such as {example}"
        raise UnreadableInputError(message, code="bad_syntax") from None


def _tidy_values(table: Table) -> None:
    """Converts values that people write loosely, such as "40" or "yes", to their proper types."""
    for key, value in table.items():
        if key in RANGES:
            table[key] = as_number(value, key)
        elif key == "name" and type(value) in (int, date):
            table[key] = str(value)
        elif key in _BOOL_KEYS:
            table[key] = as_bool(value)
        elif key in ("bonus_steps", "first_roll") and isinstance(value, dict):
            table[key] = {name: as_number(n, f"{key}.{name}") for name, n in value.items()}
        elif key == "rows" and isinstance(value, dict):
            table[key] = {name: _tidy_row(row, f"rows.{name}") for name, row in value.items()}
    if as_bool(table.get("joker")) is False:
        table["joker"] = "none"
    if isinstance(table.get("drop"), str):
        table["drop"] = table["drop"].split(",")


def _tidy_row(row: Any, place: str) -> Any:
    if not isinstance(row, dict):
        return as_number(row, place)
    with naming(place[:80]):
        fields = known_keys(row, ROW_KEYS, InvalidRulesError)
        return {k: as_bool(v) if k == "new" else as_number(v, k) for k, v in fields.items()}


def _tidy_names(table: Table) -> None:
    """Replaces aliases by row names. Values of the wrong type or size are left for `Rules`."""
    preset = BY_NAME[preset_name(table.get("preset", "standard"))]
    dice = table.get("dice", preset.settings.dice)
    dice = check_int("dice", dice, *RANGES["dice"], InvalidRulesError)
    rows = rows_for(dice, preset.rows)

    def has(key: str, kind: type) -> bool:
        return isinstance(table.get(key), kind) and len(table[key]) <= MAX_ROWS

    drop, added = [], []
    if has("drop", list):
        known = spellings(rows, dice)
        names = (
            known.get(fold(row), row) if isinstance(row, str) else row for row in table["drop"]
        )
        drop = table["drop"] = list(names)
    if has("rows", dict):
        entries = table["rows"].items()
        table["rows"] = unique((row_in_file(t, row, rows, dice, drop), row) for t, row in entries)
        added = list(table["rows"])
    if has("first_roll", dict):
        known = spellings([*rows, *added], dice)
        entries = table["first_roll"].items()
        table["first_roll"] = unique((known.get(fold(row), row), n) for row, n in entries)
