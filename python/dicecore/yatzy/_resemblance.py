"""Which level a reviewed game looks like."""

from functools import lru_cache

from .._checks import check_type
from ._levels import Level
from ._review import Review
from ._rules import Rules
from ._simulate import simulate
from ._solver import solve

# Enough to know each level's usual loss to about half a point.
_GAMES = 4000


def resembles(played: Review) -> Level | None:
    """The level whose usual loss in a turn is nearest to this player's; None before any move."""
    if not check_type(played, Review).decisions:
        return None
    rules = played.decisions[0].position.rules
    loss = played.loss * len(rules.rows) / played.turns
    strongest_first = [level for level in reversed(Level) if level is not Level.CHAMPION]
    return min(strongest_first, key=lambda level: abs(_usual_loss(level, rules) - loss))


@lru_cache(maxsize=64)
def _usual_loss(level: Level, rules: Rules) -> float:
    mean = simulate(level, _GAMES, rules, seed=0, remove_luck=True).adjusted_mean
    assert mean is not None
    return solve(rules).expected() - mean
