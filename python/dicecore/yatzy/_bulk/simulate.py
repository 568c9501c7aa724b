"""Many games of one player alone."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import NotRequired, TypeAlias, TypedDict, TypeGuard

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job, Progress, check_bool, job
from ..._dice.stream import DiceStream, check_games, key_of
from ..._display.json_data import fields_dict
from ..._public import public
from ..._stats.statistics import mean_interval, sample_sd
from .._cards.actions import hold_count
from .._cards.arrays import evaluate
from .._cards.card import Card
from .._engine.compiling import native_rules
from .._engine.tables import Table, advice_table, build_before, is_large
from .._players.levels import Level
from .._players.player import (
    Player,
    PlayerLike,
    as_player,
    is_native,
    native_level,
    start_for,
    tables_for,
)
from .._players.solver import Solver, solve
from .._players.target import Chase
from .._rules import RulesLike
from .lockstep import Lockstep
from .pieces import SEARCHED_GAMES, piece_job, piece_size, play_in_pieces
from .policies import with_kept_policies

# Each game's total and, if luck is to be removed, its total without the luck.
_Results: TypeAlias = tuple[NDArray[np.int32], NDArray[np.float64] | None]


class MeanDict(TypedDict):
    """A sample's mean and its 95% interval as plain JSON data. One game gives no interval."""

    mean: float
    interval: list[float] | None


class SimulationDict(MeanDict):
    """A summary of a `Simulation` as plain JSON data. The seed is hexadecimal text."""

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
        adjusted: With `remove_luck`, each total minus its luck. These have the same expectation as
            `totals`, with far less noise.
        seed: The seed that was given, or else the one that was drawn.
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
        totals = self.totals
        summary = {"games": len(totals), "min": int(totals.min()), "max": int(totals.max())}
        data = fields_dict(
            self, SimulationDict, seed=hex(self.seed), **summary, **_mean_dict(totals)
        )
        if self.adjusted is not None:
            data["luck_removed"] = _mean_dict(self.adjusted)
        return data


def _mean_dict(values: NDArray[np.int32] | NDArray[np.float64]) -> MeanDict:
    interval = list(mean_interval(values)) if len(values) > 1 else None
    return {"mean": float(values.mean()), "interval": interval}


