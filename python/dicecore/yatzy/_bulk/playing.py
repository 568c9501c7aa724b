"""What simulations and matches share: their players, and the pieces that suit them."""

from collections.abc import Sequence
from concurrent.futures import Executor

from ..._checks import Job, job
from .._cards.card import Card
from .._cards.position import turn_of
from .._game import Game
from .._players.levels import Computer
from .._players.player import Player, is_batch_player
from .lockstep import NAMES, play_in

# The games in a piece, so that one takes a core well under a second.
_LEVEL_PIECE = 2**18
_SEARCHED_PIECE = 2**12
_BATCH_PIECE = 2**12
_PYTHON_PIECE = 2**5


def piece_job(threads: int | None, executor: Executor | None) -> Job:
    """How a piece runs. An executor has its own workers, so each takes one thread by default."""
    return job(1 if threads is None and executor is not None else threads)


def piece_size(players: Sequence[Player], searched: bool) -> int:
    """The most games in a piece. `searched` games have each of their turns searched anew."""
    if any(map(is_batch_player, players)):
        return _BATCH_PIECE
    if not all(isinstance(player, Computer) for player in players):
        return _PYTHON_PIECE
    return _SEARCHED_PIECE if searched else _LEVEL_PIECE


def play_out(players: Sequence[Player], card: Card, seed: int, number: int) -> Game:
    """One numbered game, played to its end. Everybody starts with the card."""
    start = turn_of((card,) * len(players), number % len(players))
    game = Game(NAMES[: len(players)], card.rules, seed, number, start=start)
    while not game.over:
        if game.position.dice:
            play_in(game, number, players[game.position.player].choose(game.position))
        else:
            game.roll()
    return game
