"""Rules files. docs/rules.md describes them."""

import re
import unicodedata
from typing import Any

from ..._documents import (
    PathLike,
    Table,
    as_number,
    as_truth,
    known_keys,
    naming,
    parse_table,
    read_text,
    unique,
)
from ..._errors import InvalidRulesError
from ..._text import fold
from .changes import KEYS
from .names import spellings
from .rows import PATTERNS
from .rules import Rules


def load_rules(path: PathLike) -> Rules:
    """The house rules in a JSON or TOML file, whose keys are the arguments of `Rules`."""
    with naming(path):
        table = known_keys(parse_table(read_text(path)), KEYS, InvalidRulesError)
        table = {key: value for key, value in table.items() if value is not None}
        if table.get("name") == "":
            del table["name"]
        for key in table.keys() - {"name"}:
            table[key] = as_number(table[key])
        if "five_alike_is_house" in table:
            table["five_alike_is_house"] = as_truth(table["five_alike_is_house"])
        if as_truth(table.get("joker")) is False:
            table["joker"] = "none"
        _tidy_rows(table, Rules(table.get("preset", "standard")))
        return Rules.from_dict(table)


def _tidy_rows(table: Table, preset: Rules) -> None:
    """Gives the rows of a rules file their proper names, and their numbers the proper type."""
    known = {fold(name): name for name in PATTERNS} | spellings(preset)

    def name(text: Any) -> Any:
        if not isinstance(text, str):
            return text
        words = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())
        return known.get(fold(text), words)

    def price(row: Any) -> Any:
        return (
            {k: as_number(v) for k, v in row.items()} if isinstance(row, dict) else as_number(row)
        )

    if isinstance(table.get("drop"), str):
        table["drop"] = table["drop"].split(",")
    if isinstance(table.get("drop"), list):
        table["drop"] = [name(row) for row in table["drop"]]
    if isinstance(table.get("rows"), dict):
        table["rows"] = unique((name(row), price(value)) for row, value in table["rows"].items())
