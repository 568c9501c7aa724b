"""Many games of one player alone."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import NotRequired, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job, Progress, check_bool, job
from ..._dice.stream import DiceStream, check_games, key_of
from ..._public import public
from ..._stats.statistics import mean_interval, sample_sd
from .._analysis.review import review
from .._cards.card import Card
from .._engine.compiling import native_rules
from .._engine.solutions import solution, solve_first
from .._players.levels import Computer, Level, solved_rules
from .._players.player import Player, PlayerLike, as_player, is_batch_player
from .._players.solver import start_card
from .._rules import RulesLike
from .lockstep import Lockstep, level_from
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


@public
@dataclass(frozen=True, eq=False)
class Simulation:
    """Games played alone, as `simulate` gives them.

    Attributes:
        totals: `totals[i]` is the final total in `Game(seed=seed, game=start + i)`, played from
            the card if there was one.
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
        mean = _mean_dict(self.totals)
        data: SimulationDict = {
            "games": len(self.totals),
            "seed": hex(self.seed),
            "start": self.start,
            "sd": self.sd,
            "min": int(self.totals.min()),
            "max": int(self.totals.max()),
            "mean": mean["mean"],
            "interval": mean["interval"],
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
    card: Card | None = None,
    remove_luck: bool = False,
    progress: Progress | None = None,
) -> Simulation:
    """Plays many games of one player alone.

    A level is played in Rust, and a `BatchPlayer` is asked for thousands of moves at once. Any
    other player goes through `Game`, hundreds of times more slowly. Only a level or `remove_luck`
    needs the game solved. The result takes 4 bytes for each game, or 12 with `remove_luck`.

    >>> simulate("expert", games=3, rules="yacht", seed=1).totals.tolist()
    [246, 174, 181]

    Args:
        player: A level's name, a `Player`, a `BatchPlayer`, or a function from position to move.
        games: How many, up to 10^9.
        rules: A `Rules` value or a preset's name. A `card` brings its own.
        seed: Fixes the dice. Without one it is drawn, and the result tells it.
        start: The first game's number.
        threads: How many to use: by default every core, or one for each piece on an executor.
        executor: Plays the games in pieces, with the same results. A player of your own must then
            pickle, and must not depend on the games that it played before.
        card: Every game starts from it, and its points count in the totals.
        remove_luck: Also judge every move against best play, which gives the mean from far fewer
            games, though each takes longer.
        progress: Told the share done, now and then. Its exception stops the games.

    Returns:
        Every game's total, with their mean and its interval.

    Raises:
        DiceError: If a level or the rules are unknown, a number is out of range, the card is
            under other rules, or a batch's actions have the wrong shape or type.
        IllegalMoveError: If a player of your own makes an illegal move. It has the `game` and the
            `position`.
        TypeError: If a player or the executor is not one.
        concurrent.futures.CancelledError: If the executor cancels the games, as on a shutdown.
    """
    player, card, seed = as_player(player), start_card(rules, card), DiceStream(seed).seed
    numbers, work = check_games("games", games, start), job(threads, progress)
    play = partial(_play_alone, player, card, seed, check_bool("remove_luck", remove_luck))
    if executor is None and isinstance(player, Computer):
        totals, losses = play(work, numbers)
    else:
        totals, losses = _blank_results(len(numbers), remove_luck)
        largest = piece_size([player], searched=remove_luck)
        pieces = play_in_pieces(
            partial(play, piece_job(threads, executor)), numbers, largest, executor, progress
        )
        for piece, (piece_totals, piece_losses) in pieces:
            place = slice(piece.start - numbers.start, piece.stop - numbers.start)
            totals[place] = piece_totals
            if losses is not None:
                losses[place] = piece_losses
    if losses is not None:
        to_come = solution(card.rules, job(threads), card._state).to_come(card._state)
        np.subtract(card.total + to_come, losses, out=losses)
    return Simulation(totals, losses, seed, numbers.start)


def _blank_results(games: int, judged: bool) -> _Results:
    return np.empty(games, np.int32), np.zeros(games) if judged else None


def _play_alone(
    player: Player, card: Card, seed: int, judged: bool, work: Job, numbers: range
) -> _Results:
    results = totals, losses = _blank_results(len(numbers), judged)
    players = [player]
    if isinstance(player, Computer):
        _play_level(player.level, card, seed, numbers, results, work)
    elif is_batch_player(player):
        games = Lockstep.dealt(card, seed, numbers)
        for seat, places, actions in games.play_out(players, work):
            if losses is not None:
                evaluation = games.evaluate(games.native.records(places, seat), work)
                losses[places] += evaluation._loss_of(actions)
        totals[:] = games.totals(0)
    else:
        for index, number in enumerate(numbers):
            game = play_out(players, card, seed, number)
            totals[index] = game.totals[0]
            if losses is not None:
                losses[index] = review(game, threads=work.threads)[0].loss
    return results


def _play_level(
    level: Level, card: Card, seed: int, numbers: range, results: _Results, work: Job
) -> None:
    rules, state, (totals, losses) = card.rules, card._state, results
    solved = solved_rules(level, rules) if losses is None else rules
    solving, work = solve_first(solved, work, state)
    judge = None if losses is None else (level_from(Level.EXPERT, card, solving), losses)
    native = level_from(level, card, job(work.threads) if judge else solving)
    games = (native_rules(rules), key_of(seed), state)
    _core.simulate(games, native, numbers.start, totals, judge, work)
