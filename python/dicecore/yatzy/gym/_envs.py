"""Gymnasium's two interfaces to some episodes."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..._checks import check_int
from ..._dice.stream import KEY_BYTES
from ..._errors import DiceError, IllegalMoveError
from ..._text import short_repr, unknown
from .._cards.actions import action_count
from .._cards.arrays import action_array, integers, wrong_array
from .._cards.batch import Batch
from ._episodes import Episodes, Flags, Info, Observations, Seeds

_MAX_ENVS = 10**6
_RENDER_MODES = ["ansi", "human"]
# Gymnasium's checker asks for one, though text has no use for it.
_METADATA = {"render_modes": _RENDER_MODES, "render_fps": 4}


class _RenderModeError(DiceError, TypeError):
    """Stable-Baselines3 asks for pictures first, and goes on without them after a `TypeError`."""

    code = "unknown_render_mode"


class SingleEnv(gymnasium.Env[Observations, np.int64]):
    """One game at a time."""

    metadata = _METADATA

    def _adopt(self, episodes: Episodes[Observations], render_mode: str | None) -> None:
        self.render_mode = _check_render_mode(render_mode)
        self.rules = episodes.games.rules
        self.observation_space = episodes.space()
        self.action_space = Discrete(action_count(self.rules))
        self._episodes = episodes

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        """Starts a game, and plays it as far as the agent's first move.

        Args:
            seed: Starts from this seed's game 0. Without one, the next game follows.
            options: There are none.

        Returns:
            The observation and the info.
        """
        self._episodes.check_options(options or ())
        super().reset(seed=seed)
        self._episodes.reset(seed, self._episodes.games.places)
        return self._report({})

    def step(self, action: np.int64 | int) -> tuple[Observations, float, bool, bool, Info]:
        """Plays an action. One that is masked changes nothing.

        Args:
            action: Its number.

        Returns:
            The observation, the reward, whether the game is over, False, and the info.

        Raises:
            DiceError: There is no such action, or no game in play.
        """
        episodes = self._episodes
        if episodes.over[0]:
            raise IllegalMoveError("the game is over: call reset()", code="game_over")
        action = check_int("action", action, 0, action_count(self.rules) - 1)
        rewards, outcome = episodes.step(np.array([action], np.int64), episodes.over)
        observation, info = self._report(outcome)
        return observation, float(rewards[0]), bool(episodes.over[0]), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        mask: NDArray[np.bool_] = self._episodes.batch().legal[0]
        return mask

    def batch(self) -> Batch:
        """The position, as a batch of one."""
        return self._episodes.batch()

    def render(self) -> Any:
        """The cards and the dice as text: returned in the mode "ansi", and printed in "human"."""
        return _render(self._episodes, 0, self.render_mode)

    def _report(self, outcome: Info) -> tuple[Observations, Info]:
        if self.render_mode == "human":
            self.render()
        batch = self._episodes.batch()
        info = self._episodes.info(batch) | outcome
        return _only(self._episodes.observations(batch)), _only(info)


class VectorEnv(gymnasium.vector.VectorEnv[Observations, Any, Any]):
    """Many games, stepped together in Rust. One that has ended is reset by its next step."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def _adopt(
        self, episodes: Episodes[Observations], render_mode: str | None, most_steps: int | None
    ) -> None:
        self.render_mode = _check_render_mode(render_mode)
        self.rules, self.num_envs = episodes.games.rules, len(episodes.games.places)
        self.single_observation_space = episodes.space()
        self.single_action_space = Discrete(action_count(self.rules))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._episodes = episodes
        # As in `gymnasium.make`, -1 takes away the limit that an environment is registered with.
        self._most_steps = np.iinfo(np.int64).max
        if most_steps not in (None, -1):
            self._most_steps = check_int("max_episode_steps", most_steps, 1, self._most_steps)
        self._steps = np.zeros(self.num_envs, np.int64)

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        """Starts games anew.

        Args:
            seed: One for all the environments, or a list with a seed or None for each.
            options: `{"reset_mask": mask}` resets only those that an array of bools marks.

        Returns:
            The observations and the infos.

        Raises:
            DiceError: There is not one seed or one bool for each environment.
        """
        seed, mask = self._check_seeds(seed), self._check_mask(options or {})
        self._episodes.reset(seed, np.flatnonzero(mask))
        super().reset(seed=seed if isinstance(seed, int) else None)
        self._steps[mask] = 0
        return self._report({}, mask)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, Info]:
        """Plays one action in each game. One that is masked changes nothing.

        Args:
            actions: A number for each environment.

        Returns:
            The observations, the rewards, which games are over, which were cut off, and the infos.

        Raises:
            DiceError: The array has the wrong shape or type, or `reset` has not been called.
        """
        actions = action_array(actions, self.num_envs)
        integers("actions", actions, 0, action_count(self.rules) - 1)
        episodes = self._episodes
        restarts = episodes.over | (self._steps >= self._most_steps)
        rewards, outcome = episodes.step(np.ascontiguousarray(actions, np.int64), restarts)
        self._steps = np.where(restarts, 0, self._steps + 1)
        observations, infos = self._report(outcome, np.ones(self.num_envs, np.bool_))
        return observations, rewards, episodes.over.copy(), self._steps >= self._most_steps, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, for each game."""
        return self._episodes.batch().legal

    def batch(self) -> Batch:
        """The positions. A game that is over has no legal action."""
        return self._episodes.batch()

    def render(self) -> tuple[Any, ...]:
        """Each game's cards and dice: returned in the mode "ansi", and printed in "human"."""
        return tuple(_render(self._episodes, n, self.render_mode) for n in range(self.num_envs))

    def _report(self, outcome: Info, mask: Flags) -> tuple[Observations, Info]:
        if self.render_mode == "human":
            self.render()
        batch = self._episodes.batch()
        infos = self._episodes.info(batch) | outcome
        # Gymnasium pairs each key with a mask of the environments that it is news for.
        return self._episodes.observations(batch), infos | {f"_{key}": mask.copy() for key in infos}

    def _check_seeds(self, seed: Seeds) -> Seeds:
        if not isinstance(seed, Sequence | np.ndarray):
            return seed if seed is None else check_int("seed", seed, 0, 256**KEY_BYTES - 1)
        if len(seed) != self.num_envs:
            message = f"seed must be one number or a list of {self.num_envs}, not of {len(seed)}"
            raise DiceError(message, code="wrong_array", parameter="seed")
        return list(seed)

    def _check_mask(self, options: Mapping[str, Any]) -> Flags:
        self._episodes.check_options(options.keys() - {"reset_mask"})
        if "reset_mask" not in options:
            return np.ones(self.num_envs, np.bool_)
        mask = np.asarray(options["reset_mask"])
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise wrong_array("reset_mask", f"be {self.num_envs} bools, not {short_repr(mask)}")
        if not mask.all():
            self._episodes.started()
        return mask


def check_num_envs(num_envs: int) -> int:
    """The number of games in a vector environment."""
    return check_int("num_envs", num_envs, 1, _MAX_ENVS)


def _check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in _RENDER_MODES:
        message = unknown("render_mode", mode, _RENDER_MODES)
        raise _RenderModeError(message, parameter="render_mode", choices=tuple(_RENDER_MODES))
    return mode


def _render(episodes: Episodes[Any], place: int, mode: str | None) -> str | None:
    if mode == "human":
        print(episodes.text(place), end="\n\n")
    return episodes.text(place) if mode == "ansi" else None


def _only(arrays: Any) -> Any:
    """What a batch of one holds for its game."""
    if isinstance(arrays, dict):
        return {key: array[0] for key, array in arrays.items()}
    return arrays[0]
