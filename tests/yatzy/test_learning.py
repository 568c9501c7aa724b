"""Batches of positions."""

import pickle

import numpy as np
import pytest

from dicecore import DiceError
from dicecore.yatzy import (
    Evaluation,
    Keep,
    Rules,
    Write,
    action_move,
    position_arrays,
    review,
    simulate,
    solve,
)
from support import QUICK_PRESETS, finished_game, small_rules


@pytest.mark.parametrize("rules", QUICK_PRESETS)
def test_a_batch_agrees_with_single_advice(rules, on_every_isa):
    lucky = np.argsort(simulate("easy", 3000, rules, seed=1).totals)[-4:].tolist()
    games = [finished_game("easy", rules=rules, seed=1, game=number) for number in lucky]
    positions = [decision.position for game in games for decision in review(game)[0].decisions]
    solver = solve(rules)
    for batch in on_every_isa(lambda: solver.evaluate(**position_arrays(positions * 30))):
        assert np.array_equal(batch.legal, batch.values > -np.inf)
        for now, values, legal, best in zip(
            positions[::-1], *(a[::-1] for a in batch), strict=False
        ):
            advice = solver.advise(now.card, now.dice, now.rolls_left)
            found = {
                action_move(a, now.dice, rules): now.card.total + values[a]
                for a in np.flatnonzero(legal)
            }
            assert found == {option.move: option.expected for option in advice}
            assert action_move(best, now.dice, rules) == advice[0].move


EMPTY = {"filled": [0] * 13, "upper": 0, "armed": False, "dice": [[1] * 5] * 2, "rolls_left": 2}


def test_one_card_serves_a_whole_batch_and_a_batch_may_be_empty():
    assert solve().evaluate(**EMPTY).best.tolist() == [31 + 11] * 2
    assert solve().evaluate(**EMPTY | {"dice": np.empty((0, 5), int)}).values.shape == (0, 44)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"dice": [[1] * 5, [1, 1, 257, 1, 1]]}, r"dice\[1, 2\]"),
        ({"dice": [[1.0] * 5]}, "whole numbers"),
        ({"dice": [1] * 5}, "shape"),
        ({"filled": [0] * 12}, "filled"),
        ({"upper": [0, 5]}, "position 1: .* cannot add up to 5"),
        ({"filled": [0] * 3 + [1] * 3 + [0] * 7, "upper": 200}, "cannot add up to 200"),
        ({"filled": [0] * 3 + [1] * 3 + [0] * 7, "upper": 74}, "cannot add up to 74"),
        ({"filled": [1] * 13, "upper": 106}, "cannot add up to 106"),
        ({"armed": True}, "armed"),
        ({"rolls_left": 3}, "rolls_left"),
    ],
)
def test_a_bad_batch_is_refused(change, cause):
    with pytest.raises(DiceError, match=cause):
        solve().evaluate(**EMPTY | change)


def test_a_full_card_has_no_legal_action():
    batch = solve().evaluate(**EMPTY | {"filled": [[1] * 13, [0] * 13]})
    assert batch.legal.sum(axis=1).tolist() == [0, 44]
    assert batch.is_best.sum(axis=1).tolist() == [0, 1]
    assert np.isneginf(batch.values[0]).all()
    with pytest.raises(DiceError, match="the card is full"):
        batch.move(0)


def test_the_upper_total_may_be_capped_at_the_threshold_and_is_checked_without_a_bonus():
    # Fives and sixes cannot add up to exactly 49.
    solver = solve(small_rules("fives", "sixes", "chance", bonus_threshold=49))
    results = [solver.evaluate(**EMPTY | {"filled": [1, 1, 0], "upper": n}) for n in (49, 55)]
    assert np.array_equal(results[0].values, results[1].values)
    with pytest.raises(DiceError, match="cannot add up to 3"):
        solve("yacht").evaluate(**EMPTY | {"filled": [0] * 12, "upper": 3})


def test_an_evaluation_decodes_under_its_own_rules_and_is_still_a_tuple_of_three():
    dice = [[1] * 5, [2, 3, 6, 6, 6]]
    batch = solve("yacht").evaluate(**EMPTY | {"filled": [0] * 12, "dice": dice})
    copy = pickle.loads(pickle.dumps(batch))
    assert [copy.move(0), copy.move(-1)] == [Write("yacht"), Keep([6, 6, 6])]
    assert batch.move(0, 31 + 6) == Write(Rules("yacht").rows[6])
    assert len(batch) == 3
    with pytest.raises(DiceError, match="use action_move"):
        Evaluation(*batch).move(0)