def simulate(
    player: PlayerLike = Level.EXPERT,
    games: int = 100_000,
    rules: RulesLike | None = None,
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

    A level, a `Solver` or a `Chase` is played in Rust, and a `BatchPlayer` is asked for thousands
    of moves at once. Any other player is asked for one move at a time, which is hundreds of times
    slower. The result takes 4 bytes a game, or 12 with `remove_luck`.

    >>> simulate("expert", games=3, rules="yacht", seed=1).totals.tolist()
    [246, 174, 181]

    Args:
        player: A level's name, a `Player`, a `BatchPlayer`, or a function from position to move.
        games: How many, up to 10^9.
        rules: By default those of `card` or of a `Solver`, or else the standard ones.
        seed: Fixes the dice. By default one is drawn, and the result has it.
        start: The first game's number.
        threads: By default every core, or one for each piece on an executor.
        executor: Plays the games in pieces, with the same results. A player of your own must then
            pickle, and must not depend on the games that it played before.
        card: Every game starts from it, and its points count in the totals.
        remove_luck: Also measures each move against best play. A game then takes longer, but far
            fewer are needed to find the mean.

    Raises:
        DiceError: An argument is out of range or contradicts another, or a batch player's actions
            have the wrong shape or type.
        IllegalMoveError: Your player made an illegal move. It has the `game` and the `position`.
        OverBudgetError: The tables do not fit in `dicecore.memory_budget()`.
        concurrent.futures.CancelledError: The executor cancelled the games, as on a shutdown.
    """
    player, seed = as_player(player), DiceStream(seed).seed
    card, remove_luck = start_for([player], rules, card), check_bool("remove_luck", remove_luck)
    numbers, work = check_games("games", games, start), job(threads, progress)
    play = partial(_play_alone, player, card, seed, remove_luck)
    is_native_chase = _is_native_chase(player, card, remove_luck)
    if executor is None:
        work = _build_tables(player, card, remove_luck, work)
        if is_native(player) or is_native_chase:
            return Simulation(*play(work, numbers), seed, numbers.start)
    totals, adjusted = _blank_results(len(numbers), remove_luck)
    play_piece = partial(play, piece_job(threads, executor))
    largest = SEARCHED_GAMES if is_native_chase else piece_size([player], searched=remove_luck)
    for piece, results in play_in_pieces(play_piece, numbers, largest, executor, work.progress):
        part = slice(piece.start - numbers.start, piece.stop - numbers.start)
        totals[part] = results[0]
        if adjusted is not None:
            adjusted[part] = results[1]
    return Simulation(totals, adjusted, seed, numbers.start)


def reference_solver(player: Player, card: Card, work: Job) -> Solver:
    """The solver that a player's moves are measured against. A solver is its own reference."""
    if isinstance(player, Solver):
        return player
    return solve(card=card, exact=False, threads=work.threads)


def reference_tables(player: Player, card: Card) -> list[Table]:
    """The tables that `reference_solver` needs."""
    return [] if isinstance(player, Solver) else [advice_table(card.rules, card._state)]


def _is_native_chase(player: Player, card: Card, remove_luck: bool) -> TypeGuard[Chase]:
    """Whether Rust can play a target's games. It breaks all their ties by one exact table."""
    return type(player) is Chase and not remove_luck and not is_large(card.rules, card._state)


def _build_tables(player: Player, card: Card, remove_luck: bool, work: Job) -> Job:
    tables = (reference_tables(player, card) if remove_luck else []) + tables_for([player], card)
    return build_before(tables, work, f"a simulation of {card.rules.name}")


def _blank_results(games: int, remove_luck: bool) -> _Results:
    return np.empty(games, np.int32), np.zeros(games) if remove_luck else None


def _play_alone(
    player: Player, card: Card, seed: int, remove_luck: bool, work: Job, numbers: range
) -> _Results:
    # An executor's worker has not built them yet.
    work = _build_tables(player, card, remove_luck, work)
    totals, losses = _blank_results(len(numbers), remove_luck)
    reference = reference_solver(player, card, work) if remove_luck else None
    setup = (native_rules(card.rules), key_of(seed), card._state)
    if is_native(player):
        native = with_kept_policies(native_level(player, card), card.rules, len(numbers))
        luck_removal = None if reference is None or losses is None else (reference._expert, losses)
        _core.simulate(setup, native, numbers.start, totals, luck_removal, work)
    elif _is_native_chase(player, card, remove_luck):
        table, expert = player._table_for(card._state), solve(card=card, threads=work.threads)
        _core.simulate_target(setup, table, expert._expert, numbers.start, totals, work)
    else:
        games = Lockstep.dealt(card, seed, numbers)
        for seat, indices, actions in games.play_out([player], work):
            if reference and losses is not None:
                records = games.native.records(indices, seat)
                losses[indices] += _losses(reference, records, actions, work)
        totals[:] = games.totals(0)
    if reference and losses is not None:
        # A total is what was expected, plus luck, minus losses. So this leaves out the luck.
        np.subtract(reference.expected(card), losses, out=losses)
    return totals, losses


def _losses(
    reference: Solver, records: NDArray[np.uint16], actions: NDArray[np.int64], work: Job
) -> NDArray[np.float64]:
    """The expected points that each action gives up."""
    losses = evaluate(reference._expert, reference.rules, records, work)._loss_of(actions)
    if not reference.exact:
        # An estimate differs a little from what a search of the next turn finds. Counting that
        # difference once a turn, at the write, keeps the mean unbiased.
        writes = actions >= hold_count(reference.rules)
        residuals = np.empty(np.count_nonzero(writes))
        reference._solution.residuals(records[writes], residuals, work)
        losses[writes] -= residuals
    return losses
