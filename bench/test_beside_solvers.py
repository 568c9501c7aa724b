"""dicecore beside the fastest public solvers, on all cores. `--peers` names their programs' folder.

A peer's time is what it reports for the work itself, without starting up or writing its files.
"""

import os
import re
import struct
import subprocess
import time

import pytest

from dicecore import yatzy


@pytest.fixture
def program(request):
    def find(name):
        folder = request.config.getoption("--peers")
        if not (folder and (folder / name).exists()):
            pytest.skip(f"needs --peers with a folder that holds {name}")
        return folder.resolve() / name

    return find


def reported(command, patterns, folder, **variables):
    """The number that a program prints for each pattern."""
    (folder / "data" / "strategy_tables").mkdir(parents=True, exist_ok=True)
    printed = subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True)
    return [float(re.search(pattern + r"\s*([\d.]+)", printed)[1]) for pattern in patterns]


def race_a_solve(table, rules, peer_name, peer, goal, rounds):
    mean, ours, theirs = table.race(lambda: yatzy.Solver(rules).expected(), peer, rounds)
    work = f"Solve {rules} / {peer_name}"
    table.add(work, theirs / ours, "x as fast", at_least=goal, result=struct.pack("<d", mean))


def test_free_choice(table, isa, program, tmp_path):
    command = [program("time_build")]

    def peer():
        patterns = ["elapsed_ms=", "default_ev="]
        milliseconds, mean = reported(command, patterns, tmp_path, YAHTZEE_BACKEND="simd_batch")
        assert mean == pytest.approx(254.5896, abs=1e-3)
        return milliseconds / 1000

    race_a_solve(table, "free-choice", "easy-yahtzee", peer, goal=8.5, rounds=5)


def test_scandinavian(table, isa, program, tmp_path):
    command = [program("yatzy-precompute"), "--force"]

    def peer():
        return reported(command, ["Total computation time:"], tmp_path)[0]

    race_a_solve(table, "scandinavian", "dlangk", peer, goal=1, rounds=4)


def test_scandinavian_games(table, isa, program, tmp_path):
    games = 2_000_000
    command = [program("yatzy-simulate"), "--games", str(games), "--oracle"]
    # Its table of moves takes 3 GB of the disk. Neither side's solve is timed.
    for flag in ("--force", "--oracle"):
        reported([program("yatzy-precompute"), flag], [], tmp_path)
    yatzy.solve("scandinavian")

    def peer():
        milliseconds, mean = reported(command, ["Elapsed:", "Mean score:"], tmp_path)
        assert mean == pytest.approx(248.44, abs=0.2)
        return milliseconds / 1000

    run, ours, theirs = table.race(
        lambda: yatzy.simulate("expert", games, "scandinavian", 1), peer, 3
    )
    (tmp_path / "data" / "strategy_tables" / "oracle.bin").unlink()
    work = "2 million scandinavian games / dlangk"
    table.add(work, theirs / ours, "x as fast", at_least=4, result=run.totals.tobytes())


@pytest.mark.long
def test_maxi(table, program, tmp_path):
    command = [program("maxiyatzy-solve"), "--quiet", "--threads", str(os.cpu_count())]

    def peer():
        # It reports no time. Writing its table is a second or so of several minutes.
        start = time.perf_counter()
        (mean,) = reported(command, ["optimal expected score:"], tmp_path)
        assert mean == pytest.approx(383.3054, abs=1e-4)
        return time.perf_counter() - start

    race_a_solve(table, "maxi", "maxiyatzy", peer, goal=25, rounds=1)
