"""A solver takes positions, plays as a player, and brings its rules."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from dicecore import DiceError, IllegalMoveError, yatzy
from dicecore.yatzy import Card, Game, Keep, Position, Solver, match, simulate, solve
from support import finished_game, late_card, small_rules

SMALL = small_rules("fives", "sixes", "chance", "yatzy", bonus_steps={30: 35})
CARD = Card({"fives": 15}, SMALL)
POSITION = Position((Card(rules=SMALL), CARD), 1, (6, 1, 6, 3, 4), (1,), 1)
PARTS = (CARD, POSITION.dice, 1)


def test_a_position_stands_for_the_movers_card_dice_and_rolls():
    solver, chase, move = solve(SMALL), yatzy.solve_target(70, SMALL), Keep([1])
    assert solver.advise(POSITION) == solver.advise(*PARTS)
    assert solver.choose(POSITION) == solver.advise(*PARTS)[0].move
    assert chase.advise(POSITION) == chase.advise(*PARTS)
    for ask in (solver.explain, solver.compare):
        assert ask(POSITION) == ask(*PARTS)
        assert ask(POSITION, move) == ask(POSITION, move=move) == ask(*PARTS, move) != ask(*PARTS)


@pytest.mark.parametrize("method", ["advise", "explain", "compare"])
def test_a_question_that_is_incomplete_or_given_twice_is_refused(method):
    ask = getattr(solve(SMALL), method)
    with pytest.raises(TypeError, match="leave them out"):
        ask(POSITION, POSITION.dice, 1)
    with pytest.raises(TypeError, match="both dice and rolls_left"):
        ask(CARD, POSITION.dice)
    with pytest.raises(IllegalMoveError, match="roll the dice first"):
        ask(Game(["a"], SMALL).position)


def test_a_solver_plays_experts_games_under_its_own_rules():
    solver, game = solve(SMALL), Game(["a"], SMALL, seed=1)
    while not game.over:
        game.play_turn(solver)
    assert game.history == finished_game("expert", rules=SMALL, seed=1).history
    totals = simulate("expert", 500, SMALL, seed=1).totals.tolist()
    assert simulate(solver, 500, seed=1).totals.tolist() == totals
    with ThreadPoolExecutor(2) as pool:
        copy = pickle.loads(pickle.dumps(solver))
        assert simulate(copy, 500, seed=1, executor=pool).totals.tolist() == totals
    for rival in ("champion", yatzy.computer("easy").choose):
        assert match(rival, solver, 50, seed=1) == match(rival, "expert", 50, SMALL, seed=1)
    assert yatzy.distribution(solver).mean == pytest.approx(solver.expected(), abs=1e-9)


def test_a_solvers_games_never_call_back_into_python(monkeypatch):
    monkeypatch.setattr(Solver, "choose", pytest.fail)
    solver = solve(SMALL)
    run = simulate(solver, 9, remove_luck=True)
    assert run.adjusted == pytest.approx([solver.expected()] * 9)
    assert match(solver, "easy", 9).games == 9


def test_a_subclass_plays_its_own_moves():
    class Worst(Solver):
        def choose(self, position):
            return self.advise(position)[-1].move

    assert simulate(Worst(SMALL), 20, seed=1).mean < simulate("easy", 20, SMALL, seed=1).mean / 2


CALLS = {
    "solve": lambda **given: solve(**given),
    "Solver": lambda **given: Solver(**given),
    "prepare": lambda **given: yatzy.prepare("easy", **given),
    "table_bytes": lambda **given: yatzy.table_bytes(**given),
    "simulate": lambda player="easy", **given: simulate(player, 1, **given),
    "match": lambda player="easy", **given: match("easy", player, 1, **given),
    "distribution": lambda player="easy", **given: yatzy.distribution(player, **given),
    "labelled": lambda player="easy", **given: yatzy.labelled_positions(1, player, **given),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("rules", ["standard", "yacht"])
def test_rules_that_contradict_the_card_are_refused(call, rules):
    call(card=CARD)
    call(rules=SMALL, card=CARD)
    with pytest.raises(DiceError, match="other rules"):
        call(rules=rules, card=CARD)


@pytest.mark.parametrize("name", ["simulate", "match", "distribution", "labelled"])
def test_rules_or_a_card_that_contradict_a_solver_are_refused(name):
    for given in ({"rules": "standard"}, {"card": late_card("yacht")}):
        with pytest.raises(DiceError, match="other rules"):
            CALLS[name](solve(SMALL), **given)
    CALLS[name](solve(card=CARD), card=CARD)
    with pytest.raises(DiceError, match="cannot follow"):
        CALLS[name](solve(card=CARD))


def test_two_solvers_must_agree_and_a_chase_brings_its_rules_too():
    with pytest.raises(DiceError, match="other rules"):
        match(solve(SMALL), solve("yacht"), 1)
    chase = yatzy.solve_target(60, SMALL)
    assert simulate(chase, 5, seed=1).mean == simulate(chase, 5, SMALL, seed=1).mean


@pytest.mark.parametrize("call", [yatzy.prepare, yatzy.computer, simulate, yatzy.distribution])
@pytest.mark.parametrize("rules", ["maxi", "Maxi Yatzy", "yahtzee"])
def test_rules_in_the_place_of_a_level_are_recognised(call, rules):
    with pytest.raises(DiceError, match=f"not a level.*rules='{rules}'"):
        call(rules)


def test_a_computer_made_from_a_name_has_that_level():
    assert yatzy.Computer("Champion").level is yatzy.Level.CHAMPION
    with pytest.raises(DiceError, match="unknown level"):
        yatzy.Computer("master")
