"""Who is in a game, and who leads it."""

from collections.abc import Iterable, Mapping
from itertools import islice

from .._checks import check_int
from .._errors import DiceError


def leaders(scores: Mapping[int, int]) -> tuple[int, ...]:
    """The players who have the highest score."""
    best = max(scores.values(), default=0)
    return tuple(player for player, score in scores.items() if score == best)


def check_seats(name: str, seats: Iterable[int], players: int) -> tuple[int, ...]:
    """Some of the players' indexes, each at most once, in order."""
    checked = sorted(check_int(name, seat, 0, players - 1) for seat in islice(seats, players + 1))
    if len(set(checked)) < len(checked):
        raise impossible(name, f"{name} names a player twice")
    return tuple(checked)


def impossible(parameter: str, reason: str) -> DiceError:
    """The refusal of a position whose fields contradict each other."""
    return DiceError(reason, code="invalid_position", parameter=parameter)
