"""The Gymnasium environments."""

import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import dicecore
from dicecore import DiceError, yatzy
from dicecore.yatzy import ALL_PRESETS, Card, Game, Position, action_move, review, simulate, solve
from dicecore.yatzy.gym import YatzyEnv, YatzyEnvV1, YatzyVectorEnv, flat_observations
from support import late_card, run_python, small_rules

V0, V1 = "dicecore/Yatzy-v0", "dicecore/Yatzy-v1"
SMALL = small_rules("sixes", "chance", "yatzy", bonus_steps={18: 35})


def any_legal(mask, random):
    return (random.random(mask.shape) + mask).argmax(axis=-1)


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


def test_the_solver_takes_the_observations_of_finished_games():
    env = gymnasium.make_vec(V0, 4, rules=SMALL)
    (seen, info), ended = env.reset(seed=1), 0
    for _ in range(25):
        seen, _, over, _, info = env.step(info["best_action"])
        assert np.array_equal(solve(SMALL).evaluate(**seen).legal, info["action_mask"])
        ended += over.sum()
    assert ended > 4


@pytest.mark.parametrize("options", [{}, {"opponent": "easy", "rules": SMALL, "judge": True}])
def test_gymnasium_accepts_the_flat_environment(options):
    check_env(gymnasium.make(V1, **options).unwrapped)


@pytest.mark.parametrize("rules", ALL_PRESETS)
def test_the_flat_environment_plays_any_preset_without_solving_it(rules):
    dicecore.free_tables()
    env, random = gymnasium.make(V1, rules=rules, render_mode="ansi"), np.random.default_rng(1)
    game, (seen, info), rewards = Game(["Agent"], rules, seed=5), env.reset(seed=5), 0
    while not game.over:
        dice = game.position.dice or game.roll()
        assert env.render() == yatzy.text.view(game.position, ["Agent"])
        assert tuple(seen[: 6 * len(dice)].reshape(-1, 6).argmax(axis=1) + 1) == dice
        action = any_legal(info["action_mask"], random)
        game.play(action_move(action, dice, rules))
        seen, reward, over, cut_off, info = env.step(action)
        assert (over, cut_off, seen in env.observation_space) == (game.over, False, True)
        rewards += reward
    assert rewards == info["total"] == game.totals[0]
    assert env.render() == yatzy.text.view(game.position, ["Agent"])
    assert dicecore.held_tables() == ()


def test_the_columns_of_a_flat_observation():
    env = YatzyEnvV1(card=Card({"yatzy": 50}, SMALL), opponent=lambda position: position.moves[-1])
    seen, _ = env.reset(seed=42)
    dice = np.eye(6)[np.array([1, 4, 4, 4, 3]) - 1]
    card = [0, 1, 0, 0, 1] if SMALL.rows[1] == "yatzy" else [0, 0, 1, 0, 1]
    points = [{"chance": 16 / 50}.get(row, 0) for row in SMALL.rows]
    assert seen == pytest.approx([*dice.flat, *dice.mean(axis=0), 1, *points, *card, *card, 0.5])
    assert np.array_equal(flat_observations(env.batch()), [seen])


@pytest.mark.parametrize(
    ("opponent", "rules"),
    [
        *((level, "yacht") for level in yatzy.Level),
        ("hard", "maxi-saved"),
        ("champion", "maxi"),
        ("expert", "generala"),
        (lambda position: position.moves[len(position.held) - 1], "kniffel"),
    ],
)
def test_against_an_opponent_an_episode_is_a_game_and_the_reward_is_its_share(opponent, rules):
    card, random, shares = late_card(rules, 2), np.random.default_rng(1), set()
    env = YatzyEnvV1(card=card, opponent=opponent)
    for number in range(30):
        start = Position((card, card), number % 2, (), (), 3 + card.saved_rolls)
        game, rewards = Game(["a", "b"], start=start, seed=5, game=number), []
        _, info = env.reset(seed=None if number else 5)
        while not game.over:
            if game.position.player:
                game.play_turn(opponent)
                continue
            dice, action = game.position.dice or game.roll(), any_legal(info["action_mask"], random)
            game.play(action_move(action, dice, rules))
            _, reward, over, _, info = env.step(action)
            rewards.append(reward)
        assert (info["total"], info["opponent_total"], over) == (*game.totals, True)
        assert rewards.pop() == (0 in game.winners) / len(game.winners)
        assert not any(rewards)
        shares.add(reward)
    assert len(shares) > 1


def assert_same(ours, theirs):
    """Gymnasium leaves out of the infos what is no news, and marks the rest."""
    assert data_equivalence(ours[:-1], theirs[:-1], exact=True)
    for key in (key for key in theirs[-1] if key[0] != "_"):
        news = theirs[-1][f"_{key}"]
        assert ours[-1][f"_{key}"][news].all()
        assert np.array_equal(ours[-1][key][news], theirs[-1][key][news])


