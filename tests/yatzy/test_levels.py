from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from dicecore import DiceError
from dicecore.yatzy import (
    Card,
    Game,
    Keep,
    Level,
    Position,
    Rules,
    Write,
    computer,
    distribution,
    odds,
    simulate,
    solve,
)
from support import QUICK_PRESETS, dice, small_rules

exact = cache(distribution)


def position(card, faces, rolls_left):
    return Position((card, card), 0, dice(faces), (), rolls_left)


@pytest.mark.parametrize(
    ("level", "mean"), [("easy", 217.30), ("medium", 229.03), ("hard", 241.22)]
)
def test_the_levels_means(level, mean):
    assert exact(level).mean == pytest.approx(mean, abs=0.005)


def test_each_level_beats_the_one_below():
    shares = [exact(high).versus(exact(low)).share for low, high in pairwise(list(Level)[:5])]
    assert shares[0] == pytest.approx(0.67, abs=0.005)
    assert shares[1:] == pytest.approx([0.588, 0.587, 0.588], abs=0.0005)


def test_the_distribution_of_best_play():
    totals = exact("expert")
    assert totals.mean == pytest.approx(254.587728734496, abs=1e-9)
    assert (totals.sd, totals.bonus_chance) == pytest.approx((59.6079, 0.6812), abs=5e-5)
    assert (totals.median, totals.quantile(1)) == (248, 1575)
    chances = [totals.at_least(total) for total in (200, 250, 300, 400, 500)]
    assert chances == pytest.approx([0.86357, 0.48368, 0.14326, 0.03834, 0.00719], abs=5e-6)
    parts = sum(totals.row_means.values()) + 35 * totals.bonus_chance + totals.extra_mean
    assert parts == pytest.approx(totals.mean, abs=1e-9)


@pytest.mark.parametrize("level", ["beginner", "medium", "expert"])
def test_simulated_totals_follow_the_exact_distribution(level):
    rules = small_rules("twos", "sixes", "full_house", "yatzy", bonus_threshold=24, rolls=4)
    pmf = distribution(level, rules).pmf
    seen = np.bincount(simulate(level, 400_000, rules, seed=1).totals, minlength=len(pmf))
    # Kolmogorov's bound at one in a thousand.
    assert np.abs(np.cumsum(seen / seen.sum() - pmf)).max() < 1.95 / seen.sum() ** 0.5


def test_a_distribution_has_the_same_bits_everywhere(on_every_isa):
    expected = distribution("hard", "yacht-dice", threads=1)
    assert all(on_every_isa(lambda: distribution("hard", "yacht-dice", threads=3) == expected))


@pytest.mark.parametrize(
    ("filled", "faces", "move"),
    [
        ({}, "22551", Keep((5, 5))),
        ({}, "12356", Keep((6,))),
        ({}, "22333", Write("full_house")),
        ({"full_house": 0}, "22333", Keep((3, 3, 3))),
        ({}, "12346", Write("small_straight")),
        ({}, "11111", Write("yatzy")),
    ],
)
def test_beginners_rule_of_thumb(filled, faces, move):
    assert computer("beginner").choose(position(Card(filled), faces, 2)) == move


@pytest.mark.parametrize("level", Level)
def test_every_level_copes_with_a_last_yatzy_and_a_forced_joker(level):
    only_yatzy = Card({row: 0 for row in Rules().rows if row != "yatzy"} | {"chance": 5})
    player = computer(level)
    assert player.choose(position(only_yatzy, "12346", 0)) == Write("yatzy")
    assert player.choose(position(only_yatzy, "33336", 2)) == Keep((3, 3, 3, 3))
    assert player.choose(position(Card({"yatzy": 50}), "44444", 0)) == Write("fours")


@pytest.mark.parametrize("rules", QUICK_PRESETS)
def test_expert_plays_the_first_move_of_the_advice(rules):
    for number in range(10):
        game = Game(["a"], rules, seed=3, game=number)
        while not game.over:
            now = game.position if game.position.dice else game.roll() and game.position
            move = computer("expert").choose(now)
            assert move == solve(rules).advise(now.card, now.dice, now.rolls_left)[0].move
            game.play(move)


def test_refusals():
    with pytest.raises(DiceError, match="did you mean hard"):
        computer("hrad")
    with pytest.raises(DiceError, match="roll the dice first"):
        computer().choose(Game(["a"]).position)


@pytest.mark.parametrize(
    ("faces", "rolls", "row", "ways", "out_of"),
    [
        ("", 1, "three_of_a_kind", 1656, 7776),
        ("", 1, "small_straight", 1200, 7776),
        ("", 1, "full_house", 300, 7776),
        ("", 1, "large_straight", 240, 7776),
        ("", 1, "four_of_a_kind", 156, 7776),
        ("", 1, "yatzy", 1, 1296),
        ("", 3, "yatzy", 347897, 7558272),
        ("23455", 1, "large_straight", 1, 3),
        ("2345", 2, "large_straight", 5, 9),
        ("22551", 2, "full_house", 5, 9),
        ("1234", 1, "large_straight", 1, 6),
        ("2356", 2, "large_straight", 11, 36),
        ("22551", 0, "full_house", 0, 1),
    ],
)
def test_odds(faces, rolls, row, ways, out_of):
    assert odds(dice(faces), rolls)[row].chance * out_of == ways
