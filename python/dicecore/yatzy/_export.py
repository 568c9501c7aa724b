"""Rules compiled to plain data for the WebAssembly package. docs/webassembly.md has the format."""

import json
import zlib
from typing import Any

from ._cards.possible import possible_points
from ._engine.compiling import moves_by_code, rule_tables
from ._players.levels import Level, recipe
from ._rules import Rules, RulesLike, as_rules

_KIND = "dicecore rules"
_FORMAT = 1


def export_rules(rules: RulesLike = "standard") -> dict[str, Any]:
    """The rules as JSON data for the WebAssembly package's `solve`. Nothing is solved here.

    >>> export_rules("yacht")["rows"][-1]
    {'name': 'yacht', 'points': [0, 50]}
    """
    rules = as_rules(rules)
    moves = moves_by_code(rules)
    contents = {
        "kind": _KIND,
        "format": _FORMAT,
        "name": rules.name,
        "rows": [
            {"name": row, "points": sorted(frozenset().union(*possible_points(rules, row)))}
            for row in rules.rows
        ],
        "tables": _plain(rule_tables(rules)),
        # Champion needs its rivals' cards, which the package does not take.
        "levels": [_level(level, rules) for level in Level if level is not Level.CHAMPION],
        "moves": [
            moves[code].to_dict() if code in moves else None for code in range(max(moves) + 1)
        ],
    }
    # JavaScript checks this against the same text, which it makes again from the parsed data.
    text = json.dumps(contents, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return contents | {"checksum": zlib.crc32(text.encode())}


def _level(level: Level, rules: Rules) -> dict[str, Any]:
    played_by, weight, heuristic, estimated = recipe(level, rules)
    return {
        "name": level.value,
        "table": "none" if not weight else "estimate" if estimated else "exact",
        "counts_bonus": played_by == rules,
        # JavaScript writes 1.0 as 1.
        "weight": int(weight) if weight.is_integer() else weight,
        "heuristic": _plain(heuristic),
    }


def _plain(value: object) -> object:
    """Named tuples as dicts, and other sequences as lists."""
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
