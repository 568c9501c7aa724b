"""Play for a target, and Champion."""

import pytest

from dicecore import DiceError, DiceStream
from dicecore.yatzy import (
    PRESETS,
    Card,
    Keep,
    Position,
    Rules,
    Write,
    advise_win,
    computer,
    match,
    simulate,
    solve,
    solve_target,
)
from naive import Naive
from support import dice, finished_game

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


@pytest.mark.parametrize("row", ["chance", "sixes", "three_of_a_kind"])
def test_champion_is_exact_once_the_opponent_has_finished(row):
    card, rival = card_without(row), Card(FULL)
    naive = Naive(lambda total: (total > rival.total) + (total == rival.total) / 2)
    for faces in DiceStream(1).rolls(6):
        position = Position((rival, card), 1, faces, (), 2)
        moves = naive.moves(card, faces, 2)
        assert dict(advise_win(position)) == pytest.approx(moves, abs=1e-9)
        assert moves[computer("champion").choose(position)] == pytest.approx(
            max(moves.values()), abs=1e-12
        )


def test_champion_gambles_when_behind_and_plays_safe_when_ahead():
    points = FULL | {"yatzy": 0}
    card = Card({row: points[row] for row in points if row != "chance"})
    hopeless = Card(dict.fromkeys(FULL, 0) | {"chance": 5})

    def move(rival_chance, faces):
        cards = (card, hopeless, Card(points | {"chance": rival_chance}))
        return computer("champion").choose(Position(cards, 0, dice(faces), (), 1))

    assert move(30, "55566") == Keep((6, 6))
    assert move(26, "55566") == Write("chance")
    assert move(23, "36555") == Write("chance")
    assert solve().advise(card, dice("36555"), 1)[0].move == Keep((5, 5, 5, 6))


def test_alone_champion_is_expert():
    assert finished_game("champion", seed=1).totals == finished_game("expert", seed=1).totals
    assert simulate("champion", 99, seed=1).mean == simulate("expert", 99, seed=1).mean
    with pytest.raises(DiceError, match="nobody to beat"):
        advise_win(Position((Card(),), 0, dice("12345"), (), 2))


def test_champion_takes_more_than_half_from_expert():
    assert match("champion", "expert", 300_000, seed=2026).interval[0] > 0.515


@pytest.mark.parametrize("rules", PRESETS)
def test_a_match_plays_champions_own_moves(rules):
    for n in range(12):
        winners = finished_game(
            "champion", "expert", rules=rules, seed=1, game=n, first=n % 2
        ).winners
        result = match("champion", "expert", 1, rules, seed=1, start=n)
        assert result.share == (0 in winners) / len(winners)


def test_champion_has_the_same_bits_everywhere(on_every_isa):
    def advice():
        # Only one set of tables is kept, so this makes the next call build its own.
        match("champion", "easy", 1, "yacht")
        card = Card(rules="yacht-dice")
        return advise_win(Position((card, card), 0, dice("12566"), (), 2))

    first, *others = on_every_isa(advice)
    assert all(other == first for other in others)


def test_champion_is_exact_against_a_finished_card_with_turns_still_to_play():
    card, rival = card_without("sixes", "large_straight", "chance"), Card(FULL | {"chance": 5})
    naive = Naive(lambda total: (total > rival.total) + (total == rival.total) / 2)
    advice = advise_win(Position((rival, card), 1, dice("23466"), (), 2))
    assert dict(advice) == pytest.approx(naive.moves(card, dice("23466"), 2), rel=1e-11)


def test_a_lost_game_has_no_chance_at_all():
    position = Position((Card(FULL), card_without("sixes")), 1, dice("12346"), (), 0)
    assert advise_win(position) == [(Write("sixes"), 0)]
