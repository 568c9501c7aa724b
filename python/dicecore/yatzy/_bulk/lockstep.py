"""Many games that advance together, an action at a time, while Rust rolls and scores."""

from collections.abc import Iterator, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job
from ..._dice.stream import KEY_BYTES, key_of
from ..._errors import DiceError
from .._cards.actions import action_count, hold_count, move_action
from .._cards.arrays import Evaluation, evaluate
from .._cards.batch import Batch, CardArrays
from .._cards.card import Card, State
from .._cards.moves import Keep, Move, Write
from .._cards.position import Position, turn_of
from .._engine.compiling import native_rules
from .._engine.solutions import solution
from .._game import Game
from .._players.asking import ask, batch_at, decode, native_sheet
from .._players.levels import Computer, Level, native_level, native_player, solved_rules
from .._players.player import Player, is_batch_player
from .._rules import Rules

# Some of the games, by their index.
Places: TypeAlias = NDArray[np.intp]
Actions: TypeAlias = NDArray[np.int64]

# What an illegal action gains.
ILLEGAL = -1

NAMES = ("player", "opponent")


class Lockstep:
    """Games for one or two, in which everybody starts with the same card.

    The game at place `i` is game `numbers[i]` of the seed `keys[i]`, and in a game for two the
    player in seat `numbers[i] % 2` starts it. Each turn's first roll is made for its player.
    """

    def __init__(self, start: Card, count: int, players: int = 1) -> None:
        self.start, self.rules, self.players = start, start.rules, players
        self._sheet = native_sheet(start)
        self.places: Places = np.arange(count)
        self.keys = np.zeros((count, KEY_BYTES), np.uint8)
        self.numbers = np.zeros(count, np.uint64)
        self.native = _core.Lockstep(native_rules(self.rules), count)

    @classmethod
    def dealt(cls, start: Card, seed: int, numbers: range, players: int = 1) -> "Lockstep":
        """Consecutive games of one seed."""
        games = cls(start, len(numbers), players)
        games.keys[:] = np.frombuffer(key_of(seed), np.uint8)
        games.numbers[:] = np.arange(len(numbers), dtype=np.uint64) + np.uint64(numbers.start)
        games.deal(games.places)
        return games

    def deal(self, places: Places) -> None:
        """Starts the games that `keys` and `numbers` name at some places."""
        keys, numbers = self.keys.take(places, axis=0), self.numbers[places]
        self.native.deal(places, keys, numbers, self._sheet, self.players)

    def batch(self, places: Places, seat: int) -> Batch:
        """Some games, as the player whose turn it is sees them."""
        return batch_at(self.native, places, seat, self.players, self.rules)

    def totals(self, seat: int) -> NDArray[np.int64]:
        """A player's points in every game."""
        return CardArrays(*self.native.cards(self.places, seat)).total

    def position(self, place: int) -> Position:
        """One game, as `Game` would show it."""
        sheets, mover, dice, held, rolls_left, _ = self.native.snapshot(place)
        cards = tuple(_card(State(*state), points, self.rules) for state, points in sheets)
        if not cards[mover].open_rows:
            return turn_of(cards, mover)
        return Position(cards, mover, tuple(dice), tuple(filter(None, held)), rolls_left)

    def evaluate(self, records: NDArray[np.uint16], work: Job) -> Evaluation:
        """What best play makes of positions from these games. Only this needs them solved."""
        return evaluate(level_from(Level.EXPERT, self.start, work), self.rules, records, work)

    def play_out(
        self, players: Sequence[Player], work: Job
    ) -> Iterator[tuple[int, Places, Actions]]:
        """Plays every game to its end, and tells each set of moves just before it is made."""
        for _ in range(len(self.start.open_rows) + len(players) - 1):
            for seat, player in enumerate(players):
                for places, actions in self.play_turns(player, seat, work):
                    yield seat, places, actions

    def play_turns(self, player: Player, seat: int, work: Job) -> Iterator[tuple[Places, Actions]]:
        """Plays one turn wherever a seat is to move, telling each set of moves beforehand."""
        places, scripts = self.native.waiting(seat), None
        if isinstance(player, Computer) and len(places):
            scripts = self.native.script(places, self._native_player(player.level, work), work)
        while len(places):
            if scripts is None:
                actions = self._choose(player, seat, places)
            else:
                actions = scripts[:, 0].astype(np.int64)
            yield places, actions
            gains = self.native.play(places, actions)
            if gains.min() == ILLEGAL:
                self._refuse(places[gains.argmin()], actions[gains.argmin()])
            goes_on = actions < hold_count(self.rules)
            places, scripts = places[goes_on], None if scripts is None else scripts[goes_on, 1:]

    def _native_player(self, level: Level, work: Job) -> _core.Level | _core.Champion:
        if level is Level.CHAMPION and self.players > 1:
            return native_player(level, self.start, work)
        return level_from(level, self.start, work)

    def _choose(self, player: Player, seat: int, places: Places) -> Actions:
        if not is_batch_player(player):
            return np.array([self._choose_one(player, place) for place in places], np.int64)
        actions = ask(player.choose_batch, self.batch(places, seat))
        if actions.min() < 0 or actions.max() >= action_count(self.rules):
            first = ((actions < 0) | (actions >= action_count(self.rules))).argmax()
            self._refuse(places[first], actions[first])
        return actions.astype(np.int64)

    def _choose_one(self, player: Player, place: int) -> int:
        position = self.position(place)
        move = player.choose(position)
        if not isinstance(move, Keep | Write) or move not in position.moves:
            play_in(_game_at(position), int(self.numbers[place]), move)
        return move_action(move, position.dice, self.rules)

    def _refuse(self, place: int, action: int) -> NoReturn:
        """Raises what `Game` says against an action."""
        position = self.position(place)
        try:
            _game_at(position).play(decode(action, position))
        except DiceError as error:
            _locate(error, int(self.numbers[place]), position, f"action {action}")
            error.action = int(action)  # type: ignore[attr-defined]
            raise
        raise AssertionError(f"the native module refused the legal action {action}")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"native": list(map(self.native.snapshot, self.places))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.native = _core.Lockstep(native_rules(self.rules), len(self.places))
        for place, snapshot in enumerate(state["native"]):
            self.native.restore(place, self.keys[place].tobytes(), self.numbers[place], snapshot)


def level_from(level: Level, card: Card, work: Job) -> _core.Level:
    """A level for games from one card, for which no more is solved than can follow it."""
    solution(solved_rules(level, card.rules), work, card._state)
    return native_level(level, card.rules, work, card._state)


def play_in(game: Game, number: int, move: Move) -> None:
    """Plays a move in one game of many, so that a refusal names the game and the position."""
    try:
        game.play(move)
    except DiceError as error:
        _locate(error, number, game.position, repr(move))
        raise


def _locate(error: DiceError, number: int, position: Position, what: str) -> None:
    where = f"{position.card!r}, dice {position.dice}, rolls_left {position.rolls_left}"
    error.args = (f"game {number}: {what} is illegal: {error}. The position: {where}",)
    vars(error).update(game=number, position=position)


def _game_at(position: Position) -> Game:
    return Game(NAMES[: len(position.cards)], start=position)


def _card(state: State, by_row: Sequence[int], rules: Rules) -> Card:
    points = {row: by_row[n] for n, row in enumerate(rules.rows) if state.filled >> n & 1}
    paid_extra = state.total - sum(by_row) - rules._bonus_at(state.upper)
    extra_yatzys = paid_extra and paid_extra // rules.extra_yatzy
    return Card(points, rules, extra_yatzys, saved_rolls=state.saved_rolls)
