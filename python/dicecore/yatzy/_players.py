"""What a player is."""

from typing import Protocol, TypeAlias

from .._text import short_repr
from ._levels import computer
from ._moves import Move
from ._position import Position


class Player(Protocol):
    """Anything that can choose a move."""

    def choose(self, position: Position, /) -> Move:
        """Decides one move.

        Args:
            position: The player's own turn, with the dice rolled.

        Returns:
            One of `position.moves`.
        """


PlayerLike: TypeAlias = Player | str
"""A player, or the name of a level."""


def as_player(player: PlayerLike) -> Player:
    """A level's player, or the user's own."""
    if isinstance(player, str):
        return computer(player)
    if isinstance(player, type) or not callable(getattr(player, "choose", None)):
        raise TypeError(f"a player is a level or an object with choose(), not {short_repr(player)}")
    return player