@pytest.mark.parametrize(
    ("name", "seed", "options"),
    [
        (V0, [4, 9, 9, 2**70], {}),
        (V1, 7, {"judge": True}),
        (V1, [4, 9, 9, 2**70], {"opponent": "champion"}),
    ],
)
def test_the_native_vector_environment_does_what_gymnasiums_own_does(name, seed, options):
    make = partial(gymnasium.make_vec, name, 4, rules=SMALL, max_episode_steps=9, **options)
    envs = make(render_mode="ansi"), make(render_mode="ansi", vectorization_mode="sync")
    assert not isinstance(envs[0], gymnasium.vector.SyncVectorEnv)
    assert envs[0].observation_space == envs[1].observation_space
    assert_same(*(env.reset(seed=seed) for env in envs))
    random, endings = np.random.default_rng(1), np.zeros(2)
    for step in range(1, 80):
        actions = any_legal(envs[0].action_masks(), random)
        actions[step % 4] = 31 + step % 3
        ours, theirs = (env.step(actions) for env in envs)
        assert_same(ours, theirs)
        endings += ours[2].sum(), ours[3].sum()
        if step % 13 == 0:
            mask, seeds = np.array([True, False, step % 2, False], bool), [None, 1, step, None]
            assert_same(*(env.reset(seed=seeds, options={"reset_mask": mask}) for env in envs))
            assert envs[0].render() == envs[1].render()
    assert endings.min() > 2


@pytest.mark.parametrize("name", [V0, V1])
def test_a_copy_goes_on_alike_and_a_refusal_changes_nothing(name):
    env = gymnasium.make_vec(name, 3, rules=SMALL)
    with pytest.raises(DiceError, match="reset"):
        env.step([0, 0, 0])
    env.reset()
    copy = pickle.loads(pickle.dumps(env))
    for refused, cause in [
        (lambda: env.step([0, 0]), "shape"),
        (lambda: env.step([0.0] * 3), "whole numbers"),
        (lambda: env.step([0, 0, 34]), r"actions\[2\]"),
        (lambda: env.reset(seed=[1, 2]), "list of 3"),
        (lambda: env.reset(seed=[1, 2, -3]), "seed"),
        (lambda: env.reset(options={"reset_mask": [1, 0, 0]}), "3 bools"),
    ]:
        with pytest.raises(DiceError, match=cause):
            refused()
    for action in [5, 31, 32, 33, 0, 7, 31]:
        assert_same(env.step([action] * 3), copy.step([action] * 3))


def test_an_agent_that_ignores_the_mask_is_cut_off():
    env = gymnasium.make(V1)
    env.reset()
    assert [env.step(31)[3] for _ in range(250)] == [False] * 249 + [True]


@pytest.mark.parametrize("name", [V0, V1])
def test_text_is_the_only_rendering(name, capsys):
    gymnasium.make(name, render_mode="human").reset(seed=42)
    assert "Agent: [1] [4] [4] [4] [3], 2 rolls left" in capsys.readouterr().out
    # This is how Stable-Baselines3's `make_vec_env` finds out.
    with pytest.warns(UserWarning, match="rgb_array"), pytest.raises(TypeError, match="ansi"):
        gymnasium.make(name, render_mode="rgb_array")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"card": Card(rules="yacht"), "rules": "maxi"}, "other rules"),
        ({"card": Card({"sixes": 0, "chance": 5, "yatzy": 0}, SMALL)}, "full"),
        ({"opponent": "expret"}, "expert"),
        ({"opponent": "champion", "rules": "maxi-saved"}, "saved rolls"),
    ],
)
def test_a_bad_setting_is_refused(options, cause):
    with pytest.raises(DiceError, match=cause):
        YatzyEnvV1(**options)


def test_only_version_0_ignores_an_unknown_option():
    assert tuple(YatzyEnv().reset(seed=42, options={"card": Card()})[0]["dice"]) == (1, 4, 4, 4, 3)
    for env in (YatzyEnvV1(), gymnasium.make_vec(V1, 2)):
        with pytest.raises(DiceError, match="no option 'card'"):
            env.reset(options={"card": Card()})


def test_the_agent_never_moves_for_an_opponent_that_failed():
    env = YatzyEnvV1(opponent=lambda position: yatzy.Write("villa"))
    env.reset()
    with pytest.raises(DiceError, match=r"game 0: .*villa"):
        env.step(31)
    with pytest.raises(DiceError, match="call reset"):
        env.step(32)


def test_a_released_program_that_takes_warnings_for_errors_still_makes_v0():
    result = run_python(
        "import warnings, gymnasium\n"
        "warnings.simplefilter('error')\n"
        "import dicecore.yatzy.gym\n"
        "print(gymnasium.make('dicecore/Yatzy-v0').action_space)"
    )
    assert (result.stdout, result.stderr) == ("Discrete(44)\n", "")
