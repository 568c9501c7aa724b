"""dicecore beside the libraries that pip installs, and a yardstick in C."""

import os
import shutil
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import yatzy_solver

from dicecore import DiceStream, dropdead, yatzy
from dicecore.yatzy.gym import YatzyVectorEnvV1
from measuring import seconds

MEAN = 254.587728734496
ROLLS = 10**7
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
WITHOUT_FASTER_SETS = {"avx2": ["-mno-avx512f"], "sse4.2": ["-mno-avx"]}
VARIANT = yatzy_solver.Variant("american+forced-joker")


@pytest.fixture(scope="module")
def peer():
    return yatzy_solver.Solver.build(VARIANT)


def solved(threads):
    mean = yatzy.Solver(threads=threads).expected()
    assert mean == pytest.approx(MEAN, abs=1e-9)
    return struct.pack("<d", mean)


def test_solve_on_one_thread(table, isa, request, tmp_path):
    source = request.config.getoption("--floor")
    if source is None or not shutil.which("cc"):
        pytest.skip("needs a C compiler, and --floor with the path of solve_floor.c")
    flags = ["-O3", "-march=native", *WITHOUT_FASTER_SETS.get(isa, [])]
    subprocess.run(["cc", *flags, "-o", tmp_path / "floor", source], check=True)

    def floor():
        words = subprocess.check_output(tmp_path / "floor", text=True).split()
        assert float(words[1]) == pytest.approx(MEAN, abs=1e-8)
        return float(words[-1])

    # The yardstick reports the best of five solves, so both sides get as many tries.
    times = []
    _, _, theirs = table.race(
        lambda: times.extend(seconds(lambda: solved(1))() for _ in range(5)), floor, 6
    )
    table.add(
        "Solve, one thread / solve_floor.c",
        min(times) / theirs,
        "x its time",
        at_most=1,
        result=solved(1),
    )


def test_solve_on_all_cores(table, isa):
    build = seconds(lambda: yatzy_solver.Solver.build(VARIANT))
    result, ours, theirs = table.race(lambda: solved(None), build, 5)
    table.add(
        "Solve, all cores / yatzy-solver", theirs / ours, "x as fast", at_least=55, result=result
    )


def numpy_dice(way, threads):
    """Plain numpy's three quickest ways, each thread with a generator of its own."""
    count, outcomes = ROLLS // threads, np.indices([6] * 5, np.uint8).reshape(5, -1).T + 1

    def roll(seed):
        random = np.random.Generator(np.random.SFC64(seed))
        if way == "table":
            return outcomes.take(random.integers(0, 7776, count, np.uint16), axis=0)
        return random.integers(1, 7, (count, 5), way)

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(roll, range(threads)))


@pytest.mark.parametrize("cores", ["one thread", "all cores"])
def test_bulk_dice(table, isa, cores):
    threads = 1 if cores == "one thread" else CORES

    def numpy():
        return min(seconds(partial(numpy_dice, way, threads))() for way in ("u1", "u2", "table"))

    rolls, ours, theirs = table.race(lambda: DiceStream(1).rolls(ROLLS, threads=threads), numpy, 12)
    table.add(
        f"Bulk dice, {cores} / numpy's best",
        theirs / ours,
        "x as fast",
        at_least=1,
        result=rolls.tobytes(),
    )


def test_two_million_games(table, isa, peer):
    games, sample = 2_000_000, 20_000
    theirs = seconds(lambda: peer.simulate(sample, seed=1))
    run, ours, theirs = table.race(lambda: yatzy.simulate("expert", games, seed=1), theirs, 5)
    ratio = (games / ours) / (sample / theirs)
    table.add(
        "2 million Expert games / yatzy-solver",
        ratio,
        "x as fast",
        at_least=200,
        result=run.totals.tobytes(),
    )


def test_hint_from_a_cold_start(table, isa):
    hint = [Path(sys.executable).with_name("dicecore"), "hint", "11666", "--rolls-left", "2"]
    numpy = seconds(lambda: subprocess.run([sys.executable, "-c", "import numpy"], check=True))
    printed, ours, theirs = table.race(lambda: subprocess.check_output(hint), numpy, 15)
    table.add(
        "dicecore hint / import numpy", ours / theirs, "x its time", at_most=2, result=printed
    )


def test_one_advice(table, peer):
    solver, card, calls = yatzy.solve(), yatzy.Card(), range(2000)
    situation = "dice 1 3 3 5 6 | rolls 2 | upper 0 | filled -"

    def advise():
        for _ in calls:
            solver.advise(card, (1, 3, 3, 5, 6), 2)

    def option_values():
        for _ in calls:
            peer.option_values(situation)

    _, ours, theirs = table.race(advise, seconds(option_values), 15)
    table.add("One advise / yatzy-solver", ours / theirs, "x its time", at_most=2)


def test_a_batch_of_positions(table, peer):
    # Positions from every stage of real games.
    env, seen = YatzyVectorEnvV1(5000, judge=True), []
    _, info = env.reset(seed=1)
    for _ in range(26):
        *_, info = env.step(info["best_action"])
        seen.append(env.batch().arrays())
    ours = {name: np.concatenate([step[name] for step in seen]) for name in seen[0]}
    in_play = ~ours["filled"].all(axis=1)
    ours = {name: array[in_play] for name, array in ours.items()}
    theirs = (
        (ours["filled"] @ (1 << np.arange(13))).astype(np.uint32),
        ours["upper"].clip(max=63).astype(np.uint16),
        ours["armed"].astype(bool),
        np.sort(ours["dice"]).astype(np.uint8),
        ours["rolls_left"].astype(np.uint8),
    )
    solver, timed = yatzy.solve(), seconds(lambda: peer.option_values_batch(*theirs))
    batch, our_time, their_time = table.race(lambda: solver.evaluate(**ours), timed, 5)
    their_best = np.nanmax(peer.option_values_batch(*theirs)[1], axis=1)
    assert batch.values.max(axis=1) == pytest.approx(their_best, abs=1e-9)
    ratio = their_time / our_time
    table.add(
        "Batch of positions / yatzy-solver",
        ratio,
        "x as fast",
        at_least=10,
        result=batch.values.tobytes(),
    )


def numpy_drop_dead(turns):
    """Every turn still going throws at once."""
    random, scores = np.random.default_rng(1), np.zeros(turns, np.int32)
    playing, alive = np.arange(turns), np.full(turns, 5, np.uint8)
    while len(playing):
        faces = random.integers(1, 7, (5, len(playing)), dtype=np.uint8)
        faces *= np.arange(5, dtype=np.uint8)[:, None] < alive
        dead = ((faces == 2) | (faces == 5)).sum(axis=0, dtype=np.uint8)
        scores[playing] += faces.sum(axis=0, dtype=np.uint8) * (dead == 0)
        alive -= dead
        going = np.flatnonzero(alive)
        playing, alive = playing[going], alive[going]
    return scores


def test_drop_dead_turns(table, isa):
    turns = 4_000_000
    assert numpy_drop_dead(turns).mean() == pytest.approx(float(dropdead.expected()), abs=0.05)
    numpy = seconds(lambda: numpy_drop_dead(turns))
    scores, ours, theirs = table.race(lambda: dropdead.simulate(turns=turns, seed=1), numpy, 20)
    table.add(
        "Drop Dead turns / numpy", theirs / ours, "x as fast", at_least=20, result=scores.tobytes()
    )
