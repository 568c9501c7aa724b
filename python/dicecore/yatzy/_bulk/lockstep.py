"""Many games that advance together, one action at a time, while Rust rolls and scores.

This is how players written in Python play in bulk. Built-in players alone never leave Rust.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NoReturn, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job
from ..._dice.stream import KEY_BYTES, key_of
from ..._errors import DiceError
from .._cards.actions import action_count, hold_count, move_action
from .._cards.arrays import Evaluation, evaluate
from .._cards.batch import Batch
from .._cards.card import Card, State, card_from_native
from .._cards.moves import Keep, Write
from .._cards.position import Position, turn_of, unchecked_position
from .._engine.compiling import native_rules
from .._engine.tables import advice_table, best_play
from .._game import Game
from .._players.batches import ask, batch_at, move_of, native_card
from .._players.levels import Computer
from .._players.player import Player, is_batch_player, is_native, native_level, native_rival
from .._players.solver import Solver

# Some of the games, by their index.
Indices: TypeAlias = NDArray[np.intp]
Actions: TypeAlias = NDArray[np.int64]

# What the native `play` returns for an illegal action, in place of the points that it added.
ILLEGAL = -1


class Lockstep:
    """Games for one or two players, who all start with the same card.

    The game at index `i` is game `numbers[i]` of the seed `keys[i]`. In a game for two, the player
    in seat `numbers[i] % 2` starts. Each turn's first roll is made automatically.
    """

    def __init__(self, start: Card, count: int, players: int = 1) -> None:
        self.start, self.rules, self.players = start, start.rules, players
        self.indices: Indices = np.arange(count)
        self.keys = np.zeros((count, KEY_BYTES), np.uint8)
        self.numbers = np.zeros(count, np.uint64)
        self.native = _core.Lockstep(native_rules(self.rules), count)
        self._native_start = native_card(start)
        # `position` needs the cards at every move, but they change only once a turn.
        self._card = lru_cache(maxsize=players)(
            lambda state, by_row: card_from_native(start.rules, State(*state), by_row)
        )

    @classmethod
    def dealt(cls, start: Card, seed: int, numbers: range, players: int = 1) -> Self:
        """Consecutive games of one seed, ready to play."""
        games = cls(start, len(numbers), players)
        games.keys[:] = np.frombuffer(key_of(seed), np.uint8)
        games.numbers[:] = np.arange(len(numbers), dtype=np.uint64) + np.uint64(numbers.start)
        games.deal(games.indices)
        return games

    def deal(self, indices: Indices) -> None:
        """Starts some of the games anew, from their `keys` and `numbers`."""
        keys, numbers = self.keys.take(indices, axis=0), self.numbers[indices]
        self.native.deal(indices, keys, numbers, self._native_start, self.players)

    def batch(self, indices: Indices, seat: int) -> Batch:
        """Some games, as the player whose turn it is sees them."""
        return batch_at(self.native, indices, seat, self.players, self.rules)

    def totals(self, seat: int, indices: Indices | None = None) -> NDArray[np.int64]:
        """A player's points in some of the games, by default all."""
        return self.native.cards(self.indices if indices is None else indices, seat)[-1]

    def position(self, index: int) -> Position:
        """One game, as `Game` would show it."""
        native_cards, mover, dice, held, rolls_left, _ = self.native.snapshot(index)
        cards = tuple([self._card(state, tuple(points)) for state, points in native_cards])
        if not cards[mover].open_rows:
            return turn_of(cards, mover)
        kept = tuple(sorted(filter(None, held)))
        return unchecked_position(cards, mover, tuple(dice), kept, rolls_left, ())

    def evaluate(self, records: NDArray[np.uint16], work: Job) -> Evaluation:
        """The value of every action in positions from these games, as hints would give it."""
        solution = advice_table(self.rules, self.start._state).get(work)
        return evaluate(best_play(solution), self.rules, records, work)

    def play_out(
        self, players: Sequence[Player], work: Job
    ) -> Iterator[tuple[int, Indices, Actions]]:
        """Plays every game to its end. Yields the seat, games and actions before each step."""
        # A player with only `choose` may remember its last move, so it gets one game at a time.
        together = any(map(is_batch_player, players)) or all(map(is_native, players))
        for only in [None] if together else self.indices:
            for _ in range(len(self.start.open_rows) + len(players) - 1):
                for seat, player in enumerate(players):
                    for indices, actions in self.play_turns(player, seat, work, only):
                        yield seat, indices, actions

    def play_turns(
        self, player: Player, seat: int, work: Job, only: int | None = None
    ) -> Iterator[tuple[Indices, Actions]]:
        """Plays one turn wherever a seat is to move, yielding as `play_out` does."""
        indices = self.native.waiting(seat)
        if only is not None:
            indices = indices[indices == only]
        # A built-in player's whole turn is played ahead in Rust, and then replayed here.
        turns = None
        if is_native(player) and len(indices):
            turns = self.native.script(indices, self._native_player(player, work), work)
        while len(indices):
            if turns is None:
                actions = self._choose(player, seat, indices)
            else:
                actions = turns[:, 0].astype(np.int64)
            yield indices, actions
            gains = self.native.play(indices, actions)
            if gains[first := gains.argmin()] == ILLEGAL:
                self._refuse_action(player, indices[first], int(actions[first]))
            goes_on = actions < hold_count(self.rules)
            indices, turns = indices[goes_on], None if turns is None else turns[goes_on, 1:]

    def _native_player(self, player: Computer | Solver, work: Job) -> _core.Level | _core.Champion:
        if self.players == 1:
            return native_level(player, self.start)
        return native_rival(player, self.start, work)

    def _choose(self, player: Player, seat: int, indices: Indices) -> Actions:
        if not is_batch_player(player):
            return np.array([self._choose_one(player, n) for n in indices.tolist()], np.int64)
        actions = ask(player.choose_batch, self.batch(indices, seat))
        if actions.min() < 0 or actions.max() >= action_count(self.rules):
            first = ((actions < 0) | (actions >= action_count(self.rules))).argmax()
            self._refuse(indices[first], int(actions[first]))
        return actions.astype(np.int64)

    def _choose_one(self, player: Player, index: int) -> int:
        """The action for a player's move. Rust checks the rest of what makes it legal."""
        position = self.position(index)
        move = player.choose(position)
        if isinstance(move, Keep):
            action = move_action(move, position.dice, self.rules)
            if action.bit_count() == len(move.faces) < self.rules.dice:
                return action
        elif isinstance(move, Write) and move.row in self.rules.rows:
            return move_action(move, position.dice, self.rules)
        return self._refuse(index, move=move)

    def _refuse_action(self, player: Player, index: int, action: int) -> NoReturn:
        """Reports an illegal action in the form that the player gave it: a number or a move."""
        if is_batch_player(player):
            self._refuse(index, action)
        self._refuse(index, move=move_of(action, self.position(index)))

    def _refuse(self, index: int, action: int | None = None, move: Any = None) -> NoReturn:
        """Raises the error that `Game` gives for an action or a move, with the game's details."""
        position, number = self.position(index), int(self.numbers[index])
        game = Game(("player", "opponent")[: self.players], start=position)
        what = repr(move) if action is None else f"action {action}"
        try:
            game.play(move if action is None else move_of(action, position))
        except DiceError as error:
            where = f"{position.card!r}, dice {position.dice}, rolls_left {position.rolls_left}"
            error.args = (f"game {number}: {what} is illegal: {error}. The position: {where}",)
            vars(error).update(game=number, position=position)
            if action is not None:
                vars(error).update(action=action)
            raise
        raise AssertionError(f"the native module refused {what}, which is legal")
