"""The Gymnasium environments."""

import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import dicecore
from dicecore import DiceError, yatzy
from dicecore.yatzy import ALL_PRESETS, Card, Game, Position, action_move, review, simulate, solve
from dicecore.yatzy.gym import YatzyEnvV1, YatzyVectorEnvV1, flat_observations
from support import late_card, small_rules

V1 = "dicecore/Yatzy-v1"
SMALL = small_rules("sixes", "chance", "yatzy", bonus_steps={18: 35})


def any_legal(mask, random):
    return (random.random(mask.shape) + mask).argmax(axis=-1)


def test_an_episode_is_a_game_and_its_losses_are_the_reviews():
    env, random = YatzyEnvV1(judge=True), np.random.default_rng(1)
    for number in range(3):
        game, rewards, losses = Game(["a"], seed=5, game=number), 0, []
        seen, info = env.reset(seed=None if number else 5)
        while not game.over:
            dice = game.position.dice or game.roll()
            assert tuple(env.batch().dice[0]) == dice
            action = random.choice(np.flatnonzero(info["action_mask"]))
            game.play(action_move(action, dice, "standard"))
            seen, reward, over, _, info = env.step(action)
            rewards += reward
            losses.append(info["loss"])
            assert (over, seen in env.observation_space) == (game.over, True)
        assert rewards == game.totals[0]
        assert losses == pytest.approx([d.loss for d in review(game)[0].decisions], abs=1e-9)


def test_a_masked_action_changes_nothing():
    env = YatzyEnvV1()
    env.reset(seed=1)
    before, *_ = env.step(31)
    after, reward, over, _, info = env.step(31)
    assert (reward, over, info["illegal"], env.action_masks()[31]) == (0, False, True, False)
    assert str(after) == str(before)
    with pytest.raises(DiceError, match="action"):
        env.step(44)


def test_best_play_in_the_vector_environment_is_experts():
    env = gymnasium.make_vec(V1, 8, judge=True)
    _, info = env.reset(seed=9)
    totals, episodes = np.zeros((20, 8)), np.zeros(8, int)
    while episodes.min() < 2:
        seen, rewards, over, _, info = env.step(info["best_action"])
        assert seen in env.observation_space
        assert not info["loss"].any()
        assert not info["illegal"].any()
        assert np.array_equal(solve().evaluate(**env.batch().arrays()).legal, info["action_mask"])
        totals[episodes, np.arange(8)] += rewards
        episodes += over
    expected = [simulate("expert", 2, seed=9 + slot).totals.tolist() for slot in range(8)]
    assert totals[:2].T.tolist() == expected


@pytest.mark.parametrize("options", [{}, {"opponent": "easy", "rules": SMALL, "judge": True}])
def test_gymnasium_accepts_the_environment(options):
    check_env(gymnasium.make(V1, **options).unwrapped)


@pytest.mark.parametrize("rules", ALL_PRESETS)
def test_the_environment_plays_any_preset_without_solving_it(rules):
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


def test_the_columns_of_an_observation():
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
    assert data_equivalence(ours[:-1], theirs[:-1], exact=True)
    assert_same_infos(ours[-1], theirs[-1])


