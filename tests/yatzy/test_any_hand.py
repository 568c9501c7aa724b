"""Random mixes of the wider rules, through the engine and through `Card` and `Game`."""

import random

import numpy as np
import pytest

import dicecore
from dicecore import yatzy
from naive import Naive
from support import play_out, random_rules


def positions_of_a_game(rules, seed):
    game, player, seen = yatzy.Game(["Ada"], rules, seed), yatzy.computer("easy"), []
    while not game.over:
        if game.position.dice:
            seen.append(game.position)
            game.play(player.choose(game.position))
        else:
            game.roll()
    return seen


@pytest.mark.parametrize("seed", range(12))
def test_the_last_turns_match_a_naive_solver(seed, on_every_isa):
    rules = random_rules(random.Random(seed))
    late = [p for p in positions_of_a_game(rules, seed) if len(p.card.open_rows) <= 2]
    naive = Naive()
    expected = [naive.moves(p.card, p.dice, p.rolls_left) for p in late]

    def advice(card):
        solver = yatzy.Solver(rules, card=card)
        return [solver.advise(p.card, p.dice, p.rolls_left) for p in late]

    first, *others = on_every_isa(lambda: advice(None)) + on_every_isa(lambda: advice(late[0].card))
    assert all(other == first for other in others)
    for found, moves in zip(first, expected, strict=True):
        assert {a.move: a.expected for a in found} == pytest.approx(moves, abs=1e-10)


@pytest.mark.parametrize("seed", range(18))
def test_simulate_plays_the_games_that_game_plays(seed, on_every_isa):
    rules, level = random_rules(random.Random(seed)), list(yatzy.Level)[seed % 5]
    player = yatzy.computer(level)
    totals = [play_out(yatzy.Game(["Ada"], rules, seed, n), player).totals[0] for n in range(25)]
    for run in on_every_isa(lambda: yatzy.simulate(level, 25, rules, seed)):
        assert run.totals.tolist() == totals


@pytest.mark.parametrize("seed", range(12))
def test_a_batch_and_a_distribution_agree_with_advice(seed):
    rules = random_rules(random.Random(seed))
    solver, positions = yatzy.solve(rules), positions_of_a_game(rules, seed)
    batch = solver.evaluate(**yatzy.position_arrays(positions))
    for position, values in zip(positions, batch.values, strict=True):
        advice = solver.advise(position.card, position.dice, position.rolls_left)
        assert {
            yatzy.action_move(action, position.dice, rules): position.card.total + values[action]
            for action in np.flatnonzero(values > -np.inf)
        } == {a.move: a.expected for a in advice}
    assert yatzy.distribution(rules=rules).mean == pytest.approx(solver.expected(), abs=1e-9)


def test_twenty_rows_are_told_apart_in_a_batch():
    rules = yatzy.Rules("maxi")
    card = yatzy.Card(dict.fromkeys(set(rules.rows) - {"ones", "tower", "chance"}, 0), rules)
    position, solver = yatzy.Position((card,), 0, (2, 2, 6, 6, 6, 6), (), 0), yatzy.solve(card=card)
    (best,) = solver.evaluate(**yatzy.position_arrays([position])).best
    assert yatzy.action_move(best, position.dice, rules) == yatzy.Write("tower")


@pytest.mark.parametrize("level", yatzy.Level)
def test_a_level_plays_a_late_game_of_maxi_without_the_whole_table(level):
    rules = yatzy.Rules("maxi")
    cards = [
        yatzy.Card(dict.fromkeys(set(rules.rows) - {*open_rows, "chance"}, 0), rules)
        for open_rows in (["sixes", "villa"], ["ones", "tower"])
    ]
    game = yatzy.Game(["Ada", "Bo"], start=yatzy.Position(tuple(cards), 0, (), (), 3), seed=1)
    dicecore.free_tables()
    assert min(play_out(game, *[yatzy.computer(level)] * 2).totals) >= 6
    assert sum(table.bytes for table in dicecore.held_tables()) < 8 * 2**20


def test_dice_of_the_wrong_number_are_refused():
    card = yatzy.Card(rules=yatzy.Rules("yacht", dice=6))
    with pytest.raises(dicecore.InvalidDiceError, match="expected 6 dice, not 5"):
        yatzy.solve(card.rules).advise(card, (1, 2, 3, 4, 5), 2)


def test_a_target_for_a_whole_game_with_saved_rolls_is_past_the_budget():
    with pytest.raises(dicecore.OverBudgetError, match="maxi-saved"):
        yatzy.solve_target(500, "maxi-saved").probability()
