"""A user's own policy and the vector environment, beside what the release could do."""

import inspect
import time

import gymnasium
import numpy as np
import pytest

import dicecore.yatzy.gym  # noqa: F401
from dicecore import yatzy
from test_costs import added_memory


class FirstMove:
    """A policy that costs nothing: throw all the dice while it may, and write the first row."""

    def choose(self, position):
        if position.rolls_left:
            return yatzy.Keep(())
        return yatzy.Write(next(iter(position.card.options(position.dice))))


class FirstAction:
    """The same policy."""

    def choose_batch(self, batch):
        return batch.legal.argmax(axis=1)


def seconds_a_game(player, games):
    start = time.perf_counter()
    yatzy.simulate(player, games, seed=1)
    return (time.perf_counter() - start) / games


def seconds_a_step(name, envs, steps=200):
    """The time in the environment alone, under random legal actions."""
    env, random = gymnasium.make_vec(name, envs), np.random.default_rng(1)
    actions, mask = [], env.reset(seed=1)[1]["action_mask"]
    for _ in range(steps):
        actions.append((random.random(mask.shape) + mask).argmax(axis=1))
        mask = env.step(actions[-1])[4]["action_mask"]
    env.reset(seed=1)
    start = time.perf_counter()
    for action in actions:
        env.step(action)
    return (time.perf_counter() - start) / (steps * envs)


def program(call, *definitions):
    """Code that prints the result of a call."""
    imports = "import time, gymnasium, numpy as np, dicecore.yatzy.gym\nfrom dicecore import yatzy"
    return "\n".join([imports, *map(inspect.getsource, definitions), f"print({call})"])


def speed_up(table, ours, theirs):
    """The ratio of two sides that each time themselves, at their best."""
    times = []
    _, _, their_best = table.race(lambda: times.append(ours()), theirs, 3)
    return their_best / min(times)


def test_a_batch_policy(table, released):
    totals = yatzy.simulate(FirstAction(), 50, seed=1).totals
    assert np.array_equal(totals, yatzy.simulate(FirstMove(), 50, seed=1).totals)
    theirs = program("seconds_a_game(FirstMove(), 300)", FirstMove, seconds_a_game)
    ratio = speed_up(table, lambda: seconds_a_game(FirstAction(), 50_000), lambda: released(theirs))
    work = "Batch policy / the release, a move at a time"
    table.add(work, ratio, "x its speed", at_least=100, result=totals.tobytes())


@pytest.mark.parametrize("envs", [256, 4096])
def test_the_vector_environment(table, released, envs):
    theirs = program(f"seconds_a_step('dicecore/Yatzy-v0', {envs})", seconds_a_step)
    ratio = speed_up(
        table, lambda: seconds_a_step("dicecore/Yatzy-v1", envs), lambda: released(theirs)
    )
    table.add(f"Yatzy-v1, {envs:,} games / the release's -v0", ratio, "x its speed", at_least=2)


def test_a_batch_policys_memory(table):
    games, policy = 1_000_000, inspect.getsource(FirstAction)
    beyond = added_memory(f"{policy}\nyatzy.simulate(FirstAction(), {games})") - 4 * games / 2**20
    table.add("A million games of a batch policy, beyond the results", beyond, "MB", at_most=30)
