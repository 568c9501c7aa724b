"""The kinds of player, and how the built-in ones are handed to the native module."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeGuard

from ... import _core
from ..._checks import Job
from ..._lazy import LazyModule, npt
from ..._text import short_repr
from .._cards.card import Card, check_card, start_card
from .._cards.moves import Move
from .._cards.position import Position
from .._engine.tables import Table
from .._rules import RulesLike
from .champion import native_champion
from .levels import Computer, Level, computer, level_tables, native_level_alone
from .solver import Solver
from .target import Chase

if TYPE_CHECKING:
    from .._cards import batch as batch_types
    from . import batches
else:
    batch_types = LazyModule("dicecore.yatzy._cards.batch")
    batches = LazyModule(f"{__package__}.batches")


class Player(Protocol):
    """Anything that can choose a move."""

    def choose(self, position: Position, /) -> Move:
        """Returns one of `position.moves`. It is the player's turn, and the dice are rolled."""


class BatchPlayer(Protocol):
    """Anything that can choose many moves at once, which `simulate` and `match` prefer."""

    def choose_batch(self, batch: batch_types.Batch, /) -> npt.ArrayLike:
        """Returns a legal action for each position. The games differ from one call to the next."""


PlayerLike: TypeAlias = Player | BatchPlayer | Callable[[Position], Move] | str
"""A player of either kind, a function from a position to a move, or the name of a level."""


class _Function:
    def __init__(self, choose: Callable[[Position], Move]) -> None:
        self._choose = choose

    def choose(self, position: Position, /) -> Move:
        return self._choose(position)


class _BatchesOnly:
    """Gives a batch player a `choose` method, which asks it about a batch of one."""

    def __init__(self, player: BatchPlayer) -> None:
        self._player = player

    def choose(self, position: Position, /) -> Move:
        action = batches.ask(self._player.choose_batch, batches.batch_of(position))[0]
        return batches.move_of(action, position)

    def choose_batch(self, batch: batch_types.Batch, /) -> npt.ArrayLike:
        return self._player.choose_batch(batch)


def as_player(player: PlayerLike) -> Player:
    """Any kind of player as an object with `choose`. A batch player keeps `choose_batch` too."""
    if isinstance(player, str):
        return computer(player)
    if not isinstance(player, type):
        if _has_choose(player):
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


def is_native(player: object) -> TypeGuard[Computer | Solver]:
    """Whether Rust can make a player's moves. A subclass does not count: it may play otherwise."""
    return type(player) in (Computer, Solver)


def is_champion(player: object) -> bool:
    return type(player) is Computer and player.level is Level.CHAMPION


def start_for(players: Sequence[Player], rules: RulesLike | None, card: Card | None) -> Card:
    """The card that games start from. A solver brings its rules, and must cover the card."""
    solved = [player for player in players if isinstance(player, Solver | Chase)]
    if solved and rules is None and card is None:
        rules = solved[0].rules
    start = start_card(rules, card)
    for player in solved:
        check_card(start, player.rules)
        if isinstance(player, Solver):
            player._check_covered(start._state)
    return start


def tables_for(players: Sequence[Player], card: Card) -> list[Table]:
    """The tables that the levels among a game's players need. A solver holds its own."""
    levels = [player.level for player in players if type(player) is Computer]
    alone = len(players) == 1
    return [table for level in levels for table in level_tables(level, card, alone=alone)]


def native_level(player: Computer | Solver, card: Card) -> _core.Level:
    """A built-in player as it plays alone, from a card on."""
    if isinstance(player, Solver):
        return player._expert
    return native_level_alone(player.level, card.rules, card._state)


def native_rival(player: Computer | Solver, card: Card, work: Job) -> _core.Level | _core.Champion:
    """A built-in player as it plays against another, from a card on."""
    return native_champion(card, work) if is_champion(player) else native_level(player, card)


def _has_choose(player: object) -> TypeGuard[Player]:
    return callable(getattr(player, "choose", None))
