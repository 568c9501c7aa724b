"""`dicecore/Yatzy-v0`: a game for one, seen as a dict, with every move judged."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..._checks import FACES
from .._bulk.lockstep import Places
from .._cards.arrays import ROLLS_LEFT, most_saved
from .._cards.batch import Batch
from .._cards.card import Card, State
from .._rules import Rules, RulesLike, as_rules
from ._envs import SingleEnv, VectorEnv, check_num_envs
from ._episodes import Episodes


class _DictEpisodes(Episodes[dict[str, Any]]):
    def __init__(self, rules: Rules, count: int) -> None:
        super().__init__(Card(rules=rules), count, opponent=None, judged=True)

    def space(self) -> spaces.Dict:
        rules = self.games.rules
        space = spaces.Dict(
            filled=spaces.MultiBinary(len(rules.rows)),
            upper=spaces.Discrete(max(rules.bonus_steps, default=0) + 1),
            armed=spaces.Discrete(2),
            dice=spaces.MultiDiscrete([len(FACES)] * rules.dice, start=[1] * rules.dice),
            rolls_left=spaces.Discrete(rules.rolls + most_saved(rules)),
        )
        if rules.saved_rolls:
            space["saved_rolls"] = spaces.Discrete(most_saved(rules) + 1)
        return space

    def observations(self, batch: Batch) -> dict[str, Any]:
        return {
            **batch.arrays(),
            "filled": batch.filled.view(np.int8),
            "upper": np.minimum(batch.upper, max(batch.rules.bonus_steps, default=0)),
            "armed": batch.armed.astype(np.int64),
        }

    def check_options(self, names: Iterable[str]) -> None:
        """This version was released ignoring them."""

    def _spread(self, seed: int) -> Sequence[int]:
        return [seed] * len(self.games.places)

    def _number_games(self, places: Places) -> None:
        self.games.numbers[places], self._strides[places] = places, len(self.games.places)

    def _records(self) -> NDArray[np.uint16]:
        # In this version, the `best_action` of a game that is over is that of an empty card.
        records = super()._records()
        if self.over.any():
            records[self.over, :ROLLS_LEFT] = 0
            records[self.over, ROLLS_LEFT] = self.games.rules.rolls - 1
        return records

    def resume(self, pickled: dict[str, Any]) -> None:
        """Takes over the games of a released pickle, which kept no points."""
        games = self.games
        games.keys[:], games.numbers = np.frombuffer(pickled["_key"], np.uint8), pickled["_numbers"]
        for place, record in enumerate(pickled["_records"].tolist()):
            filled, upper, armed, rolls_left, rolls_made, *dice = record
            sheet = State(filled, upper, bool(armed), 0, 0), ()
            snapshot = [sheet], 0, dice, (), rolls_left, rolls_made
            games.native.restore(place, pickled["_key"], int(games.numbers[place]), snapshot)
        self._strides[:], self.is_started = len(games.places), True
        self._hand_to_agent()


class YatzyEnv(SingleEnv[dict[str, Any]]):
    """`dicecore/Yatzy-v0`. After `reset(seed=s)`, episode `n` is `Game(seed=s, game=n)`.

    Args:
        rules: A `Rules` value or a preset's name. The first `reset` solves them.
        render_mode: "ansi", "human" or None.
    """

    def __init__(self, rules: RulesLike = "standard", render_mode: str | None = None) -> None:
        self._adopt(_DictEpisodes(as_rules(rules), 1), render_mode)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_games" in state:
            self._adopt(_resumed(state, 1), None)
        vars(self).update(state)


class YatzyVectorEnv(VectorEnv[dict[str, Any]]):
    """Many games of `dicecore/Yatzy-v0`, stepped together in Rust.

    After `reset(seed=s)`, episode `n` of environment `i` is `Game(seed=s, game=n * num_envs + i)`.
    After a list of seeds, it is game `n` of its own seed.

    Args:
        num_envs: How many games are in play, up to a million.
        rules: A `Rules` value or a preset's name. The first `reset` solves them.
        render_mode: "ansi", "human" or None.
        max_episode_steps: An episode is cut off after so many steps.
    """

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesLike = "standard",
        *,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        episodes = _DictEpisodes(as_rules(rules), check_num_envs(num_envs))
        self._adopt(episodes, render_mode, max_episode_steps)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_games" in state:
            self._adopt(_resumed(state, state["num_envs"]), None, None)
        vars(self).update(state)


def _resumed(released: dict[str, Any], count: int) -> _DictEpisodes:
    episodes, games = _DictEpisodes(released["rules"], count), released.pop("_games")
    if games is not None:
        episodes.resume(vars(games))
    return episodes
