"""Batches of positions, and the environments built on them."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from dicecore import DiceError
from dicecore.yatzy import PRESETS, Game, action_move, position_arrays, review, simulate, solve
from dicecore.yatzy.gym import YatzyEnv, YatzyVectorEnv
from support import finished_game


@pytest.mark.parametrize("rules", PRESETS)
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
        ({"filled": [1] * 13}, "full"),
        ({"upper": [0, 5]}, "position 1: .* cannot add up to 5"),
        ({"armed": True}, "armed"),
        ({"rolls_left": 3}, "rolls_left"),
    ],
)
def test_a_bad_batch_is_refused(change, cause):
    with pytest.raises(DiceError, match=cause):
        solve().evaluate(**EMPTY | change)


@pytest.mark.parametrize("rules", ["standard", "yacht"])
def test_gymnasium_accepts_the_environment(rules):
    env = gymnasium.make("dicecore/Yatzy-v0", rules=rules).unwrapped
    check_env(env)
    assert isinstance(env, YatzyEnv)


def test_an_episode_is_a_game_and_its_losses_are_the_reviews():
    env, random = YatzyEnv(), np.random.default_rng(1)
    for number in range(3):
        game, rewards, losses = Game(["a"], seed=5, game=number), 0, []
        seen, info = env.reset(seed=None if number else 5)
        while not game.over:
            assert tuple(seen["dice"]) == (game.position.dice or game.roll())
            action = random.choice(np.flatnonzero(info["action_mask"]))
            game.play(action_move(action, seen["dice"]))
            seen, reward, over, _, info = env.step(action)
            rewards += reward
            losses.append(info["loss"])
            assert (over, seen in env.observation_space) == (game.over, True)
        assert rewards == game.totals[0]
        assert losses == pytest.approx([d.loss for d in review(game)[0].decisions], abs=1e-9)


def test_a_masked_action_changes_nothing():
    env = YatzyEnv()
    env.reset(seed=1)
    before, *_ = env.step(31)
    after, reward, over, _, info = env.step(31)
    assert (reward, over, info["illegal"], env.action_masks()[31]) == (0, False, True, False)
    assert str(after) == str(before)
    with pytest.raises(DiceError, match="action"):
        env.step(44)


def test_best_play_in_the_vector_environment_is_experts():
    count, env = 50, gymnasium.make_vec("dicecore/Yatzy-v0", 50)
    assert isinstance(env, YatzyVectorEnv)
    seen, info = env.reset(seed=9)
    totals, episodes = np.zeros((20, count)), np.zeros(count, int)
    while episodes.min() < 2:
        seen, rewards, over, _, info = env.step(info["best_action"])
        assert seen in env.observation_space
        assert not info["loss"].any()
        assert not info["illegal"].any()
        totals[episodes, np.arange(count)] += rewards
        episodes += over
    assert totals[:2].ravel().tolist() == simulate("expert", 2 * count, seed=9).totals.tolist()
