"""Showing positions to a batch player, and checking its answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ... import _core
from ..._dice.stream import KEY_BYTES
from ..._errors import IllegalMoveError
from ..._reading.documents import naming
from .._cards.actions import action_count, action_move
from .._cards.arrays import action_array
from .._cards.batch import Batch, CardArrays
from .._cards.card import Card, State
from .._cards.moves import Move
from .._cards.position import Position
from .._engine.compiling import native_rules
from .._rules import Rules


def batch_at(
    games: _core.Lockstep, indices: NDArray[np.intp], seat: int, players: int, rules: Rules
) -> Batch:
    """Some games, as the player whose turn it is sees them."""
    rival = CardArrays(*games.cards(indices, 1 - seat)) if players > 1 else None
    return Batch(*games.cards(indices, seat), *games.turns(indices), rival, rules)


def batch_of(position: Position) -> Batch:
    """One position as a batch. If there are several rivals, it shows the one who leads."""
    position._check_rolled()
    cards = [position.card, *sorted(position._rivals, key=lambda card: card.total)[-1:]]
    games = _core.Lockstep(native_rules(position.rules), 1)
    snapshot = list(map(native_card, cards)), 0, position.dice, (), position.rolls_left, 0
    games.restore(0, bytes(KEY_BYTES), 0, snapshot)
    return batch_at(games, np.arange(1), 0, len(cards), position.rules)


def ask(choose_batch: Callable[[Batch], ArrayLike], batch: Batch) -> NDArray[Any]:
    """A player's answer, which must be one whole number for each position."""
    answer = choose_batch(batch)
    with naming("choose_batch"):
        return action_array(answer, len(batch))


def move_of(action: int, position: Position) -> Move:
    """The move that a player's action stands for."""
    count = action_count(position.rules)
    if not 0 <= action < count:
        message = f"the actions are 0 to {count - 1}, not {action}"
        raise IllegalMoveError(message, code="unknown_action", action=int(action))
    return action_move(action, position.dice, position.rules)


def native_card(card: Card) -> tuple[State, list[int]]:
    """A card as the native games take it: its state, and each row's points."""
    return card._state, [card._points.get(row, 0) for row in card.rules.rows]
