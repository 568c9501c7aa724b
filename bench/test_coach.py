"""The CPU time of explanations and reasons beside a standard solve, and a distribution's memory."""

import subprocess
import sys
import time

import pytest

from dicecore import yatzy

RUNS = 3


def cpu_seconds(work, runs=RUNS):
    """The least CPU time of a few runs, on all threads together."""

    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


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


def game_by(level, rules):
    game = yatzy.Game([level], rules, seed=1)
    while not game.over:
        game.play_turn(level)
    return game


def test_all_the_reasons_of_a_game(table, isa):
    game, solver = game_by("easy", "standard"), yatzy.solve()
    mistakes = yatzy.judge(game).verdicts[0].mistakes
    # A verdict keeps its reasons, so each run needs a new one.
    verdicts = [yatzy.judge(game).verdicts[0] for _ in range(RUNS)]
    together = cpu_seconds(lambda: [mistake.reason() for mistake in verdicts.pop().mistakes])
    apart = cpu_seconds(lambda: [solver.compare(m.position, m.move) for m in mistakes])
    table.add(
        "The reasons for Easy's mistakes, together / one by one",
        apart / together,
        "x as fast",
        at_least=3,
        result=repr([mistake.reason().to_dict() for mistake in mistakes]).encode(),
    )


@pytest.mark.parametrize("rules", ["maxi", "maxi-saved"])
def test_the_slowest_reason_under_large_rules(table, isa, rules):
    decisions = yatzy.review(game_by("expert", rules))[0].decisions
    first_of_each_turn = {decision.turn: decision for decision in reversed(decisions)}.values()
    slowest = max(cpu_seconds(decision.reason, runs=1) for decision in first_of_each_turn)
    table.add(
        f"The slowest reason in a game of {rules} / a solve",
        slowest / cpu_seconds(yatzy.Solver),
        "x its CPU time",
        at_most=40,
        result=repr(decisions[0].reason().to_dict()).encode(),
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
