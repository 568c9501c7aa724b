"""Yatzy for one player as a Gymnasium environment. It needs the `gym` extra.

Importing this module registers `dicecore/Yatzy-v0`. docs/learning.md describes the spaces.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        "dicecore.yatzy.gym needs gymnasium: run pip install '.[gym]' in dicecore's folder"
    ) from error
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from ..._checks import FACES, check_int
from ..._errors import DiceError, IllegalMoveError
from .._batch import action_count, integers, most_saved
from .._rules import Rules, RulesLike, as_rules
from ._solitaires import Solitaires

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["YatzyEnv", "YatzyVectorEnv"]

_Arrays: TypeAlias = dict[str, Any]

_MAX_ENVS = 10**6


def _spaces(rules: Rules) -> tuple[spaces.Dict, spaces.Discrete[np.int64]]:
    observations = spaces.Dict(
        filled=spaces.MultiBinary(len(rules.rows)),
        upper=spaces.Discrete(max(rules.bonus_steps, default=0) + 1),
        armed=spaces.Discrete(2),
        dice=spaces.MultiDiscrete([len(FACES)] * rules.dice, start=[1] * rules.dice),
        rolls_left=spaces.Discrete(rules.rolls + most_saved(rules)),
    )
    if rules.saved_rolls:
        observations["saved_rolls"] = spaces.Discrete(most_saved(rules) + 1)
    return observations, spaces.Discrete(action_count(rules))


def _next_games(games: Solitaires | None, rules: Rules, count: int, seed: int | None) -> Solitaires:
    """A seed starts from its first games; without one, the last seed's next games follow."""
    if games is None or seed is not None:
        return Solitaires(rules, count, seed)
    games.deal_next(np.ones(count, np.bool_))
    return games


def _started(games: Solitaires | None) -> Solitaires:
    if games is None:
        raise IllegalMoveError("call reset() before the first step")
    return games


class YatzyEnv(gymnasium.Env[_Arrays, np.int64]):
    """One game at a time. After `reset(seed=s)`, episode `n` is `Game(seed=s, game=n)`."""

    def __init__(self, rules: RulesLike = "standard", render_mode: None = None) -> None:
        if render_mode is not None:
            raise DiceError("this environment draws nothing, so render_mode must be None")
        self.rules = as_rules(rules)
        self.observation_space, self.action_space = _spaces(self.rules)
        self._games: Solitaires | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Arrays, _Arrays]:
        """Starts a game and makes its first roll."""
        super().reset(seed=seed)
        self._games = _next_games(self._games, self.rules, 1, seed)
        return _only(self._games.observations()), _only(self._games.info())

    def step(self, action: np.int64 | int) -> tuple[_Arrays, float, bool, bool, _Arrays]:
        """Plays an action. The reward is the points that it adds."""
        games = _started(self._games)
        if games.over[0]:
            raise IllegalMoveError("the game is over: call reset()")
        rewards, info = games.play(np.array([check_int("action", action, 0, games.actions - 1)]))
        return (
            _only(games.observations()),
            float(rewards[0]),
            bool(games.over[0]),
            False,
            _only(info),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        mask: NDArray[np.bool_] = _started(self._games).legal[0].copy()
        return mask


class YatzyVectorEnv(gymnasium.vector.VectorEnv[_Arrays, Any, Any]):
    """Many games, stepped together in Rust. A finished one is reset by its next step.

    After `reset(seed=s)`, episode `n` of environment `i` is `Game(seed=s, game=n * num_envs + i)`.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, num_envs: int = 1, rules: RulesLike = "standard") -> None:
        self.num_envs = check_int("num_envs", num_envs, 1, _MAX_ENVS)
        self.rules = as_rules(rules)
        self.single_observation_space, self.single_action_space = _spaces(self.rules)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._games: Solitaires | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Arrays, _Arrays]:
        """Starts every game anew."""
        super().reset(seed=seed)
        self._games = _next_games(self._games, self.rules, self.num_envs, seed)
        return self._games.observations(), self._present(self._games.info())

    def step(self, actions: Any) -> tuple[_Arrays, Any, Any, Any, _Arrays]:
        """Plays one action in each game."""
        games = _started(self._games)
        actions = integers("actions", actions, 0, games.actions - 1)
        if actions.shape != (self.num_envs,):
            raise DiceError(f"actions must have the shape {(self.num_envs,)}, not {actions.shape}")
        rewards, info = games.play(actions)
        truncated = np.zeros(self.num_envs, np.bool_)
        return games.observations(), rewards, games.over, truncated, self._present(info)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, for each game."""
        return _started(self._games).legal.copy()

    def _present(self, info: _Arrays) -> _Arrays:
        """Gymnasium pairs each key with a mask of the environments that have it."""
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}


def _only(arrays: _Arrays) -> _Arrays:
    return {key: array[0] for key, array in arrays.items()}


gymnasium.register(
    "dicecore/Yatzy-v0",
    entry_point=f"{__name__}:YatzyEnv",
    vector_entry_point=f"{__name__}:YatzyVectorEnv",
)
