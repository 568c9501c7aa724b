"""Card and rules files. docs/rules.md describes them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from .._documents import (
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
from .._errors import InvalidRulesError, UnreadableInputError
from .._text import brief, fold
from ._card import Card
from ._house_rows import EXTRA_YATZYS
from ._names import read_row, spellings
from ._rows import PATTERNS
from ._rules import KEYS, Rules, RulesLike, as_rules

_EXTRA_SPELLINGS = {"extrayatzys", "extrayatzy", "extrayahtzees", "extrayatzies"}
_MAX_CARD_TEXT = 1000


def load_card(path: PathLike, rules: RulesLike = "standard") -> Card:
    """The card in a JSON or TOML file: a flat table of rows and points."""
    rules = as_rules(rules)
    with naming(path):
        return _card(parse_table(read_text(path)).items(), rules)


def parse_card(text: str, rules: RulesLike = "standard") -> Card:
    """The card in text such as `fours=12, yatzy=50`, or in a JSON table."""
    if len(text) > _MAX_CARD_TEXT:
        raise UnreadableInputError(f"a card is at most {_MAX_CARD_TEXT:,} characters")
    if text.lstrip().startswith("{"):
        return _card(parse_table(text).items(), as_rules(rules))
    pairs = []
    # A space after a number also ends an entry, as in `fours=12 yatzy=50`.
    for entry in re.split(r"[,;\n]", re.sub(r"([=:]\s*\d+)\s+(?=\S+[^,;]*[=:])", r"\1,", text)):
        if pair := re.fullmatch(r"([^=:]+)[=:]([^=:]+)", entry):
            pairs.append((pair[1].strip(), pair[2]))
        elif entry.strip():
            raise UnreadableInputError(f"expected row=points, not {brief(entry.strip())}")
    return _card(pairs, as_rules(rules))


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


def _card(entries: Iterable[tuple[str, Any]], rules: Rules) -> Card:
    def key(name: str) -> str:
        is_extra = fold(name[:80]) in _EXTRA_SPELLINGS
        return EXTRA_YATZYS if is_extra else read_row(name, rules, others=[EXTRA_YATZYS])

    table = unique((key(name), as_number(value)) for name, value in entries)
    # A row that is left blank is open.
    points = {row: value for row, value in table.items() if value not in (None, "")}
    extra_yatzys = points.pop(EXTRA_YATZYS, 0)
    return Card(points, rules, extra_yatzys)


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
