"""Champion: its moves, its chances and its tables."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import pytest

import dicecore
from dicecore import DiceError, DiceStream, OverBudgetError, _core
from dicecore._checks import job
from dicecore.yatzy import (
    ALL_PRESETS,
    Card,
    Game,
    Keep,
    Position,
    Rules,
    Write,
    advise_win,
    computer,
    distribution,
    prepare,
    simulate,
    solve,
    win_chances,
)
from dicecore.yatzy._players.champion import champion_advice
from dicecore.yatzy._players.winning import estimated_shares
from naive import Naive
from support import dice, finished_game

FULL = dict(zip(Rules().rows, [3, 6, 9, 12, 15, 18, 20, 0, 25, 30, 40, 50, 22], strict=True))
UNSAVED = [name for name in ALL_PRESETS if not Rules(name).saved_rolls]


def champion_moves(position):
    """Champion's own ranking. Late in a game for two, `advise_win` gives the duel's instead."""
    return champion_advice(position, job())


def card_without(*rows, **points):
    return Card({row: score for row, score in (FULL | points).items() if row not in rows})


def late_card(rules, rows_left, seed):
    """The card after writing the first legal row for each of some rolls."""
    game = Game(["Ada"], rules, seed)
    while len(game.position.card.open_rows) > rows_left:
        game.roll()
        options = list(game.position.options)
        game.write(options[seed % len(options)])
    return game.position.card


def rolled(*cards):
    rules = cards[0].rules
    return Position(cards, 0, (6, 6, 5, 2, 1, 3)[: rules.dice], (), rules.rolls - 1)


@pytest.fixture
def builds(monkeypatch):
    """Lists a size for each of Champion's tables that is built, starting with none in memory."""
    sizes, native = [], _core.Champion

    class Counted:
        bytes_needed, shares, late_rows = native.bytes_needed, native.shares, native.late_rows

        def __new__(cls, *arguments):
            tables = native(*arguments)
            sizes.append(tables.size())
            return tables

    monkeypatch.setattr(_core, "Champion", Counted)
    dicecore.free_tables()
    return sizes


@pytest.mark.parametrize("row", ["chance", "sixes", "three_of_a_kind"])
def test_champion_is_exact_once_the_opponent_has_finished(row):
    card, rival = card_without(row), Card(FULL)
    naive = Naive(lambda total: (total > rival.total) + (total == rival.total) / 2)
    for faces in DiceStream(1).rolls(6):
        position = Position((rival, card), 1, faces, (), 2)
        moves = naive.moves(card, faces, 2)
        assert dict(champion_moves(position)) == pytest.approx(moves, abs=1e-14)
        assert moves[computer("champion").choose(position)] == pytest.approx(
            max(moves.values()), abs=1e-12
        )


def test_champion_is_exact_against_a_finished_card_with_turns_still_to_play():
    card, rival = card_without("sixes", "large_straight", "chance"), Card(FULL | {"chance": 5})
    naive = Naive(lambda total: (total > rival.total) + (total == rival.total) / 2)
    advice = champion_moves(Position((rival, card), 1, dice("23466"), (), 2))
    assert dict(advice) == pytest.approx(naive.moves(card, dice("23466"), 2), rel=1e-11)


def test_every_rival_counts_and_those_who_end_level_divide_the_win():
    card, done = card_without("chance", yatzy=0), card_without(yatzy=0)
    rivals = [card_without("sixes", yatzy=0), card_without("large_straight", yatzy=0, chance=24)]

    totals_of = {rival: distribution(card=rival) for rival in rivals}

    @cache
    def reaches(rival, total):
        target = Naive(lambda final: float(final >= total))
        return (2 * target.value(rival) + totals_of[rival].at_least(total)) / 3

    def share(total):
        chances = [
            (1 - reaches(r, total), reaches(r, total) - reaches(r, total + 1)) for r in rivals
        ]
        (below, level), (others_below, others_level) = chances
        winners = 1 + (total == done.total)
        return (total >= done.total) * (
            below * others_below / winners
            + (below * others_level + level * others_below) / (winners + 1)
            + level * others_level / (winners + 2)
        )

    shares = {total: share(total) for total in range(card.total + 5, card.total + 31)}
    position = Position((done, card, *rivals), 1, dice("23566"), (), 2)
    expected = Naive(shares.__getitem__).moves(card, position.dice, 2)
    assert dict(champion_moves(position)) == pytest.approx(expected, abs=2e-5)


def test_a_rival_who_is_out_counts_for_nothing():
    card, rival, leader = card_without("sixes"), card_without("chance"), card_without(chance=30)
    position = replace(rolled(card, leader, rival), out=(1,))
    assert champion_moves(position) == champion_moves(rolled(card, rival))
    mover, second = estimated_shares(rolled(card, rival), job())
    assert estimated_shares(position, job()) == (mover, 0, second)


