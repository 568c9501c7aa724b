"""Printing reports: plain text or JSON, and progress on a terminal."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

from .arguments import Arguments, Parser
from .text import columns

Progress: TypeAlias = Callable[[float], object]

MAX_WIDTH = 80
# Work that is done sooner shows no progress.
_QUIET_SECONDS = 0.3
_REDRAW_SECONDS = 0.1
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


def prose(*sentences: str, heading: str = "") -> str:
    """The sentences as a paragraph that fits the terminal, indented beside any heading."""
    room = width() - len(heading)
    lines: list[str] = []
    for word in " ".join(sentences).split():
        if lines and columns(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return heading + f"\n{' ' * len(heading)}".join(lines)


def confirmed(question: str) -> bool:
    """Whether somebody at the terminal answers yes. With nobody there, the answer is no."""
    if not _at_a_terminal():
        return False
    print(prose(question, "(y/n)"), end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Shows on a terminal's standard error that slow work is going on, and wipes that afterwards.

    Work that tells its share done gets a bar, and any other a count of the seconds.
    """
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield lambda share: None
        return
    import threading

    start, done, latest = time.monotonic(), threading.Event(), 0.0

    def note(share: float) -> None:
        nonlocal latest
        latest = share

    def keep_drawing() -> None:
        shown = ""
        with suppress(OSError):
            while not done.wait(_REDRAW_SECONDS if shown else _QUIET_SECONDS):
                bar = f"[{'#' * round(latest * _BAR):{_BAR}}] {latest:4.0%}"
                state = bar if 0 < latest < 1 else f"({time.monotonic() - start:.0f} s)"
                shown = f"{label} {state}"[: width() - 1].ljust(len(shown))
                print(f"\r{shown}", end="", file=sys.stderr, flush=True)
            if shown:
                print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)

    drawer = threading.Thread(target=keep_drawing, daemon=True)
    drawer.start()
    try:
        yield note
    finally:
        done.set()
        drawer.join()
