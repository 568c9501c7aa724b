"""Play for a target."""

import random

import pytest

from dicecore.yatzy import Card, Rules, simulate, solve, solve_target
from naive import Naive
from support import dice, late_card, random_rules

FULL = dict(zip(Rules().rows, [3, 6, 9, 12, 15, 18, 20, 0, 25, 30, 40, 50, 22], strict=True))


def card_without(*rows):
    return Card({row: points for row, points in FULL.items() if row not in rows})


@pytest.mark.parametrize(
    ("target", "chance"),
    [
        (200, 0.9108046040),
        (250, 0.5418869198),
        (300, 0.1760309197),
        (400, 0.0493269607),
        (500, 0.0099780571),
    ],
)
@pytest.mark.slow
def test_published_target_chances(target, chance):
    assert solve_target(target, "free-choice").probability() == pytest.approx(chance, abs=1e-10)


@pytest.mark.parametrize(
    "open_rows", [("fours", "large_straight"), ("ones", "full_house", "yatzy")]
)
@pytest.mark.parametrize("more", [0, 30, 61, 150, 900])
def test_targets_match_brute_force_on_endgames(open_rows, more, on_every_isa):
    card = card_without(*open_rows)
    naive = Naive(lambda total: float(total >= card.total + more))

    def ask():
        chase = solve_target(card.total + more)
        return chase.probability(card), dict(chase.advise(card, dice("14444"), 2))

    first, *others = on_every_isa(ask)
    assert first[0] == pytest.approx(naive.value(card), rel=1e-12)
    assert first[1] == pytest.approx(naive.moves(card, dice("14444"), 2), rel=1e-12)
    assert all(other == first for other in others)


def test_a_target_with_saved_rolls_matches_brute_force():
    rules = Rules(saved_rolls=True)
    card = Card(card_without("fours", "large_straight").points, rules, saved_rolls=2)
    naive = Naive(lambda total: float(total >= card.total + 80))
    chase = solve_target(card.total + 80, rules)
    assert 0.01 < chase.probability(card) == pytest.approx(naive.value(card), rel=1e-12)
    advice = dict(chase.advise(card, dice("14444"), 4))
    assert advice == pytest.approx(naive.moves(card, dice("14444"), 4), rel=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_a_target_plays_the_same_games_in_bulk_as_move_by_move(seed):
    card = late_card(random_rules(random.Random(seed)) if seed else "standard", 4, seed)
    chase = solve_target(round(solve(card=card).expected()) + seed, card.rules)
    in_rust = simulate(chase, 30, seed=seed, start=5, card=card)
    singly = simulate(chase.choose, 30, seed=seed, start=5, card=card)
    assert in_rust.totals.tolist() == singly.totals.tolist()


def test_one_chase_answers_for_any_card_in_any_order():
    chase, late = solve_target(270), card_without("sixes")
    for card in (late, card_without("sixes", "chance"), Card(late.points | {"chance": 5}), late):
        assert chase.probability(card) == solve_target(270).probability(card) > 0
    assert (chase.probability(Card(FULL)), solve_target(286).probability(Card(FULL))) == (1, 0)


@pytest.mark.parametrize("target", [0, 5000])
def test_a_settled_target_is_played_for_the_mean(target):
    card = card_without("sixes", "chance")
    best = solve().advise(card, dice("12566"), 2)[0].move
    assert solve_target(target).advise(card, dice("12566"), 2)[0].move == best
