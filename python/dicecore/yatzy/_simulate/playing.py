"""What simulations and matches share: their players, and the pieces that suit them."""

from collections.abc import Sequence

from ..._checks import Job, job
from .._card import Card
from .._game import Game
from .._levels import Computer
from .._players import Player
from .._position import turn_of
from .._rules import Rules

# The games in a piece, so that one takes a core well under a second.
_LEVEL_PIECE = 2**18
_SEARCHED_PIECE = 2**12
_PYTHON_PIECE = 2**5


def piece_job(threads: int | None) -> Job:
    """How a piece runs. An executor has its own workers, so each takes one thread by default."""
    return job(1 if threads is None else threads)


def piece_size(players: Sequence[Player], searched: bool) -> int:
    """The most games in a piece. `searched` games have each of their turns searched anew."""
    if not all(isinstance(player, Computer) for player in players):
        return _PYTHON_PIECE
    return _SEARCHED_PIECE if searched else _LEVEL_PIECE


def play_out(
    players: Sequence[Player], rules: Rules, seed: int, number: int, *, card: Card | None = None
) -> Game:
    """One numbered game, played to its end."""
    names = ["player", "opponent"][: len(players)]
    first = number % len(players)
    start = None if card is None else turn_of((card,) * len(players), first)
    game = Game(names, rules, seed, number, first, start=start)
    while not game.over:
        if game.position.dice:
            game.play(players[game.position.player].choose(game.position))
        else:
            game.roll()
    return game
