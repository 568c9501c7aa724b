"""Estimated tables, forced on rules that are small enough to solve, against the exact tables."""

import random

import numpy as np
import pytest

import dicecore
from dicecore import _core, yatzy
from dicecore.yatzy._engine.compiling import native_rules
from dicecore.yatzy._engine.tables import EMPTY, best_play

WORK = (2, None)
UPPER_ROWS = yatzy.Rules().upper_rows
PATTERNS = ["one_pair", "three_of_a_kind", "three_in_a_row", "any", "ones", "sixes"]
PATTERNS_OF_FOUR_DICE = ["two_pairs", "four_of_a_kind", "four_in_a_row"]


def house_rules(seed):
    """Eleven to thirteen random rows, with a random mix of all the features."""
    rng = random.Random(seed)
    saved_rolls = seed % 2 == 1
    dice = rng.randint(3, 4 if saved_rolls else 5)
    upper = rng.sample(range(1, 7), [0, 6, 3, 4, 5][seed % 5])
    patterns = PATTERNS + (PATTERNS_OF_FOUR_DICE if dice > 3 else [])
    rows = {
        f"house_{letter}": yatzy.Row(rng.choice(patterns), rng.choice(["sum", "sum+10", 15, 40]))
        for letter in "abcdefghijkl"[: rng.randint(10, 11 if saved_rolls else 12) - len(upper)]
    }
    par = sum(upper) * dice * 3 // 5
    steps = [{par: 35}, {par: 100}, {par - 4: 20, par: 50, par + 4: 60}]
    kept = [*(UPPER_ROWS[face - 1] for face in upper), "yatzy"]
    return yatzy.Rules(
        drop=[row for row in yatzy.Rules().rows if row not in kept],
        rows=rows,
        dice=dice,
        rolls=rng.randint(2, 4),
        saved_rolls=saved_rolls,
        bonus_steps=rng.choice(steps) if upper else {},
        joker=rng.choice(list(yatzy.Joker)),
        extra_yatzy=rng.choice([0, 50, 100]),
        order="forced" if seed % 7 == 6 else "free",
        first_roll=dict.fromkeys(rng.sample(sorted(rows), rng.choice([0, 2])), 5),
    )


def charges(rules, player, judge, games):
    """For each game of best play from `player`, its losses by `judge` less any residuals."""
    totals, charged = np.empty(games, np.int32), np.zeros(games)
    setup = (native_rules(rules), bytes(32), EMPTY)
    _core.simulate(setup, best_play(player), 0, totals, (best_play(judge), charged), WORK)
    return charged


def both_tables(rules):
    compiled = native_rules(rules)
    return _core.Solution.estimate(compiled, WORK), _core.Solution(compiled, EMPTY, WORK)


@pytest.mark.parametrize("seed", range(20))
def test_house_rules_lose_under_three_in_a_thousand(seed):
    rules = house_rules(seed)
    estimate, exact = both_tables(rules)
    assert charges(rules, estimate, exact, 400).mean() < 0.003 * exact.to_come(EMPTY)
    assert estimate.to_come(EMPTY) == pytest.approx(exact.to_come(EMPTY), rel=0.01)


@pytest.mark.parametrize("seed", [2, 3])
def test_removing_luck_by_an_estimate_is_unbiased(seed):
    rules, games = house_rules(seed), 4000
    estimate, exact = both_tables(rules)
    by_estimate = estimate.to_come(EMPTY) - charges(rules, estimate, estimate, games)
    by_exact = exact.to_come(EMPTY) - charges(rules, estimate, exact, games)
    difference = by_estimate - by_exact
    assert difference.std() > 0
    assert abs(difference.mean()) < 4 * difference.std() / games**0.5


def test_an_estimate_has_the_same_bits_on_every_instruction_set_and_thread_count(monkeypatch):
    found = set()
    for threads, name in enumerate(dicecore.instruction_sets(), 1):
        monkeypatch.setenv("DICECORE_ISA", name)
        pieces = []
        _core.Solution.estimate(native_rules(yatzy.Rules()), (threads, None)).dump(pieces.append)
        found.add(b"".join(pieces))
    assert len(found) == 1


@pytest.mark.parametrize("name", yatzy.ALL_PRESETS)
def test_an_estimate_is_small(name):
    assert _core.Solution.bytes_for_estimate(native_rules(yatzy.Rules(name))) < 12 * 10**6
