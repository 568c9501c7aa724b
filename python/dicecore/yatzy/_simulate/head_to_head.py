"""Many games of two players against each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ... import _core
from ..._checks import Job, Progress, job
from ..._statistics import share_interval
from ..._stream import DiceStream, check_games, key_of
from .._engine.tables import native_rules
from .._levels import Computer, Level, computer, native_champion, native_level
from .._players import Player, PlayerLike
from .._rules import Rules, RulesLike, as_rules
from .pieces import play_in_pieces
from .playing import as_player, piece_job, piece_size, play_out

if TYPE_CHECKING:
    from concurrent.futures import Executor


MAX_MATCH = 10**12


@dataclass(frozen=True)
class MatchResult:
    """A match as its first player sees it."""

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
        """The 95% interval for the share."""
        return share_interval(self.share, self.games)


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
    """Plays two players against each other. Game `n` is `Game(seed=seed, game=n, first=n % 2)`."""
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
    compiled = native_rules(rules)
    return _core.play_match(compiled, natives, key_of(seed), numbers.start, len(numbers), work)
