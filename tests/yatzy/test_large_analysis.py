"""Reviews, verdicts, reasons and puzzles under rules that are too large to solve at once."""

import math
import pickle
from functools import cache
from itertools import islice

import pytest

import dicecore
from dicecore import OverBudgetError, yatzy
from dicecore.yatzy import Card, Game, Keep, Position, judge, judge_move, review, solve
from reviewing import assert_they_agree
from support import finished_game, late_card, play_out, small_rules

LARGE = ["maxi", "maxi-saved"]
ROLL = (1, 2, 3, 3, 6, 6)


@cache
def played(level, rules, seed=1):
    return finished_game(level, rules=rules, seed=seed)


def assert_parts_add_up(reason):
    for why in (reason.best, reason.other):
        parts = math.fsum([*why.rows.values(), why.bonus, why.extra])
        assert parts == pytest.approx(why.expected, abs=1e-9)
    assert sum(points for _, points in reason.differences()) == pytest.approx(reason.loss, abs=1e-8)


@pytest.mark.parametrize("rules", LARGE)
def test_a_review_turns_exact_as_the_card_fills(rules):
    (verdict,) = assert_they_agree(played("easy", rules)).verdicts
    decisions = verdict.review.decisions
    assert (verdict.level, verdict.exact, verdict.to_dict()["exact"]) == ("easy", False, False)
    assert [d.exact for d in decisions] == [
        yatzy.table_bytes(card=d.position.card) <= 16 * 2**20 for d in decisions
    ]
    assert (decisions[0].exact, decisions[-1].exact) == (False, True)
    assert all(mistake.exact or mistake.loss > 0.75 for mistake in verdict.mistakes)


@pytest.mark.parametrize("rules", LARGE)
def test_experts_own_game_has_no_mistakes(rules):
    for seed in range(3):
        (verdict,) = judge(played("expert", rules, seed)).verdicts
        assert (verdict.level, verdict.mistakes, verdict.gambles) == ("expert", (), ())


@pytest.mark.parametrize("rules", LARGE)
def test_a_game_against_champion_is_judged_throughout(rules):
    judgement = assert_they_agree(finished_game("expert", "champion", rules=rules, seed=2))
    expert, champion = judgement.verdicts
    assert (judgement.not_followed, len(judgement.rounds)) == (None, 21)
    assert (expert.level, expert.mistakes, expert.gambles) == ("expert", (), ())
    assert (champion.level, champion.mistakes) == ("champion" if champion.gambles else "expert", ())


def test_a_small_estimated_loss_is_no_mistake_but_still_counts():
    solver, game = solve("maxi", exact=False), Game(["Ada"], "maxi", seed=1)
    while True:
        if not game.position.dice:
            game.roll()
        best, *others = solver.advise(game.position)
        close = [advice for advice in others if 0 < advice.loss < 0.7]
        game.play(close[0].move if close else best.move)
        if close:
            break
    (verdict,) = judge(game).verdicts
    assert (verdict.mistakes, verdict.loss, verdict.exact) == ((), close[0].loss, False)


def test_exact_figures_can_be_asked_for():
    card = next(
        card
        for card in (late_card("maxi", open_rows) for open_rows in range(14, 20))
        if yatzy.table_bytes(card=card) > 16 * 2**20
    )
    game = Game(["Ada"], seed=1, start=Position((card,), 0, (), (), 3))
    game.play_turn("beginner")
    (exact,), (estimated,) = review(game, exact=True), review(game)
    assert (exact.exact, estimated.exact) == (True, False)
    assert exact.expected == solve(card=card).expected() != estimated.expected
    assert judge(game, exact=True).verdicts[0].review == exact


@pytest.mark.parametrize("rules", LARGE)
def test_an_early_reason_is_a_repeatable_estimate_that_adds_up(rules):
    position = Position((Card(rules=rules),), 0, ROLL, (), 2)
    decision = judge_move(position, Keep((1, 2))).decision
    reason = decision.reason(threads=1)
    assert (reason.exact, reason.to_dict()["exact"], reason.loss) == (False, False, decision.loss)
    assert all("~" in words for words in str(reason).split(", "))
    assert_parts_add_up(reason)
    assert reason == solve(rules, exact=False).compare(position, Keep((1, 2)), threads=3)
    assert pickle.loads(pickle.dumps(reason)) == reason


def test_a_sampled_reason_is_close_to_the_exact_one():
    card = next(
        card
        for card in (late_card("maxi", open_rows) for open_rows in range(12, 20))
        if yatzy.table_bytes(card=card) > 3 * 2**20
    )
    solver, position = solve(card=card, exact=False), Position((card,), 0, ROLL, (), 2)
    sampled = pickle.loads(pickle.dumps(solver)).compare(position, Keep((1, 2)))
    exact = solve(card=card).compare(position, Keep((1, 2)))
    assert (solver.exact, sampled.exact, exact.exact) == (True, False, True)
    assert sampled.best.rows == pytest.approx(exact.best.rows, abs=0.5)
    assert dict(sampled.differences(22)) == pytest.approx(dict(exact.differences(22)), abs=0.2)


@pytest.mark.parametrize("rules", LARGE)
def test_a_late_game_is_exact_throughout(rules):
    card = late_card(rules, 4)
    game = Game(["Ada"], seed=1, start=Position((card,), 0, (), (), 3 + card.saved_rolls))
    (verdict,) = judge(play_out(game, yatzy.computer("beginner"))).verdicts
    assert (verdict.exact, {mistake.reason().exact for mistake in verdict.mistakes}) == (
        True,
        {True},
    )


@pytest.mark.parametrize("rules", LARGE)
def test_puzzles_say_whether_they_are_exact(rules):
    for puzzle in islice(yatzy.practice(rules=rules, seed=1), 4):
        is_small = yatzy.table_bytes(card=puzzle.position.card) <= 16 * 2**20
        assert puzzle.exact == puzzle.to_dict()["exact"] == is_small
        assert judge_move(puzzle.position, puzzle.tempting).decision.loss >= 1


@pytest.mark.parametrize("rules", LARGE)
@pytest.mark.parametrize("level", ["easy", "hard", "expert"])
def test_a_distribution_past_the_budget_is_refused_before_any_solve(level, rules):
    before = set(dicecore.held_tables())
    with pytest.raises(OverBudgetError, match="distribution"):
        yatzy.distribution(level, rules, progress=pytest.fail)
    assert set(dicecore.held_tables()) == before


def test_the_distribution_of_a_solver_is_that_of_best_play():
    solver = solve(card=late_card("maxi", 5))
    assert yatzy.distribution(solver, card=solver.card).mean == pytest.approx(solver.expected())
    solver = solve(small_rules("sixes", "chance", bonus=0))
    assert yatzy.distribution(solver).mean == pytest.approx(solver.expected())