def test_shares_add_up_at_every_moment_and_end_with_the_winner():
    game = finished_game("champion", "hard", "expert", rules="yacht", seed=3)
    for event in game.history:
        position, shares = event.position, win_chances(event.position)
        assert sum(shares) == pytest.approx(1, abs=1e-12)
        assert min(shares) >= 0
        if position.dice:
            assert shares[position.player] == champion_moves(position)[0].probability
    assert shares == tuple(float(seat in game.winners) for seat in range(3))
    opening = Game(game.players, "yacht").position
    assert win_chances(opening) == pytest.approx([1 / 3] * 3)


def test_champion_gambles_when_behind_and_plays_safe_when_ahead():
    card, hopeless = card_without("chance", yatzy=0), Card(dict.fromkeys(FULL, 0) | {"chance": 5})

    def move(rival_chance, faces):
        cards = (card, hopeless, card_without(yatzy=0, chance=rival_chance))
        return computer("champion").choose(Position(cards, 0, dice(faces), (), 1))

    assert move(30, "55566") == Keep((6, 6))
    assert move(26, "55566") == Write("chance")
    assert move(23, "36555") == Write("chance")
    assert solve().advise(card, dice("36555"), 1)[0].move == Keep((5, 5, 5, 6))


@pytest.mark.parametrize("rows_left", [1, 2, 6])
def test_a_settled_game_has_a_chance_of_0_or_1_and_is_played_for_the_mean(rows_left):
    rules = Rules("yacht", rows={"yacht": 1000, "large_straight": 1000})
    behind = Card({row: 0 for row in rules.rows[rows_left:] if row != "choice"}, rules)
    ahead = Card({"yacht": 1000, "large_straight": 1000}, rules)
    for cards, chance in [((behind, ahead), 0), ((ahead, behind), 1)]:
        position = rolled(*cards)
        assert {advice.probability for advice in champion_moves(position)} == {chance}
        assert champion_moves(position)[0].move == computer("expert").choose(position)


def test_alone_champion_is_expert():
    assert finished_game("champion", seed=1).totals == finished_game("expert", seed=1).totals
    assert simulate("champion", 99, seed=1).mean == simulate("expert", 99, seed=1).mean
    with pytest.raises(DiceError, match="nobody to beat"):
        advise_win(Position((Card(),), 0, dice("12345"), (), 2))


def test_champion_has_the_same_bits_everywhere(on_every_isa, builds):
    def advice():
        dicecore.free_tables()
        return champion_moves(rolled(Card(rules="yacht"), Card(rules="yacht")))

    first, *others = on_every_isa(advice)
    assert all(other == first for other in others)
    assert len(builds) == len(others) + 1


@pytest.mark.parametrize("rules", UNSAVED)
def test_late_cards_need_only_small_tables_and_any_tables_agree(rules, builds, monkeypatch):
    monkeypatch.setenv("DICECORE_MEMORY", "300KB" if Rules(rules).bonus == 0 else "3MB")
    earlier = [late_card(rules, 5, seed) for seed in (1, 2)]
    cards = [late_card(rules, 4, seed) for seed in (1, 2)]
    advice = champion_moves(rolled(*cards))
    dicecore.free_tables()
    champion_moves(rolled(*earlier))
    built = len(builds)
    assert champion_moves(rolled(*cards)) == advice
    assert len(builds) == built


def test_a_held_solution_of_more_cards_does_not_enlarge_the_tables(builds):
    solver, card = solve("yacht"), late_card("yacht", 2, 1)
    prepare("champion", card=card)
    del solver
    dicecore.free_tables()
    prepare("champion", card=card)
    assert builds[0] == builds[1]


def test_tables_past_the_budget_are_refused_before_any_is_built(builds, monkeypatch):
    monkeypatch.setenv("DICECORE_MEMORY", "10MB")
    with pytest.raises(OverBudgetError, match="Champion for standard"):
        champion_moves(rolled(late_card("standard", 2, 1), Card()))
    assert dicecore.held_tables() == ()


@pytest.mark.parametrize("rules", ["yacht", "generala", "forced-order"])
def test_the_estimate_is_close(rules, builds, monkeypatch):
    prepare("champion", rules)
    held = sum(table.bytes for table in dicecore.held_tables())
    dicecore.free_tables()
    monkeypatch.setenv("DICECORE_MEMORY", "1")
    with pytest.raises(OverBudgetError) as refusal:
        prepare("champion", rules, threads=1)
    assert refusal.value.needed == pytest.approx(held, rel=0.1)


def test_eight_threads_asking_at_once_build_once(builds):
    position, together = rolled(Card(rules="yacht"), Card(rules="yacht")), threading.Barrier(8)

    def ask(_):
        together.wait()
        return tuple(champion_moves(position))

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(ask, range(8)))) == 1
    assert len(builds) == 1


def test_two_rule_sets_in_turn_build_once_each(builds):
    for rules in ["yacht", "generala"] * 3:
        champion_moves(rolled(Card(rules=rules), Card(rules=rules)))
    assert len(builds) == 2
