"""What a player is."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeGuard

from ..._lazy import LazyModule, npt
from ..._text import short_repr
from .._cards.moves import Move
from .._cards.position import Position
from .levels import computer

if TYPE_CHECKING:
    from .._cards import batch as batch_view
    from . import asking
else:
    batch_view = LazyModule("dicecore.yatzy._cards.batch")
    asking = LazyModule(f"{__package__}.asking")


class Player(Protocol):
    """Anything that can choose a move."""

    def choose(self, position: Position, /) -> Move:
        """Decides one move.

        Args:
            position: The player's own turn, with the dice rolled.

        Returns:
            One of `position.moves`.
        """


class BatchPlayer(Protocol):
    """Anything that can choose many moves at once, which `simulate` and `match` prefer."""

    def choose_batch(self, batch: batch_view.Batch, /) -> npt.ArrayLike:
        """Decides one move in each of up to some thousands of games.

        Args:
            batch: The positions. They are not the same games from one call to the next.

        Returns:
            A legal action for each position, as whole numbers.
        """


PlayerLike: TypeAlias = Player | BatchPlayer | Callable[[Position], Move] | str
"""A player of either kind, a function from a position to a move, or the name of a level."""


class _Function:
    def __init__(self, choose: Callable[[Position], Move]) -> None:
        self._choose = choose

    def choose(self, position: Position, /) -> Move:
        return self._choose(position)


class _BatchesOnly:
    """Asks a batch player for a single move as a batch of one."""

    def __init__(self, player: BatchPlayer) -> None:
        self._player = player

    def choose(self, position: Position, /) -> Move:
        batch = asking.batch_of(position)
        action = asking.ask(self._player.choose_batch, batch)[0]
        return asking.decode(action, position)

    def choose_batch(self, batch: batch_view.Batch, /) -> npt.ArrayLike:
        return self._player.choose_batch(batch)


def as_player(player: PlayerLike) -> Player:
    """A level's player, or the user's own. One that can choose in batches still can."""
    if isinstance(player, str):
        return computer(player)
    if not isinstance(player, type):
        if _chooses(player):
            return player
        if is_batch_player(player):
            return _BatchesOnly(player)
        if callable(player):
            return _Function(player)
    raise TypeError(
        "a player is a level, a function, or an object with choose() or choose_batch(), "
        f"not {short_repr(player)}"
    )


def is_batch_player(player: object) -> TypeGuard[BatchPlayer]:
    """Whether a player can be asked for many moves at once."""
    return callable(getattr(player, "choose_batch", None))


def _chooses(player: object) -> TypeGuard[Player]:
    return callable(getattr(player, "choose", None))
