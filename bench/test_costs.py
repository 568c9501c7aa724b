"""The larger jobs beside an ordinary solve, and what they take in memory."""

import signal
import subprocess
import sys
import time

import pytest

import dicecore
from dicecore import yatzy
from measuring import a_solve, added_memory, seconds

MB = 2**20


def test_an_exact_distribution(table):
    totals, ours, solve = table.race(yatzy.distribution, a_solve, 4)
    table.add(
        "Exact distribution / a solve",
        ours / solve,
        "x its time",
        at_most=100,
        result=totals.pmf.tobytes(),
    )


def test_a_target_of_300(table):
    def forget_then_solve():
        dicecore.free_tables()
        return a_solve()

    chance, ours, solve = table.race(
        lambda: yatzy.solve_target(300).probability(), forget_then_solve, 2
    )
    table.add(
        "Target of 300 / a solve",
        ours / solve,
        "x its time",
        at_most=200,
        result=chance.hex().encode(),
    )


def test_ten_times_the_games(table):
    one_million = seconds(lambda: yatzy.simulate("expert", 10**6, seed=1))
    _, ours, tenth = table.race(lambda: yatzy.simulate("expert", 10**7, seed=1), one_million, 4)
    table.add("10 million games / 1 million", ours / tenth, "x its time", at_most=11)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(
    ("work", "code", "limit"),
    [
        ("a solve", "yatzy.solve()", 64),
        ("exact distribution", "yatzy.distribution()", 1024),
        ("target of 300", "yatzy.solve_target(300).probability()", 2048),
    ],
)
def test_memory(table, work, code, limit):
    table.add(f"Memory: {work}", added_memory(code), "MB", at_most=limit)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(
    ("work", "code"),
    [("games", "yatzy.simulate('expert', {})"), ("turns", "dropdead.simulate(None, {})")],
)
def test_memory_beyond_the_results(table, work, code):
    small, large = (added_memory(code.format(count)) - 4 * count / MB for count in (10**6, 10**7))
    table.add(
        f"Memory beyond the results: 1 to 10 million {work}",
        max(large - small, 0),
        "MB more",
        at_most=16,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_batch_players_memory(table):
    games = 1_000_000
    code = (
        "class FirstLegal:\n"
        "    def choose_batch(self, batch):\n"
        "        return batch.legal.argmax(axis=1)\n"
        f"yatzy.simulate(FirstLegal(), {games})"
    )
    beyond = added_memory(code) - 4 * games / MB
    table.add("A million games of a batch player, beyond the results", beyond, "MB", at_most=30)


@pytest.mark.parametrize(
    "command",
    ["simulate --games 1e9", "match --games 1e9", "solve --target 500", "audit --rolls 1e11"],
)
def test_ctrl_c(table, command):
    with subprocess.Popen(
        [sys.executable, "-m", "dicecore", *command.split()], stderr=subprocess.DEVNULL
    ) as child:
        time.sleep(3)
        child.send_signal(signal.SIGINT)
        try:
            delay = seconds(lambda: child.wait(timeout=10))()
        finally:
            child.kill()
    assert child.returncode == 130
    table.add(f"Ctrl-C stops {command.split()[0]}", delay, "s", at_most=1)