def assert_same_infos(ours, theirs):
    """Gymnasium marks the environments that each key applies to, and leaves out one with none."""
    assert ("final_obs" in ours) == ("final_obs" in theirs)
    for key in (key for key in theirs if key[0] != "_"):
        applies = theirs[f"_{key}"]
        assert ours[f"_{key}"][applies].all()
        if key.startswith("final"):
            assert np.array_equal(ours[f"_{key}"], applies)
        if key == "final_info":
            assert_same_infos(ours[key], theirs[key])
        else:
            assert np.array_equal(list(ours[key][applies]), list(theirs[key][applies]))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("seed", "options"), [(7, {"judge": True}), ([4, 9, 9, 2**70], {"opponent": "champion"})]
)
def test_the_native_vector_environment_does_what_gymnasiums_own_does(seed, options, mode):
    make = partial(
        gymnasium.make_vec, V1, 4, rules=SMALL, max_episode_steps=9, render_mode="ansi", **options
    )
    envs = (
        make(autoreset_mode=mode),
        make(vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}),
    )
    assert isinstance(envs[0], YatzyVectorEnvV1)
    assert envs[0].observation_space == envs[1].observation_space
    assert envs[0].metadata == envs[1].metadata
    assert_same(*(env.reset(seed=seed) for env in envs))
    random, endings = np.random.default_rng(1), np.zeros(2)
    for step in range(1, 80):
        actions = any_legal(envs[0].action_masks(), random)
        actions[step % 4] = 31 + step % 3
        ours, theirs = (env.step(actions) for env in envs)
        assert_same(ours, theirs)
        endings += ours[2].sum(), ours[3].sum()
        if mode is AutoresetMode.DISABLED and (ended := ours[2] | ours[3]).any():
            with pytest.raises(DiceError, match="call reset"):
                envs[0].step(actions)
            assert_same(*(env.reset(options={"reset_mask": ended}) for env in envs))
        if step % 13 == 0:
            mask, seeds = np.array([True, False, step % 2, False], bool), [None, 1, step, None]
            assert_same(*(env.reset(seed=seeds, options={"reset_mask": mask}) for env in envs))
            assert envs[0].render() == envs[1].render()
    assert endings.min() > 2


@pytest.mark.parametrize("make", [gymnasium.make, partial(gymnasium.make_vec, num_envs=3)])
def test_unseeded_games_draw_from_np_random(make):
    env = make(V1, rules=SMALL, opponent="easy")

    def three_games(seed):
        env.np_random = np.random.default_rng(seed)
        return np.array([env.reset()[0] for _ in range(3)]).tolist()

    first = three_games(1)
    env.reset(seed=5)
    assert three_games(1) == first != three_games(2)
    assert first[0] != first[2]


def test_actions_may_have_any_layout_in_memory():
    unaligned = np.zeros(3 * 8 + 1, np.uint8)[1:].view(np.int64)
    assert not unaligned.flags.aligned
    env, twin = (gymnasium.make_vec(V1, 3, judge=True, rules=SMALL) for _ in range(2))
    env.reset(seed=1)
    twin.reset(seed=1)
    for actions in (unaligned, np.zeros(6, ">i4")[::2]):
        actions[:] = 1, 2, 31
        assert_same(env.step(actions), twin.step([1, 2, 31]))


@pytest.mark.parametrize("seed", [None, 3])
def test_a_copy_goes_on_alike_and_an_error_changes_nothing(seed):
    env = gymnasium.make_vec(V1, 3, rules=SMALL, autoreset_mode="SameStep")
    with pytest.raises(DiceError, match="reset"):
        env.step([0, 0, 0])
    env.reset(seed=seed)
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


def test_text_is_the_only_rendering(capsys):
    gymnasium.make(V1, render_mode="human").reset(seed=42)
    assert "Agent: [1] [4] [4] [4] [3], 2 rolls left" in capsys.readouterr().out
    # This is how Stable-Baselines3's `make_vec_env` finds out.
    with pytest.warns(UserWarning, match="rgb_array"), pytest.raises(TypeError, match="ansi"):
        gymnasium.make(V1, render_mode="rgb_array")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"card": Card(rules="yacht"), "rules": "maxi"}, "other rules"),
        ({"card": Card(rules="yacht"), "rules": "standard"}, "other rules"),
        ({"card": Card({"sixes": 0, "chance": 5, "yatzy": 0}, SMALL)}, "full"),
        ({"opponent": "expret"}, "expert"),
    ],
)
def test_a_bad_setting_is_refused(options, cause):
    with pytest.raises(DiceError, match=cause):
        YatzyEnvV1(**options)


def test_an_unknown_option_is_refused():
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


def test_a_solver_as_the_opponent_brings_its_rules():
    assert YatzyEnvV1(opponent=solve(SMALL)).rules == SMALL
    with pytest.raises(DiceError, match="other rules"):
        YatzyEnvV1("standard", opponent=solve(SMALL))


def test_the_judge_says_whether_it_is_exact():
    assert YatzyEnvV1(card=late_card("maxi"), judge=True).reset()[1]["exact"]
    assert not YatzyEnvV1("maxi", judge=True).reset()[1]["exact"]
