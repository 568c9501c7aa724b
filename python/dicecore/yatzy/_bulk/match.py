"""Many games of two players against each other."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from ... import _core
from ..._checks import Job, Progress, check_bool, job
from ..._dice.stream import DiceStream, check_games, key_of
from .._cards.card import Card
from .._engine.compiling import native_rules
from .._players.champion import native_champion
from .._players.levels import Computer, Level, is_ready, native_player
from .._players.player import Player, PlayerLike, as_player, is_batch_player
from .._players.solver import start_card
from .._players.target import refuse_saved_rolls
from .._rules import RulesLike
from .lockstep import Lockstep
from .luck import first_players_luck, luck_of_last_rolls
from .match_result import MatchResult, match_result
from .pieces import play_in_pieces
from .playing import piece_job, piece_size, play_out
from .tally import BySeat, Tally, combined, tally_games

MAX_MATCH = 10**12


class _Match(NamedTuple):
    """What all the games of a match have in common."""

    players: Sequence[Player]
    card: Card
    seed: int
    remove_luck: bool

    @property
    def levels(self) -> list[Level]:
        return [player.level for player in self.players if isinstance(player, Computer)]

    @property
    def is_native(self) -> bool:
        return len(self.levels) == len(self.players)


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
    card: Card | None = None,
    remove_luck: bool = False,
    progress: Progress | None = None,
) -> MatchResult:
    """Plays two players against each other. Game `n` is `Game(seed=seed, game=n, first=n % 2)`.

    Levels are played in Rust, and a `BatchPlayer` is asked for thousands of moves at once. Any
    other player is asked for one at a time, hundreds of times more slowly. Memory does not grow
    with the games.

    >>> match("expert", "easy", games=1000, rules="yacht", seed=1)
    MatchResult(wins=616, draws=5, losses=379)

    Args:
        player: A level's name, a `Player`, a `BatchPlayer`, or a function from position to move.
        opponent: The same.
        games: How many, up to 10^12.
        rules: A `Rules` value or a preset's name.
        seed: Fixes the dice. Without one it is drawn, and the result tells it.
        start: The first game's number.
        threads: How many to use: by default every core, or one for each piece on an executor.
        executor: Plays the games in pieces, with the same results. A player of your own must then
            pickle, and must not depend on the games that it played before.
        card: The card that both start with. It brings its own rules.
        remove_luck: Also take out what each roll did to the chance of winning, which gives the
            share from far fewer games. It needs Champion's tables, and each game takes longer.
        progress: Told the share done, now and then, also while slow tables are built. Its
            exception stops the games.

    Returns:
        The wins, draws and losses of `player`, in all and by seat.

    Raises:
        DiceError: If a level or the rules are unknown, or a number is out of range.
        IllegalMoveError: If a player of your own makes an illegal move.
        InvalidRulesError: If Champion or `remove_luck` meets rules with saved rolls.
        OverBudgetError: If a table is past `dicecore.memory_budget()`.
        TypeError: If a player or the executor is not one.
        concurrent.futures.CancelledError: If the executor cancels the games, as on a shutdown.
    """
    players, seed = [as_player(player), as_player(opponent)], DiceStream(seed).seed
    numbers, work = check_games("games", games, start, MAX_MATCH), job(threads, progress)
    setup = _Match(players, start_card(rules, card), seed, check_bool("remove_luck", remove_luck))
    if remove_luck:
        refuse_saved_rolls("remove_luck", setup.card.rules)
    if executor is None:
        work = _build_slow_tables(setup, work)
        if setup.is_native:
            return match_result(_play_match(setup, work, numbers), seed, remove_luck)
    play = partial(_play_match, setup, piece_job(threads, executor))
    largest = piece_size(players, searched=remove_luck or Level.CHAMPION in setup.levels)
    starting = second = Tally()
    for _, piece in play_in_pieces(play, numbers, largest, executor, work.progress):
        starting, second = combined([starting, piece[0]]), combined([second, piece[1]])
    return match_result((starting, second), seed, remove_luck)


def _build_slow_tables(setup: _Match, work: Job) -> Job:
    """Gives each slow table an equal part of the progress, and returns the job for the games."""
    levels = {*setup.levels, *[Level.CHAMPION] * setup.remove_luck}
    # Champion goes first: it is the likeliest to be refused, and it solves for Expert too.
    slow = [
        level for level in reversed(Level) if level in levels and not is_ready(level, setup.card)
    ]
    stages = len(slow) + 1
    for number, level in enumerate(slow):
        native_player(level, setup.card, work.stage(number, stages))
    return work.stage(len(slow), stages)


def _play_match(setup: _Match, work: Job, numbers: range) -> BySeat:
    card, quiet = setup.card, job(work.threads)
    referee = native_champion(card.rules, quiet, card._state) if setup.remove_luck else None
    if setup.is_native:
        natives = [native_player(level, card, quiet) for level in setup.levels]
        games = (native_rules(card.rules), key_of(setup.seed), card._state)
        tallies = _core.play_match(games, natives, referee, numbers.start, len(numbers), work)
        return Tally(*tallies[0]), Tally(*tallies[1])
    if any(map(is_batch_player, setup.players)):
        return _play_batches(setup, referee, quiet, numbers)
    played = [play_out(setup.players, card, setup.seed, number) for number in numbers]
    luck = [first_players_luck(game, referee, quiet) for game in played] if referee else None
    return tally_games(numbers, [game.totals for game in played], luck)


def _play_batches(
    setup: _Match, referee: _core.Champion | None, work: Job, numbers: range
) -> BySeat:
    games, luck = Lockstep.dealt(setup.card, setup.seed, numbers, 2), np.zeros(len(numbers))
    for seat, places, _ in games.play_out(setup.players, work):
        if referee:
            luck[places] += (-1) ** seat * luck_of_last_rolls(games, seat, places, referee, work)
    totals = np.column_stack([games.totals(0), games.totals(1)])
    return tally_games(numbers, totals.tolist(), luck.tolist() if referee else None)
