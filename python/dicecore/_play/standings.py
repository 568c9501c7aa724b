"""Who is in a game, and who leads it."""

from collections.abc import Iterable, Mapping
from itertools import islice

from .._checks import check_int
from .._errors import DiceError
from .._text import short_repr

MAX_NAME = 64


def leaders(scores: Mapping[int, int]) -> tuple[int, ...]:
    """The players who have the highest score."""
    best = max(scores.values(), default=0)
    return tuple(player for player, score in scores.items() if score == best)


def check_seats(name: str, seats: Iterable[int], players: int) -> tuple[int, ...]:
    """Distinct indexes of players, sorted."""
    checked = sorted(check_int(name, seat, 0, players - 1) for seat in islice(seats, players + 1))
    if len(set(checked)) < len(checked):
        raise impossible(name, f"{name} names a player twice")
    return tuple(checked)


def impossible(parameter: str, reason: str) -> DiceError:
    """The error for a position whose fields contradict each other."""
    return DiceError(reason, code="invalid_position", parameter=parameter)


def check_agreement(**agrees: bool) -> None:
    """Refuses any argument of a game that does not agree with the position to start from."""
    for parameter, is_consistent in agrees.items():
        if not is_consistent:
            message = f"{parameter} contradicts the position to start from"
            raise DiceError(message, code="conflicting_arguments", parameter=parameter)


def check_players(players: Iterable[str], most: int) -> tuple[str, ...]:
    """The names of 1 to `most` players."""
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise TypeError(f"players must be a list of names, not {short_repr(players)}")
    names = tuple(islice(players, most + 1))
    if not 1 <= len(names) <= most:
        raise DiceError(
            f"a game has 1 to {most} players, not {'more' if names else 'none'}",
            code="player_count",
            parameter="players",
        )
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"a player's name is text, not {short_repr(name)}")
        if not name.strip() or len(name) > MAX_NAME:
            raise DiceError(
                f"a player's name has 1 to {MAX_NAME} characters, not {short_repr(name)}",
                code="bad_name",
                parameter="players",
            )
    return names
