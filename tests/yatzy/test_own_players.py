"""Players of a user's own: in batches, as functions, from a card, and as a source of positions."""

import multiprocessing
import pickle
import random
import tracemalloc
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import dicecore
from dicecore import DiceError, IllegalMoveError, yatzy
from dicecore.yatzy import ALL_PRESETS, Card, Game, Position, Write, labelled_positions, simulate
from support import late_card, play_out, random_rules, small_rules

SMALL = small_rules("fives", "sixes", "chance", "yatzy", bonus_steps={30: 35})


def erratic(position):
    """Makes every kind of move, and depends on all that a batch shows. It is written for `Game`."""
    card, dice, options = position.card, position.dice, position.options
    number = sum(die * face for die, face in enumerate(dice, 1)) + sum(options.values())
    number += card.total + 3 * card.upper + card.saved_rolls + len(card.points)
    number += sum(rival.total + rival.upper for rival in position.cards) - card.total - card.upper
    if position.rolls_left and number % 3:
        return yatzy.action_move(number % (2 ** len(dice) - 1), dice, position.rules)
    return Write(list(options)[number % len(options)])


class Erratic:
    """The same, written for arrays."""

    def choose_batch(self, batch):
        number = batch.dice @ np.arange(1, batch.dice.shape[1] + 1) + batch.points.sum(axis=1)
        number += batch.total + 3 * batch.upper + batch.saved_rolls + batch.filled.sum(axis=1)
        if batch.rival is not None:
            number += batch.rival.total + batch.rival.upper
        rows = batch.legal[:, batch.holds :]
        row = (rows.cumsum(axis=1) > (number % rows.sum(axis=1))[:, None]).argmax(axis=1)
        keeps = (batch.rolls_left > 0) & (number % 3 > 0)
        return np.where(keeps, number % batch.holds, batch.holds + row)


class Answers:
    def __init__(self, answer):
        self.choose_batch = answer


def same_games(first, second):
    assert first.totals.tolist() == second.totals.tolist()
    if second.adjusted is not None:
        assert first.adjusted == pytest.approx(second.adjusted, abs=1e-9)


@pytest.mark.parametrize("rules", ALL_PRESETS)
def test_a_batch_player_plays_the_games_of_one_move_at_a_time_and_solves_nothing(rules):
    dicecore.free_tables()
    options = {"games": 12, "rules": rules, "seed": 3, "start": 2**64 - 12}
    same_games(simulate(Erratic(), **options), simulate(erratic, **options))
    assert dicecore.held_tables() == ()


@pytest.mark.parametrize("rules", ALL_PRESETS)
def test_a_function_sees_the_positions_of_game_one_game_after_another(rules):
    def noting(seen):
        return lambda position: seen.append(position) or erratic(position)

    in_bulk, in_games = [], []
    yatzy.match(noting(in_bulk), noting(in_bulk), 3, rules, seed=3, start=1)
    for number in (1, 2, 3):
        game = Game(["a", "b"], rules, seed=3, game=number, first=number % 2)
        while not game.over:
            game.play_turn(noting(in_games))
    assert in_bulk == in_games
    assert [(p.totals, p.card.open_rows) for p in in_bulk] == [
        (p.totals, p.card.open_rows) for p in in_games
    ]


@pytest.mark.parametrize("seed", range(12))
def test_batches_and_single_moves_agree_under_any_rules_with_the_luck_removed(seed):
    options = {"games": 40, "rules": random_rules(random.Random(seed)), "remove_luck": True}
    same_games(simulate(Erratic(), seed=seed, **options), simulate(erratic, seed=seed, **options))


@pytest.mark.parametrize("rules", ALL_PRESETS)
def test_every_kind_of_player_plays_on_from_a_card(rules):
    card = late_card(rules)
    options = {"games": 25, "seed": 2, "card": card, "remove_luck": True}
    expert = simulate("expert", **options)
    solver = yatzy.solve(card=card)
    assert expert.adjusted == pytest.approx([solver.expected()] * 25)
    same_games(simulate(Answers(lambda b: solver.evaluate(**b.arrays()).best), **options), expert)
    same_games(simulate("easy", **options), simulate(yatzy.computer("easy").choose, **options))
    same_games(simulate(Erratic(), **options), simulate(erratic, **options))
    start = Position((card,), 0, (), (), card.rules.rolls + card.saved_rolls)
    game = play_out(Game(["a"], start=start, seed=2, game=7), yatzy.computer())
    assert game.totals[0] == expert.totals[7]


