"""Reading a card from a file or from typed text. docs/rules.md describes both."""

import re
from collections.abc import Iterable
from typing import Any

from ..._checks import check_size, check_type
from ..._errors import UnreadableInputError
from ..._reading.documents import PathLike, Table, as_number, naming, parse_table, unique
from ..._text import fold, short_repr
from .._rules import Rules, RulesLike, as_rules
from .._rules.files import read_table
from .._rules.house_rows import EXTRA_YATZYS, SAVED_ROLLS
from .._rules.names import COUNTS, read_row, spellings
from .card import Card

_MAX_CARD_TEXT = 1000


def load_card(path: PathLike, rules: RulesLike = "standard") -> Card:
    """Reads a card from a JSON or TOML file.

    The file holds a flat table of rows and points, with `extra_yatzys` and `saved_rolls` if there
    are any. It may also hold a `Card.to_dict()`.

    Raises:
        DiceError: The file cannot be read, or the card is impossible under these rules.
    """
    rules = as_rules(rules)
    with naming(path):
        return _from_table(read_table(path, example="fours = 12"), rules)


def parse_card(text: str, rules: RulesLike = "standard") -> Card:
    """Reads a card typed as `row=points` pairs or as JSON, in up to 1,000 characters.

    >>> parse_card("4s=12, Full House: 25")
    Card({'fours': 12, 'full_house': 25})
    """
    check_size("the card", len(check_type(text, str)), _MAX_CARD_TEXT, "characters")
    if text.lstrip().startswith("{"):
        return _from_table(parse_table(text), as_rules(rules))
    pairs = []
    # A space after a number also ends an entry, as in `fours=12 yatzy=50`.
    for entry in re.split(r"[,;\n]", re.sub(r"([=:]\s*\d+)\s+(?=\S+[^,;]*[=:])", r"\1,", text)):
        if pair := re.fullmatch(r"([^=:]+)[=:]([^=:]+)", entry):
            pairs.append((pair[1].strip(), pair[2]))
        elif entry.strip():
            message = f"expected row=points, not {short_repr(entry.strip())}"
            raise UnreadableInputError(message, code="bad_syntax")
    return _from_entries(pairs, as_rules(rules))


def _from_table(table: Table, rules: Rules) -> Card:
    if isinstance(table.get("points"), dict):
        return Card.from_dict(table, rules=rules)
    return _from_entries(table.items(), rules)


def _from_entries(entries: Iterable[tuple[str, Any]], rules: Rules) -> Card:
    known = spellings(rules.rows, rules.dice)

    def key(name: str) -> str:
        folded = fold(name[:80])
        if folded in COUNTS and folded not in known:
            return COUNTS[folded]
        return read_row(name, known, rules.rows, rules.dice)

    table = unique((key(name), as_number(value, name)) for name, value in entries)
    # A row that is left blank is open.
    points = {row: value for row, value in table.items() if value not in (None, "")}
    extra_yatzys = points.pop(EXTRA_YATZYS, 0)
    saved_rolls = 0 if SAVED_ROLLS in rules.rows else points.pop(SAVED_ROLLS, 0)
    return Card(points, rules, extra_yatzys, saved_rolls=saved_rolls)
