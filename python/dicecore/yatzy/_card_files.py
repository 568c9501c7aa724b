"""Cards in files and in text. docs/rules.md describes them."""

import re
from collections.abc import Iterable
from typing import Any

from .._documents import (
    PathLike,
    as_number,
    naming,
    parse_table,
    read_text,
    unique,
)
from .._errors import UnreadableInputError
from .._text import fold, short_repr
from ._card import Card
from ._rules import Rules, RulesLike, as_rules
from ._rules.house_rows import EXTRA_YATZYS
from ._rules.names import read_row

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
            raise UnreadableInputError(f"expected row=points, not {short_repr(entry.strip())}")
    return _card(pairs, as_rules(rules))


def _card(entries: Iterable[tuple[str, Any]], rules: Rules) -> Card:
    def key(name: str) -> str:
        is_extra = fold(name[:80]) in _EXTRA_SPELLINGS
        return EXTRA_YATZYS if is_extra else read_row(name, rules, others=[EXTRA_YATZYS])

    table = unique((key(name), as_number(value)) for name, value in entries)
    # A row that is left blank is open.
    points = {row: value for row, value in table.items() if value not in (None, "")}
    extra_yatzys = points.pop(EXTRA_YATZYS, 0)
    return Card(points, rules, extra_yatzys)
