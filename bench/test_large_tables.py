"""Maxi Yatzy, with and without saved rolls: how long it makes you wait, and how well it is played.

Times are given in solves of the standard rules, which cancels out the speed of the machine.
"""

import json
import subprocess
import sys

import numpy as np
import pytest

import dicecore
from dicecore import yatzy
from measuring import a_solve, added_memory

# The estimate was not tuned on this seed.
SEED = 20270101
LARGE = ["maxi", "maxi-saved"]

OPENING = "yatzy.Position((yatzy.Card(rules={rules!r}),) * 2, 0, (1, 2, 2, 5, 6, 6), (), 2)"
FIRST_MOVE = "yatzy.computer({level!r}).choose(" + OPENING + ")"
FIRST_HINT = "yatzy.solve({rules!r}, exact=False).advise(" + OPENING + ")"

# Using the standard rules first keeps the import of modules out of the time.
TIMED = """
import time
from dicecore import yatzy
yatzy.computer("beginner").choose(yatzy.Position((yatzy.Card(),), 0, (1, 2, 5, 6, 6), (), 2))
start = time.perf_counter()
{code}
print(time.perf_counter() - start)
"""

# Plays Champion against a player who asks for every kind of help, and prints the longest waits.
WHOLE_GAME = """
import json, time
from dicecore import yatzy
longest = dict.fromkeys(["move", "hint", "chance of winning", "reason"], 0.0)

def timed(kind, ask):
    start = time.perf_counter()
    answer = ask()
    longest[kind] = max(longest[kind], time.perf_counter() - start)
    return answer

yatzy.prepare("champion", {rules!r})
game = yatzy.Game(["Ann", "Champion"], rules={rules!r}, seed={seed})
solver = lambda: yatzy.solve(card=game.position.card, exact=False)
while not game.over:
    game.roll()
    now = game.position
    if now.player == 0:
        _, second, *_ = timed("hint", lambda: solver().advise(now))
        timed("chance of winning", lambda: yatzy.win_chances(now))
        timed("reason", lambda: solver().compare(now, second.move))
    while game.position.dice:
        player = yatzy.computer("champion" if now.player else "expert")
        game.play(timed("move", lambda: player.choose(game.position)))
print(json.dumps(longest))
"""


def in_fresh_process(program):
    return json.loads(subprocess.check_output([sys.executable, "-c", program]))


def test_the_exact_solve_of_maxi(table, isa):
    mean, ours, solve = table.race(lambda: yatzy.Solver("maxi").expected(), a_solve, 2)
    assert mean == pytest.approx(383.305402685, abs=1e-8)
    table.add(
        "Solve maxi / a solve", ours / solve, "x its time", at_most=250, result=mean.hex().encode()
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_the_memory_of_the_exact_solve(table):
    table.add("Memory: maxi", added_memory("yatzy.solve('maxi')"), "MB", at_most=400)


@pytest.mark.parametrize(
    ("rules", "solves", "megabytes"), [("maxi", 10, 40), ("maxi-saved", 60, 120)]
)
@pytest.mark.parametrize("level", [*map(str, yatzy.Level), "hint"])
def test_the_first_answer(table, level, rules, solves, megabytes):
    code = (FIRST_HINT if level == "hint" else FIRST_MOVE).format(level=level, rules=rules)
    work = f"{rules}: first " + ("hint" if level == "hint" else f"move of {level}")
    wait = min(in_fresh_process(TIMED.format(code=code)) for _ in range(3))
    limit = 2 if level in ("beginner", "easy") else solves
    table.add(work, wait / a_solve(), "solves", at_most=limit)
    if sys.platform == "linux":
        table.add(f"Memory: {work}", added_memory(code), "MB", at_most=megabytes)


@pytest.mark.parametrize("rules", LARGE)
def test_the_longest_later_waits(table, rules):
    games = [in_fresh_process(WHOLE_GAME.format(rules=rules, seed=SEED + n)) for n in range(3)]
    solve = a_solve()
    for kind in games[0]:
        longest, limit = max(game[kind] for game in games), 40 if kind == "reason" else 20
        table.add(f"{rules}: slowest later {kind}", longest / solve, "solves", at_most=limit)


class Checked:
    """Plays as Expert does from the estimate, and measures each decision by the exact table."""

    def __init__(self, rules):
        self.estimate, self.exact = yatzy.solve(rules, exact=False), yatzy.solve(rules)
        self.loss = 0.0
        self.value_errors, self.gap_errors = [], []

    def choose_batch(self, batch):
        fields = ["filled", "upper", "armed", "dice", "rolls_left", "saved_rolls"]
        arrays = {field: getattr(batch, field) for field in fields}
        estimated, exact = self.estimate.evaluate(**arrays), self.exact.evaluate(**arrays)
        games = np.arange(len(batch))
        # The runner-up is the best of the moves that are not tied with the chosen one.
        runner_up = np.where(estimated.is_best, -np.inf, estimated.values).argmax(axis=1)
        has_choice = (estimated.legal & ~estimated.is_best).any(axis=1)
        errors = np.subtract(
            estimated.values, exact.values, out=np.zeros(exact.values.shape), where=exact.legal
        )
        self.loss += (exact.values[games, exact.best] - exact.values[games, estimated.best]).sum()
        self.value_errors.append(errors[games, estimated.best])
        gaps = errors[games, estimated.best] - errors[games, runner_up]
        self.gap_errors.append(gaps[has_choice])
        return estimated.best


@pytest.fixture
def room_for_exact_tables():
    dicecore.set_memory_budget("8GB")
    yield
    dicecore.set_memory_budget(None)
    dicecore.free_tables()


@pytest.mark.usefixtures("room_for_exact_tables")
@pytest.mark.parametrize(
    ("rules", "limit"), [("maxi", 0.15), pytest.param("maxi-saved", 0.9, marks=pytest.mark.long)]
)
def test_the_estimate_beside_the_exact_table(table, rules, limit):
    player, games = Checked(rules), 10_000
    yatzy.simulate(player, games, rules, SEED)
    table.add(f"{rules}: Expert loses a game", player.loss / games, "points", at_most=limit)
    measured = {"a value": player.value_errors, "the gap between two moves": player.gap_errors}
    for name, errors in measured.items():
        sizes = np.abs(np.concatenate(errors))
        table.add(f"{rules}: mean error of {name}", sizes.mean(), "points")
        table.add(f"{rules}: 99th percentile, error of {name}", np.quantile(sizes, 0.99), "points")


@pytest.mark.long
@pytest.mark.parametrize("rules", LARGE)
def test_champions_share(table, rules):
    result = yatzy.match("champion", "expert", 10_000, rules, SEED, remove_luck=True)
    share, work = result.adjusted_share, f"{rules}: Champion's share against Expert"
    table.add(work, 100 * share, "%", at_least=51.3)
    noise = 100 * (result.adjusted_interval[1] - share)
    table.add(f"{work}: either way", noise, "points", at_most=0.3)
