"""Printing reports: plain text or JSON, and progress on a terminal."""

import os
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from .arguments import Arguments, Parser

Progress: TypeAlias = Callable[[float], object]

MAX_WIDTH = 80
# Work that is done sooner shows no progress.
_QUIET_SECONDS = 0.3
_BAR = 24


def width() -> int:
    """The columns to fill."""
    return max(min(shutil.get_terminal_size().columns, MAX_WIDTH), 30)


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


def prose(*sentences: str) -> str:
    """The sentences as a paragraph that fits the terminal."""
    text = " ".join(filter(None, sentences))
    return textwrap.fill(text, width(), break_long_words=False, break_on_hyphens=False)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Draws a bar on standard error if that is a terminal, and wipes it afterwards."""
    start, shown = time.monotonic(), ""
    visible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"

    def draw(share: float) -> None:
        nonlocal shown
        bar = f"{label} [{'#' * round(share * _BAR):{_BAR}}] {share:4.0%}"
        if visible and bar != shown and time.monotonic() - start > _QUIET_SECONDS:
            shown = bar
            print(f"\r{bar}", end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
