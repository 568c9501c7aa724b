"""Many games of two players against each other."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TypedDict

import numpy as np

from ... import _core
from ..._checks import Job, Progress, job
from ..._statistics import share_interval
from ..._stream import DiceStream, check_games, key_of
from .._engine.compiling import native_rules
from .._engine.solutions import EMPTY
from .._levels import Computer, Level, computer, native_champion, native_level
from .._players import Player, PlayerLike, as_player
from .._rules import Rules, RulesLike, as_rules
from .pieces import play_in_pieces
from .playing import piece_job, piece_size, play_out

MAX_MATCH = 10**12


class MatchResultDict(TypedDict):
    """A `MatchResult` as plain JSON data. The seed is hexadecimal text."""

    games: int
    wins: int
    draws: int
    losses: int
    share: float
    interval: list[float]
    seed: str


@dataclass(frozen=True)
class MatchResult:
    """A match as its first player sees it.

    Attributes:
        wins: The games that it won.
        draws: The games that ended level.
        losses: The games that it lost.
        seed: The seed, given or drawn.
    """

    wins: int
    draws: int
    losses: int
    seed: int = field(repr=False)

    @property
    def games(self) -> int:
        """The games played."""
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        """The share of the games won, a draw counting half."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share."""
        return share_interval(self.share, self.games)

    def to_dict(self) -> MatchResultDict:
        """The tally, the share and its interval, as plain JSON data."""
        return {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "share": self.share,
            "interval": list(self.interval),
            "seed": hex(self.seed),
        }


def match(
    player: PlayerLike,
    opponent: PlayerLike,
    games: int = 100_000,
    rules: RulesLike = "standard",
    seed: int | None = None,
    start: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    *,
    progress: Progress | None = None,
) -> MatchResult:
    """Plays two players against each other. Game `n` is `Game(seed=seed, game=n, first=n % 2)`.

    Two levels are played in Rust. With any other player the games go through `Game`, thousands of
    times more slowly. Memory does not grow with the games.

    >>> match("expert", "easy", games=1000, rules="yacht", seed=1)
    MatchResult(wins=616, draws=5, losses=379)

    Args:
        player: A level's name, or any `Player`.
        opponent: The same.
        games: How many, up to 10^12.
        rules: A `Rules` value or a preset's name.
        seed: Fixes the dice. Without one it is drawn, and the result tells it.
        start: The first game's number.
        threads: How many to use: by default every core, or one for each piece on an executor.
        executor: Plays the games in pieces, with the same results. A player of your own must then
            pickle, and must not depend on the games that it played before.
        progress: Told the share done, now and then. Its exception stops the games.

    Returns:
        The wins, draws and losses of `player`.

    Raises:
        DiceError: If a level or the rules are unknown, or a number is out of range.
        IllegalMoveError: If a player of your own makes an illegal move.
        TypeError: If a player or the executor is not one.
        concurrent.futures.CancelledError: If the executor cancels the games, as on a shutdown.
    """
    players, seed = [as_player(player), as_player(opponent)], DiceStream(seed).seed
    numbers, work = check_games("games", games, start, MAX_MATCH), job(threads, progress)
    play = partial(_play_match, players, as_rules(rules), seed)
    if executor is None and all(isinstance(player, Computer) for player in players):
        return MatchResult(*play(work, numbers), seed)
    largest = piece_size(players, searched=computer(Level.CHAMPION) in players)
    pieces = play_in_pieces(partial(play, piece_job(threads)), numbers, largest, executor, progress)
    wins, draws, losses = sum((np.array(tally) for _, tally in pieces), np.zeros(3, int)).tolist()
    return MatchResult(wins, draws, losses, seed)


def _play_match(
    players: Sequence[Player], rules: Rules, seed: int, work: Job, numbers: range
) -> tuple[int, int, int]:
    levels = [player.level for player in players if isinstance(player, Computer)]
    if len(levels) < len(players):
        winners = [play_out(players, rules, seed, number).winners for number in numbers]
        return winners.count((0,)), winners.count((0, 1)), winners.count((1,))
    quiet = job(work.threads)
    natives = [
        native_champion(rules, quiet)
        if level is Level.CHAMPION
        else native_level(level, rules, quiet)
        for level in levels
    ]
    games = (native_rules(rules), key_of(seed), EMPTY)
    return _core.play_match(games, natives, numbers.start, len(numbers), work)