def test_jokers_are_offered_and_paid_as_in_a_game():
    def collect(position):
        dice = position.dice
        face = max(sorted(dice), key=dice.count)
        if position.rolls_left and dice.count(face) < len(dice):
            return yatzy.Keep([face] * dice.count(face))
        return Write(max(position.options, key=position.options.get))

    def collect_all(batch):
        counts = (batch.dice[:, :, None] == np.arange(1, 7)).sum(axis=1)
        holds = (batch.dice == 1 + counts.argmax(axis=1)[:, None]) @ (1 << np.arange(5))
        row = np.where(batch.legal[:, 31:], batch.points, -1).argmax(axis=1)
        return np.where((batch.rolls_left > 0) & (holds < 31), holds, 31 + row)

    for rules in ("standard", "kniffel"):
        options = {"games": 8, "seed": 1, "card": Card({"yatzy": 50}, yatzy.Rules(rules, rolls=9))}
        run = simulate(Answers(collect_all), **options)
        same_games(run, simulate(collect, **options))
        assert run.mean > 350


@pytest.mark.parametrize("player", ["expert", erratic, Erratic()])
def test_a_full_card_keeps_its_total_and_other_rules_are_refused(player):
    card = late_card("yacht", open_rows=0)
    run = simulate(player, 2, card=card, remove_luck=True)
    assert run.totals.tolist() == run.adjusted.tolist() == [card.total] * 2
    with pytest.raises(DiceError, match="other rules"):
        simulate(player, 2, "maxi", card=card)


def test_processes_play_the_same_games_and_tell_of_an_illegal_action():
    options = {"games": 5000, "rules": SMALL, "seed": 4, "remove_luck": True}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = simulate(Erratic(), **options, executor=pool)
        assert np.array_equal(there.adjusted, simulate(Erratic(), **options).adjusted)
        with pytest.raises(IllegalMoveError, match=r"game \d+: action 31") as caught:
            simulate(Answers(always_the_first_row), **options, executor=pool)
    assert caught.value.position.card.open_rows == SMALL.rows[1:]


def always_the_first_row(batch):
    return [31] * len(batch)


def test_batches_are_of_thousands_and_memory_is_that_of_the_results():
    sizes, peaks = [], []

    def first_row(batch):
        sizes.append(len(batch))
        return 31 + batch.legal[:, 31:].argmax(axis=1)

    for games in (8192, 81920):
        tracemalloc.start()
        simulate(Answers(first_row), games, SMALL)
        peaks.append(tracemalloc.get_traced_memory()[1] - 4 * games)
        tracemalloc.stop()
    assert min(sizes) > 2000
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(
    ("action", "code"),
    [(31, "row_filled"), (0, "no_rolls_left"), (44, "unknown_action"), (-1, "unknown_action")],
)
def test_an_illegal_action_names_the_game_and_the_position(action, code):
    def choose(batch):
        actions = 31 + batch.legal[:, 31:].argmax(axis=1)
        return np.where((batch.dice == culprit).all(axis=1) | stuck(batch), action, actions)

    def stuck(batch):
        return batch.rolls_left < 2

    culprit, card = dicecore.DiceStream(1, game=12).roll(0), Card({"ones": 3})
    with pytest.raises(IllegalMoveError, match=f"game 12: action {action} is illegal") as caught:
        simulate(Answers(choose), 5, seed=1, start=10, card=card)
    error = caught.value
    assert (error.code, error.game, error.action, error.position.card) == (code, 12, action, card)
    assert f"{card}, dice {error.position.dice}" in str(error)


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (yatzy.Keep([6, 6]), "faces_not_there"),
        (yatzy.Keep([1, 3, 4, 4, 4]), "all_dice_held"),
        (yatzy.Keep(), "no_rolls_left"),
        (Write("villa"), "unknown_row"),
    ],
)
def test_an_illegal_move_gets_the_error_that_game_gives(move, code):
    with pytest.raises(IllegalMoveError, match=r"game 0: (Keep|Write).* is illegal") as caught:
        simulate(lambda position: move, 1, seed=42)
    assert caught.value.code == code
    with pytest.raises(TypeError, match="a Keep or a Write"):
        simulate(lambda position: str(move), 1)


def test_an_illegal_move_names_the_game_and_the_position():
    with pytest.raises(IllegalMoveError, match=r"game 5: .*ones is already filled") as caught:
        simulate(lambda position: Write("ones"), 2, start=5)
    assert (caught.value.code, caught.value.position.turn) == ("row_filled", 2)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (np.full(3, 31.0), "whole numbers, not float64"),
        (np.ones(3, bool), "whole numbers, not bool"),
        ([Write("ones")] * 3, "whole numbers, not Write"),
        (None, "whole numbers, not NoneType"),
        (31, r"shape \(3,\), not \(\)"),
        ([[31]] * 3, r"shape \(3,\), not \(3, 1\)"),
        ([31, [31], 31], "rectangular"),
    ],
)
def test_a_wrong_answer_is_refused(answer, cause):
    with pytest.raises(DiceError, match=f"choose_batch: actions must .*{cause}") as caught:
        simulate(Answers(lambda batch: answer), 3)
    assert caught.value.code == "wrong_array"
    assert caught.value.parameter == "actions"


