"""`dicecore/Yatzy-v1`, behind Gymnasium's interfaces for one game and for many."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..._checks import check_int
from ..._dice.stream import KEY_BYTES
from ..._errors import DiceError, IllegalMoveError
from ..._public import public
from ..._reading.documents import known_name
from ..._text import short_repr, unknown
from .._cards.actions import action_count
from .._cards.arrays import action_array, integers, wrong_array
from .._cards.batch import Batch
from .._cards.card import Card
from .._players.player import PlayerLike, as_player, start_for
from .._rules import RulesLike
from ._episodes import AGENT, Episodes, Flags, Info
from ._observations import flat_observations

Observations: TypeAlias = NDArray[np.float32]
Seeds: TypeAlias = int | Sequence[int | None] | None

_MAX_ENVS = 10**6
_MAX_SEED = 256**KEY_BYTES - 1
_RENDER_MODES = ["ansi", "human"]
# Gymnasium's checker asks for a frame rate, though text has no use for one.
_METADATA = {"render_modes": _RENDER_MODES, "render_fps": 4}


class _RenderModeError(DiceError, TypeError):
    """Stable-Baselines3 asks for pictures first, and goes on without them after a `TypeError`."""

    code = "unknown_render_mode"


class _Environment:
    """What the single and the vector environment have in common."""

    render_mode: str | None
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in _RENDER_MODES:
            message = unknown("render_mode", render_mode, _RENDER_MODES)
            raise _RenderModeError(message, parameter="render_mode", choices=tuple(_RENDER_MODES))
        self.render_mode, self.rules, self._episodes = render_mode, episodes.games.rules, episodes

    @property
    def np_random(self) -> np.random.Generator:
        """Where unseeded games get their dice. Setting it cancels the seed of an earlier reset."""
        if self._np_random is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        return self._np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        # Gymnasium uses -1 for a seed that is not known.
        self._np_random, self._np_random_seed = value, -1
        self._episodes.forget_seeds()

    def batch(self) -> Batch:
        """The positions, unscaled. A game that is over has no legal action."""
        return self._episodes.batch()

    def _spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[np.int64]]:
        """The observation space and the action space of one game."""
        games = self._episodes.games
        columns = flat_observations(games.batch(games.indices[:0], AGENT)).shape[1]
        return Box(0, 1, (columns,), np.float32), Discrete(action_count(self.rules))

    def _observe(self) -> tuple[Observations, Info]:
        batch = self.batch()
        if self.render_mode == "human":
            for slot in range(len(batch)):
                self._render(slot)
        return flat_observations(batch), self._episodes.info(batch)

    def _render(self, slot: int) -> str | None:
        if self.render_mode == "human":
            print(self._episodes.text(slot), end="\n\n")
        return self._episodes.text(slot) if self.render_mode == "ansi" else None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_episodes": self._episodes.to_state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _episodes=Episodes.from_state(state["_episodes"]))


@public
class YatzyEnvV1(_Environment, gymnasium.Env[Observations, np.int64]):
    """`dicecore/Yatzy-v1`. After `reset(seed=s)`, episode `n` is `Game(seed=s, game=n)`.

    The reward is the points that an action adds. Against an opponent there is one reward, at the
    end: 1 for a win, 0.5 for a draw and 0 for a loss.

    Args:
        rules: By default, those of `card` or of a `Solver` opponent, or else the standard ones.
        opponent: A level's name or any player. It starts the games with odd numbers.
        card: The card that every player starts with.
        judge: Adds to the info the `best_action`, the `loss` of the last action, and whether they
            are `exact`. Under large rules they come from an estimate.
        render_mode: "ansi", "human" or None.

    Raises:
        DiceError: A name is unknown, or the card is full or under other rules.
    """

    metadata = _METADATA

    def __init__(
        self,
        rules: RulesLike | None = None,
        *,
        opponent: PlayerLike | None = None,
        card: Card | None = None,
        judge: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(Episodes(_start(rules, card, opponent), 1, opponent, judge), render_mode)
        self.observation_space, self.action_space = self._spaces()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        """Starts the next game, or game 0 of `seed`, and plays up to the agent's first move."""
        _refuse_options(options or ())
        super().reset(seed=seed)
        slots = self._episodes.games.indices
        self._episodes.seed([seed], slots)
        self._episodes.restart(slots, self.np_random)
        return self._report({})

    def step(self, action: np.int64 | int) -> tuple[Observations, float, bool, bool, Info]:
        """Plays an action. One that is masked changes nothing.

        Raises:
            DiceError: There is no such action, or no game in play.
        """
        episodes = self._episodes
        if episodes.over[0]:
            raise IllegalMoveError("the game is over: call reset()", code="game_over")
        actions = np.array([check_int("action", action, 0, action_count(self.rules) - 1)], np.int64)
        rewards, outcome = episodes.step(actions, episodes.over, self.np_random)
        observation, info = self._report(outcome)
        return observation, float(rewards[0]), bool(episodes.over[0]), False, info

    def action_masks(self) -> Flags:
        """Which actions are legal now."""
        mask: Flags = self.batch().legal[0]
        return mask

    def render(self) -> Any:
        """The cards and the dice as text: returned in the mode "ansi", and printed in "human"."""
        return self._render(0)

    def _report(self, outcome: Info) -> tuple[Observations, Info]:
        observations, info = self._observe()
        return observations[0], {key: array[0] for key, array in (info | outcome).items()}


