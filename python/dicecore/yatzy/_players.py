"""What a player is."""

from typing import Protocol, TypeAlias

from ._moves import Move
from ._position import Position


class Player(Protocol):
    """Anything that can choose a move."""

    def choose(self, position: Position, /) -> Move:
        """The move to make, once the dice have been rolled."""


PlayerLike: TypeAlias = Player | str
