"""What Champion costs, and how strong it is."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import dicecore
from dicecore import _core, yatzy
from measuring import a_solve, added_memory

# Nothing in Champion was chosen on this seed.
SEED = 20270101


def opening(rules):
    return yatzy.Position((yatzy.Card(rules=rules),) * 2, 0, (1, 2, 5, 6, 6), (), 2)


@pytest.fixture
def builds(monkeypatch):
    """Gains an entry for each of Champion's tables that is built."""
    built, native = [], _core.Champion

    class Counted:
        bytes_needed = native.bytes_needed

        def __new__(cls, *arguments):
            built.append(arguments)
            return native(*arguments)

    monkeypatch.setattr(_core, "Champion", Counted)
    dicecore.free_tables()
    return built


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(("rules", "limit"), [("standard", 80), ("scandinavian", 240)])
def test_memory(table, rules, limit):
    added = added_memory(f"yatzy.match('champion', 'expert', 1, {rules!r})")
    table.add(f"Memory: Champion, {rules}", added, "MB", at_most=limit)


def test_getting_ready(table):
    def forget_then_solve():
        dicecore.free_tables()
        # The figure is for Champion's own tables, on top of the solve that every level needs.
        yatzy.solve()
        return a_solve()

    _, ours, solve = table.race(lambda: yatzy.prepare("champion"), forget_then_solve, 4)
    table.add("Champion gets ready / a solve", ours / solve, "x its time", at_most=10)


def test_eight_threads_at_once(table, builds):
    together = threading.Barrier(8)

    def ask(position):
        together.wait()
        return yatzy.advise_win(position)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(ask, [opening("standard")] * 8))
    table.add("Champion, asked by 8 threads at once", len(builds), "builds", at_most=1)


def test_two_rule_sets_in_turn(table, builds):
    for rules in ["standard", "yacht"] * 5:
        yatzy.advise_win(opening(rules))
    table.add("Champion, under 2 rule sets in turn", len(builds), "builds", at_most=2)


def test_speed(table):
    games = 200_000
    yatzy.prepare("champion")
    result, ours, _ = table.race(lambda: yatzy.match("champion", "expert", games, seed=1), float, 2)
    table.add(
        "Champion against Expert",
        games / ours,
        "games/s",
        at_least=9000,
        result=repr(result).encode(),
    )


@pytest.mark.parametrize(("games", "margin"), [(40_000, 0.05), (400_000, 0.03)])
def test_share(table, games, margin):
    result = yatzy.match("champion", "expert", games, seed=SEED, remove_luck=True)
    share, work = result.adjusted_share, f"Champion's share in {games:,} games, luck removed"
    table.add(work, 100 * share, "%", at_least=51.7, result=share.hex().encode())
    noise = 100 * (result.adjusted_interval[1] - share)
    table.add(f"{work}: either way", noise, "points", at_most=margin)
