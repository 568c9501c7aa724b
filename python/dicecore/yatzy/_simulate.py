"""Many games: one player alone, or two against each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from .. import _core
from .._checks import Job, Progress, flag, job
from .._statistics import mean_interval, sample_sd, share_interval
from .._stream import DiceStream, check_games, key_of
from .._text import brief
from ._game import Game
from ._levels import Computer, Level, Player, computer, native_champion, native_level
from ._native import native_rules
from ._pieces import play_in_pieces
from ._review import Review, review
from ._rules import Rules, RulesLike, as_rules
from ._solver import solve

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import NDArray

PlayerLike: TypeAlias = Player | str
# Each game's total, and its loss if that was asked for.
_Results: TypeAlias = "tuple[NDArray[np.int32], NDArray[np.float64] | None]"

MAX_MATCH = 10**12
# The games in a piece, so that one takes a core well under a second.
_LEVEL_PIECE = 2**18
_SEARCHED_PIECE = 2**12
_PYTHON_PIECE = 2**5
# The games from which `resembles` knows each level's usual loss, to within about half a point.
_YARDSTICK_GAMES = 4000


@dataclass(frozen=True, eq=False)
class Simulation:
    """Games played alone: `totals[i]` is the total in `Game(seed=seed, game=start + i)`."""

    totals: NDArray[np.int32]
    adjusted: NDArray[np.float64] | None
    """With `remove_luck`, each total less its luck: the same mean, with far less noise."""
    seed: int = field(repr=False)
    start: int

    @property
    def mean(self) -> float:
        """The mean total."""
        return float(self.totals.mean())

    @property
    def sd(self) -> float:
        """The standard deviation of the totals."""
        return sample_sd(self.totals)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for the mean."""
        return mean_interval(self.totals)

    @property
    def adjusted_mean(self) -> float | None:
        """With `remove_luck`, the mean with the luck taken out."""
        return None if self.adjusted is None else float(self.adjusted.mean())

    @property
    def adjusted_interval(self) -> tuple[float, float] | None:
        """With `remove_luck`, the 95% interval for `adjusted_mean`."""
        return None if self.adjusted is None else mean_interval(self.adjusted)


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


def simulate(
    player: PlayerLike = Level.EXPERT,
    games: int = 100_000,
    rules: RulesLike = "standard",
    seed: int | None = None,
    start: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    *,
    remove_luck: bool = False,
    progress: Progress | None = None,
) -> Simulation:
    """Plays games alone: in Rust for a level, and through `Game` for any other player.

    With an executor, the games are split by number and the results are the same.
    """
    player, rules, seed = _as_player(player), as_rules(rules), DiceStream(seed).seed
    numbers, work = check_games("games", games, start), job(threads, progress)
    play = partial(_play_alone, player, rules, seed, flag("remove_luck", remove_luck))
    if executor is None and isinstance(player, Computer):
        totals, losses = play(work, numbers)
    else:
        totals, losses = _blank_results(len(numbers), remove_luck)
        largest = _piece_size([player], searched=remove_luck)
        pieces = play_in_pieces(
            partial(play, _share(threads)), numbers, largest, executor, progress
        )
        for piece, (piece_totals, piece_losses) in pieces:
            place = slice(piece.start - numbers.start, piece.stop - numbers.start)
            totals[place] = piece_totals
            if losses is not None:
                losses[place] = piece_losses
    if losses is not None:
        np.subtract(solve(rules, threads).expected(), losses, out=losses)
    return Simulation(totals, losses, seed, numbers.start)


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
    players, seed = [_as_player(player), _as_player(opponent)], DiceStream(seed).seed
    numbers, work = check_games("games", games, start, MAX_MATCH), job(threads, progress)
    play = partial(_play_match, players, as_rules(rules), seed)
    if executor is None and all(isinstance(player, Computer) for player in players):
        return MatchResult(*play(work, numbers), seed)
    largest = _piece_size(players, searched=computer(Level.CHAMPION) in players)
    pieces = play_in_pieces(partial(play, _share(threads)), numbers, largest, executor, progress)
    wins, draws, losses = sum((np.array(tally) for _, tally in pieces), np.zeros(3, int)).tolist()
    return MatchResult(wins, draws, losses, seed)


def resembles(played: Review) -> Level | None:
    """The level whose usual loss in a turn is nearest to this player's; None before any move."""
    if not played.decisions:
        return None
    rules = played.decisions[0].position.rules
    loss, usual = played.loss * len(rules.rows) / played.turns, _usual_losses(rules)
    return min(reversed(usual), key=lambda level: abs(usual[level] - loss))


@lru_cache(maxsize=16)
def _usual_losses(rules: Rules) -> dict[Level, float]:
    usual: dict[Level, float] = {}
    for level in (level for level in Level if level is not Level.CHAMPION):
        _, losses = _play_alone(computer(level), rules, 0, True, job(), range(_YARDSTICK_GAMES))
        assert losses is not None
        usual[level] = float(losses.mean())
    return usual


def _as_player(player: PlayerLike) -> Player:
    if isinstance(player, str):
        return computer(player)
    if isinstance(player, type) or not callable(getattr(player, "choose", None)):
        raise TypeError(f"a player is a level or an object with choose(), not {brief(player)}")
    return player


def _share(threads: int | None) -> Job:
    """How a piece runs. An executor has its own workers, so each takes one thread by default."""
    return job(1 if threads is None else threads)


def _piece_size(players: Sequence[Player], searched: bool) -> int:
    if not all(isinstance(player, Computer) for player in players):
        return _PYTHON_PIECE
    return _SEARCHED_PIECE if searched else _LEVEL_PIECE


def _blank_results(games: int, judged: bool) -> _Results:
    return np.empty(games, np.int32), np.zeros(games) if judged else None


def _play_alone(
    player: Player, rules: Rules, seed: int, judged: bool, work: Job, numbers: range
) -> _Results:
    totals, losses = _blank_results(len(numbers), judged)
    if isinstance(player, Computer):
        quiet = job(work[0])
        level = native_level(player.level, rules, quiet)
        judge = None if losses is None else (native_level(Level.EXPERT, rules, quiet), losses)
        _core.simulate(native_rules(rules), level, key_of(seed), numbers.start, totals, judge, work)
        return totals, losses
    for index, number in enumerate(numbers):
        game = _play_out([player], rules, seed, number)
        totals[index] = game.totals[0]
        if losses is not None:
            losses[index] = review(game)[0].loss
    return totals, losses


def _play_match(
    players: Sequence[Player], rules: Rules, seed: int, work: Job, numbers: range
) -> tuple[int, int, int]:
    levels = [player.level for player in players if isinstance(player, Computer)]
    if len(levels) < len(players):
        winners = [_play_out(players, rules, seed, number).winners for number in numbers]
        return winners.count((0,)), winners.count((0, 1)), winners.count((1,))
    quiet = job(work[0])
    natives = [
        native_champion(rules, quiet)
        if level is Level.CHAMPION
        else native_level(level, rules, quiet)
        for level in levels
    ]
    compiled = native_rules(rules)
    return _core.play_match(compiled, natives, key_of(seed), numbers.start, len(numbers), work)


def _play_out(players: Sequence[Player], rules: Rules, seed: int, number: int) -> Game:
    names = ["player", "opponent"][: len(players)]
    game = Game(names, rules, seed, number, first=number % len(players))
    while not game.over:
        if game.position.dice:
            game.play(players[game.position.player].choose(game.position))
        else:
            game.roll()
    return game
