"""Printing a command's result, as plain text or as JSON."""

import math
import shutil
from collections.abc import Sequence

from .. import OverBudgetError
from .._display.layout import wrap
from .._files import error_text
from .._text import listed, plain
from .arguments import Arguments, Parser

_NARROWEST, _WIDEST = 30, 80


def width() -> int:
    """The number of columns to fill."""
    return max(min(shutil.get_terminal_size().columns, _WIDEST), _NARROWEST)


def declare_json(parser: Parser) -> None:
    """Adds `--json`."""
    parser.flag("--json", "print one JSON document and nothing else")


def report(arguments: Arguments, data: object, *parts: str) -> None:
    """Prints `data` under `--json`, and otherwise the parts with a blank line between them."""
    if arguments.json:
        import json

        print(json.dumps(data, allow_nan=False))
    else:
        print("\n\n".join(filter(None, parts)))


def prose(*sentences: str, heading: str = "") -> str:
    """The sentences as a paragraph that fits the terminal, indented beside any heading."""
    lines = wrap(" ".join(sentences), width() - len(heading))
    return heading + f"\n{' ' * len(heading)}".join(lines)


def with_interval(value: float, interval: Sequence[float] | None, style: str) -> str:
    """A sampled figure and its 95% interval, both in the format `style`."""
    if interval is None:
        return format(value, style)
    return f"{value:{style}} (95% interval {interval[0]:{style}} to {interval[1]:{style}})"


def scoreline(players: Sequence[str], totals: Sequence[int]) -> str:
    """`Ada 212 and Bo 198`."""
    return listed(f"{plain(name)} {total}" for name, total in zip(players, totals, strict=True))


def error_message(error: Exception) -> str:
    """An error as a user of the command line should read it."""
    if isinstance(error, OverBudgetError):
        # The library's message ends with a remedy for programmers.
        cause = str(error).rpartition("; ")[0] or str(error)
        return f"{cause}; --memory {math.ceil(error.needed / 2**30)}GB raises it"
    return error_text(error) or "not enough memory"
