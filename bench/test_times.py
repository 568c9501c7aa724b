"""The seconds that common jobs take and, with `--baseline`, their speed beside another version.

Both versions run the same program, and must give the same result.
"""

import sys
from contextlib import ExitStack
from subprocess import PIPE, Popen
from typing import NamedTuple

import pytest

PROGRAM = """
import subprocess, sys, time, zlib
import gymnasium
import dicecore, dicecore.yatzy.gym
from dicecore import DiceStream, dropdead, yatzy

def played(seed, *levels):
    game = yatzy.Game(levels, seed=seed)
    players = [yatzy.computer(level) for level in levels]
    while not game.over:
        now = game.position
        game.play(players[now.player].choose(now)) if now.dice else game.roll()
    return game

def opening(rules):
    return yatzy.Position((yatzy.Card(rules=rules),) * 2, 0, (1, 2, 5, 6, 6), (), 2)

class FirstLegal:
    def choose_batch(self, batch):
        return batch.legal.argmax(axis=1)

def step(envs, count):
    info = envs.reset(seed=1)[1]
    for _ in range(count):
        observations, *_, info = envs.step(info["action_mask"].argmax(axis=1))
    return observations

for _ in sys.stdin:
    dicecore.free_tables()
    {setup}
    start = time.perf_counter()
    result = {work}
    taken = time.perf_counter() - start
    data = result.tobytes() if hasattr(result, "tobytes") else repr(result).encode()
    print(taken, zlib.crc32(data), flush=True)
"""
# No slower than the baseline, within the noise of a shared machine.
SAME = 0.95


class Job(NamedTuple):
    name: str
    # Both run in each round, with no table in memory, and only `work` is timed.
    setup: str
    work: str
    rounds: int
    speed_up: float = SAME


SOLVED = "solver = yatzy.solve()"
JOBS = [
    Job("Solve standard", "", "yatzy.Solver().expected()", 10),
    Job("Solve standard, one thread", "", "yatzy.Solver(threads=1).expected()", 10, 1.1),
    Job("Solve scandinavian", "", "yatzy.Solver('scandinavian').expected()", 5),
    Job(
        "A hint from a cold start",
        "hint = [sys.executable, '-I', '-m', 'dicecore', 'hint', '11666']",
        "b'keep 6 6 6' in subprocess.check_output(hint)",
        10,
    ),
    Job(
        "1,000 calls of advise",
        f"{SOLVED}; card = yatzy.Card()",
        "[solver.advise(card, (1, 3, 3, 5, 6), 2) for _ in range(1000)][0]",
        10,
    ),
    Job(
        "Evaluate 100,000 positions",
        f"{SOLVED}; dice = DiceStream(1).rolls(100_000)",
        "solver.evaluate(filled=[0] * 13, upper=0, armed=0, dice=dice, rolls_left=2).values",
        5,
    ),
    Job("2 million Expert games", SOLVED, "yatzy.simulate('expert', 2 * 10**6, seed=1).totals", 2),
    Job(
        "20 million Expert games",
        SOLVED,
        "yatzy.simulate('expert', 20 * 10**6, seed=1).totals",
        1,
        1.5,
    ),
    Job(
        "The reasons for all of Easy's mistakes in a game",
        "verdict = yatzy.judge(played(1, 'easy')).verdicts[0]",
        "[mistake.reason().other.rows for mistake in verdict.mistakes]",
        2,
        3,
    ),
    Job("Expert's exact distribution", SOLVED, "yatzy.distribution().pmf", 2),
    Job("A target of 300", "", "yatzy.solve_target(300).probability()", 1, 1.1),
    Job(
        "2,000 games of a target's player",
        f"{SOLVED}; chase = yatzy.solve_target(300); chase.probability()",
        "yatzy.simulate(chase, 2000, seed=1).totals",
        1,
        50,
    ),
    Job(
        "Champion's first move, standard",
        "position = opening('standard')",
        "yatzy.computer('champion').choose(position)",
        3,
        1.3,
    ),
    Job(
        "Champion's first move, scandinavian",
        "position = opening('scandinavian')",
        "yatzy.computer('champion').choose(position)",
        2,
        1.3,
    ),
    Job(
        "20 games of two Experts through Game",
        SOLVED,
        "[played(seed, 'expert', 'Expert').totals for seed in range(20)]",
        8,
    ),
    Job(
        "Load 20 saved games",
        "saves = [played(seed, 'expert', 'Expert').to_json() for seed in range(20)]",
        "[yatzy.Game.from_json(save).totals for save in saves]",
        8,
    ),
    Job(
        "50,000 games of a batch player",
        "",
        "yatzy.simulate(FirstLegal(), 50_000, seed=1).totals",
        3,
    ),
    Job(
        "200 steps of 4,096 environments",
        "envs = gymnasium.make_vec('dicecore/Yatzy-v1', 4096)",
        "step(envs, 200)",
        3,
    ),
    Job("10 million rolls, one thread", "", "DiceStream(1).rolls(10**7, threads=1)", 15),
    Job("4 million Drop Dead turns", "", "dropdead.simulate(turns=4 * 10**6, seed=1)", 10),
]


def run_in_turn(pythons, job):
    """Each Python's seconds and checksum. They take turns, so noise falls on both."""
    program = PROGRAM.format(setup=job.setup, work=job.work)
    with ExitStack() as stack:
        sides = {
            python: stack.enter_context(
                Popen([python, "-I", "-c", program], stdin=PIPE, stdout=PIPE, bufsize=0)
            )
            for python in pythons
        }
        for _ in range(job.rounds):
            for python, side in sides.items():
                side.stdin.write(b"\n")
                yield python, *side.stdout.readline().split()


@pytest.mark.parametrize("job", JOBS, ids=[job.name for job in JOBS])
def test_a_job(table, isa, baseline, job):
    times = {python: [] for python in (sys.executable, baseline) if python}
    results = set()
    # A process can be lucky in where its memory lies, so each side has several.
    for _ in range(2):
        for python, taken, result in run_in_turn(times, job):
            times[python].append(float(taken))
            results.add(result)
    assert results == {result}
    ours = min(times[sys.executable])
    table.add(job.name, ours, "s", result=result)
    if baseline:
        speed_up = min(times[baseline]) / ours
        table.add(f"{job.name} / the baseline", speed_up, "x as fast", at_least=job.speed_up)
