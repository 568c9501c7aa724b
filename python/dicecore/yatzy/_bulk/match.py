"""Many games of two players against each other."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job, Progress, check_bool, job
from ..._dice.stream import DiceStream, check_games, key_of
from .._cards.card import Card
from .._engine.compiling import native_rules
from .._engine.tables import build_before, is_large
from .._players.champion import native_champion
from .._players.levels import Level, level_tables
from .._players.player import (
    Player,
    PlayerLike,
    as_player,
    is_champion,
    is_native,
    native_rival,
    start_for,
    tables_for,
)
from .._rules import RulesLike
from .lockstep import Indices, Lockstep
from .match_result import BySeat, MatchResult, Tally, combined, match_result
from .pieces import piece_job, piece_size, play_in_pieces
from .policies import with_kept_policies

MAX_MATCH = 10**12

# Under large rules Champion builds tables in every game, which takes up to a tenth of a second.
_GAMES_WITH_OWN_TABLES = 16


class _Match(NamedTuple):
    """What all the games of a match have in common."""

    players: Sequence[Player]
    card: Card
    seed: int
    remove_luck: bool


def match(
    player: PlayerLike,
    opponent: PlayerLike,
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
) -> MatchResult:
    """Plays two players against each other. Game `n` is `Game(seed=seed, game=n, first=n % 2)`.

    The arguments are those of `simulate`, and players of each kind run as fast as they do there.
    Memory does not grow with the number of games.

    >>> match("expert", "easy", games=1000, rules="yacht", seed=1)
    MatchResult(wins=616, draws=5, losses=379)

    Args:
        games: How many, up to 10^12.
        card: The card that both players start with.
        remove_luck: Also subtracts what each roll did to the chance of winning, using Champion's
            tables. A game then takes longer, but far fewer are needed to find the share.

    Returns:
        The wins, draws and losses of `player`, in all and by seat.

    Raises:
        DiceError: An argument is out of range or contradicts another.
        IllegalMoveError: Your player made an illegal move. It has the `game` and the `position`.
        OverBudgetError: The tables do not fit in `dicecore.memory_budget()`.
        concurrent.futures.CancelledError: The executor cancelled the games, as on a shutdown.
    """
    players, seed = [as_player(player), as_player(opponent)], DiceStream(seed).seed
    card, remove_luck = start_for(players, rules, card), check_bool("remove_luck", remove_luck)
    numbers, work = check_games("games", games, start, MAX_MATCH), job(threads, progress)
    setup = _Match(players, card, seed, remove_luck)
    if executor is None:
        work = _build_tables(setup, work)
        if all(map(is_native, players)):
            return match_result(_play_match(setup, work, numbers), seed, remove_luck)
    play = partial(_play_match, setup, piece_job(threads, executor))
    has_champion = any(map(is_champion, players))
    largest = piece_size(players, searched=remove_luck or has_champion)
    if has_champion and is_large(card.rules):
        largest = _GAMES_WITH_OWN_TABLES
    starting = second = Tally()
    for _, piece in play_in_pieces(play, numbers, largest, executor, work.progress):
        starting, second = combined([starting, piece[0]]), combined([second, piece[1]])
    return match_result((starting, second), seed, remove_luck)


def _build_tables(setup: _Match, work: Job) -> Job:
    for_luck = level_tables(Level.CHAMPION, setup.card) if setup.remove_luck else []
    tables = for_luck + tables_for(setup.players, setup.card)
    return build_before(tables, work, f"a match of {setup.card.rules.name}")


def _play_match(setup: _Match, work: Job, numbers: range) -> BySeat:
    # An executor's worker has not built them yet.
    work, card = _build_tables(setup, work), setup.card
    luck_table = native_champion(card, work) if setup.remove_luck else None
    natives = [native_rival(player, card, work) for player in setup.players if is_native(player)]
    if len(natives) < len(setup.players):
        return _play_in_lockstep(setup, luck_table, work, numbers)
    # Measuring luck takes a search in every turn, so kept policies would go unused.
    seats = [
        with_kept_policies(native, card.rules, len(numbers))
        if isinstance(native, _core.Level) and not luck_table
        else native
        for native in natives
    ]
    games = (native_rules(card.rules), key_of(setup.seed), card._state)
    tallies = _core.play_match(games, seats, luck_table, numbers.start, len(numbers), work)
    return Tally(*tallies[0]), Tally(*tallies[1])


def _play_in_lockstep(
    setup: _Match, luck_table: _core.Champion | None, work: Job, numbers: range
) -> BySeat:
    games, luck = Lockstep.dealt(setup.card, setup.seed, numbers, 2), np.zeros(len(numbers))
    for seat, indices, _ in games.play_out(setup.players, work):
        if luck_table:
            luck[indices] += (-1) ** seat * _luck_of_rolls(games, seat, indices, luck_table, work)
    totals = np.column_stack([games.totals(0), games.totals(1)])

    def started_by(seat: int) -> Tally:
        part = slice((seat - numbers.start) % 2, None, 2)
        lucks = luck[part].tolist() if luck_table else None
        return Tally(*_core.tally_games(totals[part].tolist(), lucks))

    return started_by(0), started_by(1)


def _luck_of_rolls(
    games: Lockstep, seat: int, indices: Indices, luck_table: _core.Champion, work: Job
) -> NDArray[np.float64]:
    """What the roll that a player has just made in each game added to their chance of winning."""
    native, luck = games.native, np.empty(len(indices))
    ours, theirs = native.records(indices, seat), native.records(indices, 1 - seat)
    leads = (games.totals(seat, indices) - games.totals(1 - seat, indices)).astype(np.int32)
    luck_table.luck(ours, native.held(indices), theirs, leads, luck, work)
    return luck
