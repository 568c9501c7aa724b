"""`review` accounts for every point, and `judge` and `judge_move` agree with it."""

import math
import pickle
import random

import numpy as np
import pytest

from dicecore import IllegalMoveError, yatzy
from dicecore.yatzy import Card, Game, Keep, Position, Write, judge, judge_move, review
from reviewing import assert_they_agree
from support import DATA, finished_game, random_rules, small_rules

RULES = small_rules("fives", "sixes", "full_house", "yatzy", "chance", bonus_threshold=33)


def mixed_game(rules, seed):
    """A game with real dice or seeded ones, and whatever else can happen in either."""
    rng, real_dice = random.Random(seed), bool(seed % 2)
    players = ["Ada", "Bo", "Cy"][: rng.randint(1, 3)]
    game = Game(players, rules, real_dice=True) if real_dice else Game(players, rules, seed)

    def thrown(count):
        return [rng.randint(1, 6) for _ in range(count)] if real_dice else None

    while not game.over and rng.random() > 0.01:
        now, event = game.position, rng.random()
        if event < 0.02:
            game.resign(now.player)
        elif event < 0.2 and not real_dice:
            game.play_turn("beginner", stand_in=True)
        elif event < 0.3 and not now.dice and real_dice and not rules.first_roll:
            faces = [1, 2, *thrown(rules.dice - 2)]
            row, points = rng.choice(list(now.card.options(faces, rolls_left=0).items()))
            game.write_points(row, points, rolls_left=0)
        elif not now.dice:
            game.roll(thrown(rules.dice))
        else:
            move = rng.choice(now.moves) if event > 0.7 else yatzy.computer("hard").choose(now)
            is_keep = isinstance(move, Keep)
            game.play(move, thrown(rules.dice - len(move.faces)) if is_keep else None)
    return game


@pytest.mark.parametrize("seed", range(24))
def test_they_agree_on_games_of_every_kind(seed):
    rules = RULES if seed < 12 else random_rules(random.Random(seed))
    for verdict in assert_they_agree(mixed_game(rules, seed)).verdicts:
        assert verdict.exact
        assert verdict.loss == math.fsum(mistake.loss for mistake in verdict.mistakes)


def test_luck_averages_nothing():
    games = (finished_game("hard", seed=1, game=number) for number in range(150))
    luck = np.array([review(game)[0].luck for game in games])
    assert abs(luck.mean()) < 3 * luck.std() / len(luck) ** 0.5


@pytest.mark.parametrize("rules", ["standard", "scandinavian", "generala"])
def test_perfect_play_loses_nothing_if_only_the_final_dice_are_typed(rules):
    game = Game(["Ada"], rules, real_dice=True)
    for event in finished_game("expert", rules=rules, seed=1).history:
        if event.kind == "write":
            game.roll(event.faces)
            game.write(event.row)
    (verdict,) = assert_they_agree(game).verdicts
    assert (verdict.review.loss, verdict.review.decisions, verdict.level) == (0, (), None)
    assert verdict.unjudged_turns == len(game.rules.rows)
    assert not next(yatzy.practice([game], seed=1)).is_own


def test_a_typed_turn_is_judged_if_it_has_its_holds_or_needs_none():
    game = Game(["Ada"], RULES, real_dice=True)
    game.roll((6, 6, 6, 1, 2))
    game.play(Keep((1,)), (1, 2, 2, 3))
    game.write("sixes")
    verdict = judge(game).verdicts[0]
    assert (len(verdict.mistakes), verdict.unjudged_turns) == (2, 0)
    game = Game(["Ada"], small_rules("sixes", "chance", bonus=0, rolls=1), real_dice=True)
    game.roll((5, 5, 5, 5, 4))
    game.write("sixes")
    assert review(game)[0].loss > 0


def test_a_stand_in_is_not_judged():
    game = Game(["Ada"], RULES, seed=1)
    game.play_turn("beginner", stand_in=True)
    verdict = judge(game).verdicts[0]
    assert (verdict.moves, verdict.unjudged_turns, verdict.review.loss) == (0, 1, 0)


def test_a_judgement_pickled_when_reviews_charged_for_final_dice_keeps_its_figures():
    game, old = pickle.loads((DATA / "release-727ccc8/final-dice-judgement.pickle").read_bytes())
    new = judge(game)
    for was, now in zip(old.verdicts, new.verdicts, strict=True):
        assert (was.loss, was.review.loss) == (now.loss, now.review.loss)
        assert (was.luck, was.review.luck) == pytest.approx((now.luck, now.luck))
    assert [entry[:2] for entry in old.rounds] == [entry[:2] for entry in new.rounds]


def test_one_move_must_be_legal():
    card = Card({"ones": 3})
    with pytest.raises(IllegalMoveError, match="roll"):
        judge_move(Position((card,), 0, (), (), 3), Write("twos"))
    with pytest.raises(IllegalMoveError) as error:
        judge_move(Position((card,), 0, (1, 2, 3, 4, 5), (), 2), Write("ones"))
    assert error.value.code == "row_filled"
