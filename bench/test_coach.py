"""Explanations beside an ordinary solve, and the estimate of a distribution's memory."""

import subprocess
import sys
import time

import pytest

from dicecore import yatzy


def cpu_seconds(work):
    """The least CPU time of a few runs, on all threads together."""

    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


@pytest.mark.parametrize(
    ("turn", "points", "limit"),
    [
        ("first", {}, 15),
        # With all the upper rows open and Yatzy too, the most cards are still to come.
        ("fifth", {"full_house": 25, "small_straight": 30, "large_straight": 0, "chance": 20}, 2),
    ],
)
def test_an_explanation(table, isa, turn, points, limit):
    solver, decision = yatzy.solve(), (yatzy.Card(points), (1, 2, 3, 5, 5), 2)
    table.add(
        f"Explanation in the {turn} turn / a solve",
        cpu_seconds(lambda: solver.explain(*decision)) / cpu_seconds(yatzy.Solver),
        "x its CPU time",
        at_most=limit,
        result=repr(solver.explain(*decision).to_dict()).encode(),
    )


_ESTIMATE_OVER_PEAK = r"""
import re, sys
import dicecore
from dicecore import yatzy

def status(field):
    return 1024 * int(re.search(field + r":\s*(\d+)", open("/proc/self/status").read())[1])

distribution, rules = yatzy.distribution, sys.argv[1]
yatzy.solve(rules)
before = status("VmRSS")
distribution(rules=rules)
peak = status("VmHWM") - before
dicecore.set_memory_budget(0)
try:
    distribution(rules=rules)
except dicecore.OverBudgetError as refusal:
    print(refusal.needed / peak)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("rules", ["standard", "scandinavian"])
def test_the_estimate_of_a_distribution(table, rules):
    ratio = float(subprocess.check_output([sys.executable, "-c", _ESTIMATE_OVER_PEAK, rules]))
    table.add(f"Distribution's estimate / its peak, {rules}", ratio, "x", at_least=1, at_most=2)