@public
class YatzyVectorEnvV1(_Environment, gymnasium.vector.VectorEnv[Observations, Any, Any]):
    """Many games of `dicecore/Yatzy-v1`, stepped together in Rust.

    It plays the games that Gymnasium's `SyncVectorEnv` would: after `reset(seed=s)`, environment
    `i` has the seed `s + i`. The arguments not listed here are those of `YatzyEnvV1`.

    Args:
        num_envs: How many games are in play, up to a million.
        max_episode_steps: An episode is cut off after so many steps.
        autoreset_mode: When a finished game is replaced, as in Gymnasium.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesLike | None = None,
        *,
        opponent: PlayerLike | None = None,
        card: Card | None = None,
        judge: bool = False,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.num_envs = check_int("num_envs", num_envs, 1, _MAX_ENVS)
        episodes = Episodes(_start(rules, card, opponent), self.num_envs, opponent, judge)
        super().__init__(episodes, render_mode)
        if not isinstance(autoreset_mode, AutoresetMode):
            modes = [mode.value for mode in AutoresetMode]
            autoreset_mode = known_name("autoreset_mode", autoreset_mode, modes, DiceError)
        self.metadata = self.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        # As in `gymnasium.make`, -1 takes away the limit that an environment is registered with.
        self._most_steps = np.iinfo(np.int64).max
        if max_episode_steps not in (None, -1):
            self._most_steps = check_int(
                "max_episode_steps", max_episode_steps, 1, self._most_steps
            )
        self._steps = np.zeros(self.num_envs, np.int64)

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        """Starts the next games.

        Args:
            seed: One for all the environments, or a list with a seed or None for each.
            options: `{"reset_mask": mask}` resets only those that an array of bools marks.

        Raises:
            DiceError: There is not one seed or one bool for each environment.
        """
        mask = self._reset_mask(options or {})
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                message = f"seed must be one number or a list of {self.num_envs}, not {len(seed)}"
                raise DiceError(message, code="wrong_array", parameter="seed")
            self._episodes.seed(seed, np.flatnonzero(mask))
        elif seed is not None:
            first = check_int("seed", seed, 0, _MAX_SEED)
            self._episodes.seed(range(first, first + self.num_envs), np.flatnonzero(mask))
            super().reset(seed=first)
        observations, infos = self._restart(mask)
        return observations, _with_masks(infos, mask)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, Info]:
        """Plays one action in each game. One that is masked changes nothing.

        Raises:
            DiceError: The array has the wrong shape or type, or a game needs `reset` first.
        """
        actions = action_array(actions, self.num_envs)
        integers("actions", actions, 0, action_count(self.rules) - 1)
        episodes, mode = self._episodes, self.metadata["autoreset_mode"]
        restarts = episodes.over | (self._steps >= self._most_steps)
        if mode is AutoresetMode.DISABLED and restarts.any():
            message = f"game {restarts.argmax()} has ended: call reset() with a reset_mask"
            raise IllegalMoveError(message, code="game_over")
        # The native module needs an aligned, contiguous array, which a copy always is.
        rewards, outcome = episodes.step(actions.astype(np.int64), restarts, self.np_random)
        self._steps = np.where(restarts, 0, self._steps + 1)
        over, cut_off = episodes.over.copy(), self._steps >= self._most_steps
        observations, infos = self._observe()
        everywhere = np.ones(self.num_envs, np.bool_)
        if mode is not AutoresetMode.SAME_STEP or not (ended := over | cut_off).any():
            return observations, rewards, over, cut_off, _with_masks(infos | outcome, everywhere)

        last_observations = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended):
            last_observations[slot] = observations[slot]
        final = {"final_obs": last_observations, "final_info": _only_where(ended, infos | outcome)}
        observations, infos = self._restart(ended)
        infos = _with_masks(infos, everywhere) | _with_masks(final, ended)
        return observations, rewards, over, cut_off, infos | _only_where(~ended, outcome)

    def action_masks(self) -> Flags:
        """Which actions are legal now, for each game."""
        return self.batch().legal

    def render(self) -> tuple[Any, ...]:
        """Each game's cards and dice: returned in the mode "ansi", and printed in "human"."""
        return tuple(map(self._render, range(self.num_envs)))

    def _restart(self, mask: Flags) -> tuple[Observations, Info]:
        self._episodes.restart(np.flatnonzero(mask), self.np_random)
        self._steps[mask] = 0
        return self._observe()

    def _reset_mask(self, options: dict[str, Any]) -> Flags:
        _refuse_options(options.keys() - {"reset_mask"})
        if "reset_mask" not in options:
            return np.ones(self.num_envs, np.bool_)
        mask = np.asarray(options["reset_mask"])
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise wrong_array("reset_mask", f"be {self.num_envs} bools, not {short_repr(mask)}")
        if not mask.all():
            self._episodes.started()
        return mask


def _start(rules: RulesLike | None, card: Card | None, opponent: PlayerLike | None) -> Card:
    return start_for([] if opponent is None else [as_player(opponent)], rules, card)


def _with_masks(infos: Info, mask: Flags) -> Info:
    """Gymnasium pairs each key with a `_key` that marks the environments it applies to."""
    return infos | {f"_{key}": mask.copy() for key in infos}


def _only_where(mask: Flags, infos: Info) -> Info:
    """The infos of the marked environments. As in Gymnasium, the others have zeros."""
    kept = {key: array.copy() for key, array in infos.items()}
    for array in kept.values():
        array[~mask] = 0
    return _with_masks(kept, mask)


def _refuse_options(names: Iterable[str]) -> None:
    for name in names:
        message = f"reset has no option {short_repr(name)}: give settings to gymnasium.make"
        raise DiceError(message, code="unknown_option", parameter="options")
