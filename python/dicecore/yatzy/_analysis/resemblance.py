"""Which level a reviewed game looks like."""

from functools import lru_cache

from ..._checks import check_type
from .._bulk.simulate import simulate
from .._cards.card import Card
from .._players.levels import Level
from .._players.solver import solve
from .review import Review

# Enough to know each level's usual loss to about half a point.
_GAMES = 4000


def resembles(played: Review) -> Level | None:
    """The level whose usual loss in a turn is nearest to this player's.

    It simulates each level from the card of the player's first move. `judge` gives a fairer level.

    Args:
        played: One player's review.

    Returns:
        A level below Champion; None before any move.
    """
    if not check_type(played, Review).decisions:
        return None
    card = played.decisions[0].position.card
    loss = played.loss * len(card.open_rows) / played.turns
    strongest_first = [level for level in reversed(Level) if level is not Level.CHAMPION]
    return min(strongest_first, key=lambda level: abs(_usual_loss(level, card) - loss))


@lru_cache(maxsize=64)
def _usual_loss(level: Level, card: Card) -> float:
    mean = simulate(level, _GAMES, seed=0, remove_luck=True, card=card).adjusted_mean
    assert mean is not None
    return solve(card=card).expected() - mean
