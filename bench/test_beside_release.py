"""Today's code beside the first release. The same program runs under both, to the same result."""

import sys
from contextlib import ExitStack
from functools import partial
from subprocess import PIPE, Popen

import pytest

PROGRAM = """
import sys, time, zlib
from dicecore import DiceStream, dropdead, yatzy

def two_experts(seed):
    game, expert = yatzy.Game(["Ada", "Bo"], seed=seed), yatzy.computer("expert")
    while not game.over:
        game.play(expert.choose(game.position)) if game.position.dice else game.roll()
    return game

solver, card, dice = yatzy.solve(), yatzy.Card(), DiceStream(1).rolls(100_000)
saves = [two_experts(seed).to_json() for seed in range(20)]
for _ in sys.stdin:
    start = time.perf_counter()
    result = {work}
    taken = time.perf_counter() - start
    data = result.tobytes() if hasattr(result, "tobytes") else repr(result).encode()
    print(taken, zlib.crc32(data), flush=True)
"""
SAME = 0.95
EVALUATE = "solver.evaluate(filled=[0] * 13, upper=0, armed=0, dice=dice, rolls_left=2).values"
WORKS = [
    ("Solve, one thread", "yatzy.Solver(threads=1).expected()", 10, SAME),
    ("Solve scandinavian", "yatzy.Solver('scandinavian').expected()", 8, SAME),
    ("2 million Expert games", "yatzy.simulate('expert', 2 * 10**6, seed=1).totals", 3, 1.5),
    ("A target of 300", "yatzy.solve_target(300).probability()", 2, 1.5),
    ("Exact distribution", "yatzy.distribution().pmf", 2, SAME),
    (
        "One advise",
        "[solver.advise(card, (1, 3, 3, 5, 6), 2) for _ in range(500)][0]",
        20,
        SAME,
    ),
    ("A batch of positions", EVALUATE, 15, SAME),
    ("Two Experts' Game", "[two_experts(seed).totals for seed in range(20)]", 15, 2.5),
    ("Its from_json", "[yatzy.Game.from_json(save).totals for save in saves]", 15, 2.5),
    ("Bulk dice, one thread", "DiceStream(1).rolls(10**7, threads=1)", 20, SAME),
    ("Drop Dead turns", "dropdead.simulate(turns=4 * 10**6, seed=1)", 10, SAME),
]


def in_turn(pythons, program, repeats):
    """Each Python's seconds and checksum. They alternate run by run, as noise comes in spells."""
    with ExitStack() as stack:
        start = partial(Popen, stdin=PIPE, stdout=PIPE, bufsize=0)
        sides = [stack.enter_context(start([python, "-I", "-c", program])) for python in pythons]
        for _ in range(repeats):
            for side in sides:
                side.stdin.write(b"\n")
                yield side.args[0], *side.stdout.readline().split()


@pytest.mark.parametrize(
    ("name", "work", "repeats", "goal"), WORKS, ids=[work[0] for work in WORKS]
)
def test_beside_the_release(table, isa, release_python, name, work, repeats, goal):
    times, results = {sys.executable: [], release_python: []}, set()
    # A process can be lucky in where its memory lies, so each side has several.
    for _ in range(3):
        for python, taken, result in in_turn(times, PROGRAM.format(work=work), repeats):
            times[python].append(float(taken))
            results.add(result)
    assert results == {result}
    ours, theirs = map(min, times.values())
    table.add(f"{name} / the release", theirs / ours, "x as fast", at_least=goal, result=result)
