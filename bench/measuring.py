"""Side-by-side timing, and the table that sums a run up."""

import subprocess
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import pytest

import dicecore
from dicecore import yatzy


class Row(NamedTuple):
    work: str
    isa: str
    figure: str
    goal: str
    met: bool
    checksum: str


ROWS: list[Row] = []


class Table:
    """Adds rows to the summary."""

    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._request = request

    def race(
        self, ours: Callable[[], Any], peer: Callable[[], float], rounds: int
    ) -> tuple[Any, float, float]:
        """Our result, and each side's best seconds. They take turns, so noise falls on both."""
        benchmark = self._request.getfixturevalue("benchmark")
        theirs: list[float] = []
        result = benchmark.pedantic(ours, setup=lambda: theirs.append(peer()), rounds=rounds)
        return result, benchmark.stats["min"], min(theirs)

    def add(
        self,
        work: str,
        figure: float,
        unit: str,
        *,
        at_least: float | None = None,
        at_most: float | None = None,
        result: bytes | None = None,
    ) -> None:
        """Notes a figure against its goal. A result must be the same on every instruction set."""
        checksum = "" if result is None else f"{zlib.crc32(result):08x}"
        assert all(row.checksum == checksum for row in ROWS if row.work == work)
        bounds = {">=": at_least, "<=": at_most}
        goal = ", ".join(f"{sign} {n:,g}" for sign, n in bounds.items() if n is not None)
        met = (at_least or 0) <= figure <= (at_most or figure)
        shown = f"{figure:,.0f} {unit}" if figure >= 1000 else f"{figure:.4g} {unit}"
        ROWS.append(Row(work, dicecore.instruction_set(), shown, goal, met, checksum))


def seconds(work: Callable[[], object]) -> Callable[[], float]:
    """A function that times `work`."""

    def timed() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return timed


def a_solve() -> float:
    """The best seconds for the standard rules, solved afresh."""
    return min(seconds(yatzy.Solver)() for _ in range(5))


def added_memory(code: str) -> float:
    """The megabytes that `code` adds to the peak of a fresh process. It needs Linux."""
    program = (
        "import numpy, re\n"
        "from dicecore import dropdead, yatzy\n"
        "status = lambda: open('/proc/self/status').read()\n"
        "peak = lambda: int(re.search(r'VmHWM:\\s*(\\d+)', status())[1])\n"
        f"before = peak()\n{code}\nprint(peak() - before)"
    )
    return int(subprocess.check_output([sys.executable, "-c", program])) / 1024


def summary(cpu: str) -> str:
    """Every row so far, with a checksum of all their results."""
    cells = [("Work", "Set", "Measured", "Goal", "", "Checksum")]
    cells += [(*row[:4], "" if row.met else "SHORT", row.checksum) for row in ROWS]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    checksums = "".join(dict.fromkeys(row.checksum for row in ROWS))
    return "\n".join(
        [
            f"dicecore {dicecore.__version__} on {cpu}",
            *("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells),
            f"Checksum of all results: {zlib.crc32(checksums.encode()):08x}",
        ]
    )