def test_a_batch_player_and_a_function_can_sit_at_a_game():
    games = [Game(["a", "b"], "maxi-saved", seed=1) for _ in range(2)]
    for game, player in zip(games, [Erratic(), erratic], strict=True):
        while not game.over:
            game.play_turn(player)
    assert games[0].history == games[1].history


def test_a_chase_is_a_player_that_reaches_its_target_as_often_as_it_says():
    card = Card({"fives": 15, "yatzy": 0}, SMALL)
    chase, games = yatzy.solve_target(62, SMALL), 1000
    reached = simulate(pickle.loads(pickle.dumps(chase)), games, seed=1, card=card).totals >= 62
    assert reached.mean() == pytest.approx(chase.probability(card), abs=2 / games**0.5)
    position = Position(
        (Card({"fives": 15, "sixes": 0, "yatzy": 0}, SMALL),), 0, (6, 6, 6, 6, 4), (), 1
    )
    assert yatzy.solve_target(45, SMALL).choose(position) == yatzy.Keep([6] * 4)
    assert yatzy.computer().choose(position) == Write("chance")


@pytest.mark.parametrize("player", [*yatzy.Level, Erratic(), erratic])
@pytest.mark.parametrize("rules", ["standard", "maxi-saved", "forced-order"])
def test_labelled_positions_are_those_of_seeded_play_with_the_solvers_advice(player, rules):
    card = late_card(rules, open_rows=2)
    data = labelled_positions(25, player, seed=6, start=4, card=card)
    solver, opening = yatzy.solve(card=card), Position((card,), 0, (), (), 3 + card.saved_rolls)
    choose = erratic if isinstance(player, Erratic) or player is erratic else None
    choose = choose or yatzy.computer(player).choose
    game, number = None, 3
    for index in range(25):
        if game is None or game.over:
            game = Game(["a"], start=opening, seed=6, game=(number := number + 1))
        dice = game.position.dice or game.roll()
        now = game.position
        assert (data.game[index], tuple(data.dice[index])) == (number, dice)
        advice = solver.advise(now.card, dice, now.rolls_left)
        tied = {data.move(index, action) for action in np.flatnonzero(data.is_best[index])}
        assert tied == {option.move for option in advice if option.loss == 0}
        assert data.total[index] + data.values[index, data.best[index]] == advice[0].expected
        assert data.move(index, data.played[index]) == choose(now)
        game.play(choose(now))


def test_more_labelled_positions_begin_with_the_same_ones():
    few, many = (labelled_positions(n, rules=SMALL, seed=1) for n in (1001, 60_000))
    assert (len(few), len(many)) == (1001, 60_000)
    assert np.array_equal(few.values, many.values[:1001])
    assert np.array_equal(np.unique(many.game), np.arange(many.game[-1] + 1))
    assert many.is_best[np.arange(len(many)), many.played].all()
    assert many.is_best.sum(axis=1).max() > 1
    with pytest.raises(dicecore.OverBudgetError):
        labelled_positions(10**9)


@pytest.mark.parametrize(("count", "player"), [(1, "easy"), (100_000, "easy"), (500, erratic)])
def test_labelling_stays_within_its_memory_estimate(count, player):
    labelled_positions(1, rules="yacht")
    dicecore.set_memory_budget(0)
    try:
        with pytest.raises(dicecore.OverBudgetError) as caught:
            labelled_positions(count, player, "yacht", threads=1)
    finally:
        dicecore.set_memory_budget(None)
    tracemalloc.start()
    labelled_positions(count, player, "yacht", seed=1, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < caught.value.needed - yatzy.table_bytes("yacht")


@pytest.mark.parametrize("opponent", [*yatzy.Level, erratic])
def test_a_match_is_the_same_in_batches_from_either_side(opponent):
    options = {"games": 31, "rules": SMALL, "seed": 1, "start": 3, "remove_luck": True}
    for side in (1, -1):
        batched = yatzy.match(*[Erratic(), opponent][::side], **options)
        assert batched.to_dict() == yatzy.match(*[erratic, opponent][::side], **options).to_dict()


@pytest.mark.parametrize("rules", ALL_PRESETS)
def test_two_batch_players_meet_under_any_preset(rules):
    options = {"games": 20, "seed": 1, "card": late_card(rules)}
    batched = yatzy.match(Erratic(), Erratic(), **options)
    assert batched.to_dict() == yatzy.match(erratic, erratic, **options).to_dict()


def test_an_illegal_move_against_a_batch_player_names_the_game():
    with pytest.raises(IllegalMoveError, match=r"game 4: .*already filled") as caught:
        yatzy.match(Erratic(), lambda position: Write("ones"), 1, start=4)
    assert caught.value.position.player == 1
