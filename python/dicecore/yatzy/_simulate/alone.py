"""Many games of one player alone."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import NotRequired, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job, Progress, check_bool, job
from ..._statistics import mean_interval, sample_sd
from ..._stream import DiceStream, check_games, key_of
from .._engine.compiling import native_rules
from .._engine.solutions import EMPTY, solve_first
from .._levels import Computer, Level, native_level, solved_rules
from .._players import Player, PlayerLike, as_player
from .._review import review
from .._rules import Rules, RulesLike, as_rules
from .._solver import solve
from .pieces import play_in_pieces
from .playing import piece_job, piece_size, play_out

# Each game's total, and its loss if that was asked for.
_Results: TypeAlias = tuple[NDArray[np.int32], NDArray[np.float64] | None]


class MeanDict(TypedDict):
    """A sample's mean and its 95% interval as plain JSON data. One game gives no interval."""

    mean: float
    interval: list[float] | None


class SimulationDict(MeanDict):
    """A `Simulation` in brief, as plain JSON data. The seed is hexadecimal text."""

    games: int
    seed: str
    start: int
    sd: float
    min: int
    max: int
    luck_removed: NotRequired[MeanDict]


@dataclass(frozen=True, eq=False)
class Simulation:
    """Games played alone, as `simulate` gives them.

    Attributes:
        totals: `totals[i]` is the final total in `Game(seed=seed, game=start + i)`.
        adjusted: With `remove_luck`, each total less its luck: the same mean, with far less noise.
        seed: The seed, given or drawn.
        start: The first game's number.
    """

    totals: NDArray[np.int32]
    adjusted: NDArray[np.float64] | None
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
        """The 95% interval for the mean: Student's, widened a little for the totals' skew."""
        return mean_interval(self.totals)

    @property
    def adjusted_mean(self) -> float | None:
        """With `remove_luck`, the mean with the luck taken out."""
        return None if self.adjusted is None else float(self.adjusted.mean())

    @property
    def adjusted_interval(self) -> tuple[float, float] | None:
        """With `remove_luck`, the 95% interval for `adjusted_mean`."""
        return None if self.adjusted is None else mean_interval(self.adjusted)

    def to_dict(self) -> SimulationDict:
        """The main figures, without each game's total, as plain JSON data."""
        data: SimulationDict = {
            "games": len(self.totals),
            "seed": hex(self.seed),
            "start": self.start,
            "sd": self.sd,
            "min": int(self.totals.min()),
            "max": int(self.totals.max()),
            **_mean_dict(self.totals),
        }
        if self.adjusted is not None:
            data["luck_removed"] = _mean_dict(self.adjusted)
        return data


def _mean_dict(values: NDArray[np.int32] | NDArray[np.float64]) -> MeanDict:
    interval = list(mean_interval(values)) if len(values) > 1 else None
    return {"mean": float(values.mean()), "interval": interval}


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
    """Plays many games of one player alone.

    A level is played in Rust, and any other player through `Game`, thousands of times more slowly.
    The result takes 4 bytes for each game, or 12 with `remove_luck`.

    >>> simulate("expert", games=3, rules="yacht", seed=1).totals.tolist()
    [246, 174, 181]

    Args:
        player: A level's name, or any `Player`.
        games: How many, up to 10^9.
        rules: A `Rules` value or a preset's name.
        seed: Fixes the dice. Without one it is drawn, and the result tells it.
        start: The first game's number.
        threads: How many to use: by default every core, or one for each piece on an executor.
        executor: Plays the games in pieces, with the same results. A player of your own must then
            pickle, and must not depend on the games that it played before.
        remove_luck: Also judge every move against best play, which gives the mean from far fewer
            games, though each takes longer.
        progress: Told the share done, now and then. Its exception stops the games.

    Returns:
        Every game's total, with their mean and its interval.

    Raises:
        DiceError: If a level or the rules are unknown, or a number is out of range.
        IllegalMoveError: If a player of your own makes an illegal move.
        TypeError: If a player or the executor is not one.
        concurrent.futures.CancelledError: If the executor cancels the games, as on a shutdown.
    """
    player, rules, seed = as_player(player), as_rules(rules), DiceStream(seed).seed
    numbers, work = check_games("games", games, start), job(threads, progress)
    play = partial(_play_alone, player, rules, seed, check_bool("remove_luck", remove_luck))
    if executor is None and isinstance(player, Computer):
        totals, losses = play(work, numbers)
    else:
        totals, losses = _blank_results(len(numbers), remove_luck)
        largest = piece_size([player], searched=remove_luck)
        pieces = play_in_pieces(
            partial(play, piece_job(threads)), numbers, largest, executor, progress
        )
        for piece, (piece_totals, piece_losses) in pieces:
            place = slice(piece.start - numbers.start, piece.stop - numbers.start)
            totals[place] = piece_totals
            if losses is not None:
                losses[place] = piece_losses
    if losses is not None:
        np.subtract(solve(rules, threads).expected(), losses, out=losses)
    return Simulation(totals, losses, seed, numbers.start)


def _blank_results(games: int, judged: bool) -> _Results:
    return np.empty(games, np.int32), np.zeros(games) if judged else None


def _play_alone(
    player: Player, rules: Rules, seed: int, judged: bool, work: Job, numbers: range
) -> _Results:
    totals, losses = _blank_results(len(numbers), judged)
    if isinstance(player, Computer):
        solving, work = solve_first(rules if judged else solved_rules(player.level, rules), work)
        judge = None if losses is None else (native_level(Level.EXPERT, rules, solving), losses)
        level = native_level(player.level, rules, job(work.threads) if judged else solving)
        games = (native_rules(rules), key_of(seed), EMPTY)
        _core.simulate(games, level, numbers.start, totals, judge, work)
        return totals, losses
    for index, number in enumerate(numbers):
        game = play_out([player], rules, seed, number)
        totals[index] = game.totals[0]
        if losses is not None:
            losses[index] = review(game)[0].loss
    return totals, losses
