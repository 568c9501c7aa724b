"""Distributions from any card, and the solved table."""

import json
import math
import pickle
import random
import zlib
from itertools import combinations_with_replacement

import numpy as np
import pytest

import dicecore
from dicecore import DiceError, OverBudgetError, yatzy
from dicecore.yatzy import Card, Game, Keep, Write, computer, distribution, solve
from support import dice, random_rules, small_rules

LATE = Card(
    {"ones": 3, "twos": 10, "threes": 9, "fives": 15, "yatzy": 50, "chance": 22}
    | dict.fromkeys(["three_of_a_kind", "four_of_a_kind", "full_house", "small_straight"], 0),
    extra_yatzys=1,
)


def assert_parts_make_the_mean(totals, rules):
    assert {row: points.mean for row, points in totals.rows.items()} == totals.row_means
    assert tuple(totals.rows) == rules.rows
    extras = totals.extra_yatzys.mean if rules.extra_yatzy else 0
    assert extras * rules.extra_yatzy == pytest.approx(totals.extra_mean, abs=1e-9)
    parts = [*totals.row_means.values(), totals.extra_mean, totals.bonus_chance * rules.bonus]
    assert math.fsum(parts) == pytest.approx(totals.mean, abs=1e-9)


def test_the_classic_table_of_best_play():
    totals = distribution()
    assert zlib.crc32(totals.pmf.astype("<f8").tobytes()) == 794563636, "the released bits"
    assert_parts_make_the_mean(totals, yatzy.Rules())
    assert totals.rows["chance"].at_most(4) == 0
    assert totals.extra_yatzys.quantile(1) == 12


@pytest.mark.parametrize("level", ["beginner", "hard", "expert"])
def test_each_row_from_a_card_agrees_with_seeded_play(level):
    totals, games = distribution(computer(level), card=LATE), 1000
    assert_parts_make_the_mean(totals, LATE.rules)
    assert totals.rows["chance"] == dicecore.Distribution([1], lowest=22)
    start, finals = yatzy.Position((LATE,), 0, (), (), 3), []
    for number in range(games):
        game = Game(["Ada"], seed=2, game=number, start=start)
        while not game.over:
            game.play_turn(level)
        finals.append(game.position.card)
    samples = [(totals.rows[row], [c.points[row] for c in finals]) for row in LATE.open_rows]
    samples += [(totals.extra_yatzys, [c.extra_yatzys for c in finals])]
    for exact, sample in [*samples, (totals, [c.total for c in finals])]:
        shares = np.bincount(sample, minlength=len(exact.pmf)) / games
        # Kolmogorov and Smirnov's bound, at one in a thousand.
        assert np.abs(np.cumsum(shares - exact.pmf)).max() < 1.95 / math.sqrt(games)


@pytest.mark.parametrize("seed", range(10))
def test_the_mean_from_a_card_is_what_the_solver_expects(seed):
    game = Game(["Ada"], random_rules(random.Random(seed)), seed)
    while True:
        card = game.position.card
        assert distribution(card=card).mean == pytest.approx(solve(card=card).expected(), abs=1e-9)
        if game.over:
            break
        game.play_turn("easy")


@pytest.mark.parametrize("level", ["medium", "expert"])
def test_a_late_card_under_large_rules_solves_only_what_follows(level):
    rules = yatzy.Rules("maxi-saved")
    card = Card(dict.fromkeys(rules.rows[1:-2], 0), rules, saved_rolls=3)
    totals = distribution(level, card=card)
    assert_parts_make_the_mean(totals, rules)
    assert totals.extra_yatzys is None
    assert (totals.mean > solve(card=card).expected() - 1e-9) == (level == "expert")


def test_a_distribution_keeps_its_parts_as_data():
    totals = distribution(card=LATE)
    assert pickle.loads(pickle.dumps(totals)).to_dict() == totals.to_dict()
    assert json.loads(json.dumps(totals.to_dict()))["extra_yatzys"]["pmf"][0] == 0
    with pytest.raises(DiceError, match="other rules"):
        distribution("expert", "yacht", card=LATE)
    with pytest.raises(OverBudgetError):
        distribution(rules="maxi-saved")


def entry(card):
    rules = card.rules
    upper = min(card.upper, max(rules.bonus_steps, default=0))
    return (
        tuple(row in card.points for row in rules.rows),
        upper,
        card._state.armed,
        card.saved_rolls,
    )


def cards_after(card):
    """A card for each entry that play can reach from this one, by trying every write."""
    rolls = list(combinations_with_replacement(range(1, 7), card.rules.dice))
    found, waiting = {entry(card): card}, [card]
    for now in waiting:
        for rolls_left in range(now.rules.rolls + now.saved_rolls):
            for faces in rolls:
                for row in now.options(faces, rolls_left=rolls_left):
                    after = now.write(row, faces, rolls_left=rolls_left)
                    if found.setdefault(entry(after), after) is after:
                        waiting.append(after)
    return found


@pytest.mark.parametrize("order", ["free", "forced"])
@pytest.mark.parametrize("saved_rolls", [False, True])
@pytest.mark.parametrize("points", [{}, {"ones": 2}])
def test_the_table_has_just_the_cards_that_play_can_reach(order, saved_rolls, points):
    changes = {"order": order, "saved_rolls": saved_rolls, "bonus_steps": {4: 10, 11: 25}}
    rules = small_rules("ones", "threes", "yatzy", dice=3, rolls=2, **changes)
    root, whole = Card(points, rules, saved_rolls=len(points) * saved_rolls), solve(rules)
    table, cards = solve(card=root).table(), cards_after(root)
    assert ("saved_rolls" in table) == saved_rolls
    saved = table.get("saved_rolls", 0 * table["upper"])
    columns = map(tuple, table["filled"].tolist()), table["upper"], table["armed"], saved
    entries = list(zip(*columns, strict=True))
    assert (sorted(entries), entries[0]) == (sorted(cards), entry(root))
    to_come = [whole.expected(cards[key]) - cards[key].total for key in entries]
    assert table["to_come"] == pytest.approx(to_come, abs=1e-12)


def test_a_table_past_the_budget_is_refused():
    solver = solve()
    dicecore.set_memory_budget("8MB")
    try:
        with pytest.raises(OverBudgetError, match="as arrays"):
            solver.table()
    finally:
        dicecore.set_memory_budget(None)


@pytest.mark.parametrize(
    ("roll", "best", "expected", "next_best", "next_expected"),
    [
        # As github.com/arclabs561/games computed them.
        ("11111", Write("yatzy"), 320.8362, Keep(dice("1111")), 270.3012),
        ("11122", Keep(dice("111")), 254.9963, Write("full_house"), 253.9112),
        ("11336", Keep(dice("33")), 251.4072, Keep(dice("6")), 249.8302),
        ("14566", Keep(dice("66")), 253.9370, Keep(dice("566")), 251.7815),
        ("22356", Keep(dice("22")), 250.5599, Keep(dice("5")), 249.9381),
        ("44666", Keep(dice("666")), 265.1155, Keep(dice("4666")), 261.2772),
    ],
)
def test_published_openings(roll, best, expected, next_best, next_expected):
    first, second, *_ = solve("free-choice").advise(Card(rules="free-choice"), dice(roll), 2)
    assert (first.move, round(first.expected, 4)) == (best, expected)
    assert (second.move, round(second.expected, 4)) == (next_best, next_expected)
