"""`dicecore/Yatzy-v1`: a game for one or two, seen as a row of floats."""

from collections.abc import Iterable

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from ..._checks import check_bool
from ..._errors import DiceError, InvalidCardError
from ..._public import public
from ..._text import short_repr
from .._cards.batch import Batch
from .._cards.card import Card
from .._players.levels import Level, computer
from .._players.player import PlayerLike, as_player
from .._players.solver import start_card
from .._players.target import refuse_saved_rolls
from .._rules import RulesLike
from ._envs import SingleEnv, VectorEnv, check_num_envs
from ._episodes import AGENT, Episodes, Info
from ._features import flat_observations


class _FlatEpisodes(Episodes[NDArray[np.float32]]):
    def __init__(self, start: Card, count: int, opponent: PlayerLike | None, judge: bool) -> None:
        if not start.open_rows:
            message = "the card is full, so there is no move"
            raise InvalidCardError(message, code="card_full", parameter="card")
        player = None if opponent is None else as_player(opponent)
        if player == computer(Level.CHAMPION):
            refuse_saved_rolls("Champion", start.rules)
        super().__init__(start, count, player, check_bool("judge", judge))

    def space(self) -> Box:
        no_games = self.games.batch(self.games.places[:0], AGENT)
        return Box(0, 1, flat_observations(no_games).shape[1:], np.float32)

    def observations(self, batch: Batch) -> NDArray[np.float32]:
        return flat_observations(batch)

    def check_options(self, names: Iterable[str]) -> None:
        for name in names:
            message = f"reset has no option {short_repr(name)}: give settings to gymnasium.make"
            raise DiceError(message, code="unknown_option", parameter="options")

    def info(self, batch: Batch) -> Info:
        rival = {} if batch.rival is None else {"opponent_total": batch.rival.total}
        return super().info(batch) | {"total": batch.total} | rival


@public
class YatzyEnvV1(SingleEnv[NDArray[np.float32]]):
    """`dicecore/Yatzy-v1`. After `reset(seed=s)`, episode `n` is `Game(seed=s, game=n)`.

    The reward is the points that an action adds. Against an opponent it comes at the end instead:
    1 for a win, 0.5 for a draw and 0 for a loss. Only a level or `judge` needs the game solved.

    Args:
        rules: A `Rules` value or a preset's name. A `card` brings its own.
        opponent: A level's name or any player, who starts the games with odd numbers.
        card: The card that every player starts with.
        judge: Adds Expert's `best_action`, and the `loss` of the last action, to the info.
        render_mode: "ansi", "human" or None.

    Raises:
        DiceError: A name is unknown, the card is full or under other rules, or Champion meets
            saved rolls.
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        *,
        opponent: PlayerLike | None = None,
        card: Card | None = None,
        judge: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self._adopt(_FlatEpisodes(start_card(rules, card), 1, opponent, judge), render_mode)


@public
class YatzyVectorEnvV1(VectorEnv[NDArray[np.float32]]):
    """Many games of `dicecore/Yatzy-v1`, stepped together in Rust.

    It plays the games that Gymnasium's `SyncVectorEnv` would: after `reset(seed=s)`, environment
    `i` has the seed `s + i`. `rules`, `opponent`, `card`, `judge` and `render_mode` are as for
    `YatzyEnvV1`.

    Args:
        num_envs: How many games are in play, up to a million.
        max_episode_steps: An episode is cut off after so many steps.
    """

    def __init__(
        self,
        num_envs: int = 1,
        rules: RulesLike = "standard",
        *,
        opponent: PlayerLike | None = None,
        card: Card | None = None,
        judge: bool = False,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        episodes = _FlatEpisodes(start_card(rules, card), check_num_envs(num_envs), opponent, judge)
        self._adopt(episodes, render_mode, max_episode_steps)
