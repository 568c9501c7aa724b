"""`BaseGame`: the interface that both games share. It builds on `log` and `saves`."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, Self, TypedDict

from .._checks import check_bool, check_int, check_type
from .._dice.stream import DiceStream
from .._errors import DiceError, IllegalMoveError
from .._old_pickles import upgrade_game_state
from .._public import public
from .._reading.documents import Table, naming
from .._reading.plain_data import expect_list
from .._text import short_repr
from . import saves
from .log import ROLLS_A_TURN, E, P, Step, next_step
from .standings import check_players

# A pickle replaces these attributes with a save. Any others, such as a subclass's, are kept.
_STATE = frozenset(
    {"_duplicate", "_final", "_notes", "_opening", "_players", "_start", "_steps", "_stream"}
    | {"_handicaps"}
)


class GameDict(TypedDict):
    """What the view of either game holds."""

    kind: str
    players: list[str]
    real_dice: bool
    duplicate: bool
    over: bool
    final: bool


@public
class BaseGame(ABC, Generic[P, E]):
    """What `yatzy.Game` and `dropdead.Game` share. It is for annotations, not for subclassing.

    A game is its rules, its seed and its actions, so a save cannot hold a state that play could not
    reach. An action either happens completely or not at all, even if it is interrupted.
    """

    kind: ClassVar[str]
    """Which game this is: "yatzy" or "drop-dead"."""
    _POSITION: ClassVar[type[Any]]
    _MAX_PLAYERS: ClassVar[int]
    _MAX_ACTIONS: ClassVar[int | None] = None
    _SETUP_KEYS: ClassVar[tuple[str, ...]]

    # The position before the first event. Each subclass sets it.
    _opening: P

    def __init__(
        self,
        players: Iterable[str],
        seed: int | None,
        game: int,
        real_dice: bool,
        duplicate: bool,
        start: P | None,
    ) -> None:
        self._players = check_players(players, self._MAX_PLAYERS)
        self._duplicate = check_bool("duplicate", duplicate)
        if check_bool("real_dice", real_dice) and (seed is not None or game != 0 or duplicate):
            raise DiceError(
                "a game with real dice takes no seed, no game number and no duplicate dice",
                code="conflicting_arguments",
                parameter="real_dice",
            )
        if start is not None and len(check_type(start, self._POSITION).totals) != len(self.players):
            raise DiceError(
                f"the position is for {len(start.totals)} players, not {len(self._players)}",
                code="player_count",
                parameter="players",
            )
        self._stream = None if real_dice else DiceStream(seed, game)
        self._start = start
        self._steps: list[Step[P, E]] = []
        self._final = False
        self._notes: Any = None

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names."""
        return self._players

    @property
    def position(self) -> P:
        """What the players can see."""
        return self._steps[-1].position if self._steps else self._opening

    @property
    def start(self) -> P | None:
        """The position that the game was started from; None for a game from the beginning."""
        return self._start

    @property
    def history(self) -> tuple[E, ...]:
        """The events so far, oldest first. They hold nothing that a spectator could not see."""
        return tuple([step.event for step in self._steps])

    @property
    def real_dice(self) -> bool:
        """Whether the game is given the faces of real dice, rather than rolling its own."""
        return self._stream is None

    @property
    def duplicate(self) -> bool:
        """Whether each turn's rolls are the same, however many the earlier turns used."""
        return self._duplicate

    @property
    def commitment(self) -> str | None:
        """The hash that fixes the dice in advance; None with real dice."""
        return self._stream.commitment if self._stream else None

    @property
    def over(self) -> bool:
        """Whether the last turn has been played, or resignations have ended the game."""
        return self.position.over

    @property
    def final(self) -> bool:
        """Whether `reveal` has closed the game."""
        return self._final

    @property
    def totals(self) -> tuple[int, ...]:
        """Each player's points so far, bonuses included."""
        return self.position.totals

    @property
    def winners(self) -> tuple[int, ...]:
        """The winner's index, or several in a draw; none until the game is over."""
        return self.position.winners

    @property
    def notes(self) -> Any:
        """The notes in the save that this game was loaded from, unchecked; None if it had none."""
        return self._notes

    def resign(self, player: int) -> None:
        """Takes the player with this index out of the game, at any time. It cannot be undone.

        The others play on, and if only one is left, that player wins.

        Raises:
            IllegalMoveError: The game is over, or the player is out already.
        """
        player = check_int("player", player, 0, len(self._players) - 1)
        self._check_not_over()
        if player in self.position.out:
            raise IllegalMoveError(
                f"{short_repr(self._players[player])} has already resigned",
                code="player_out",
                player=player,
            )
        event, after = self._resignation(player)
        if player == self.position.player:
            self._end_turn(event, after)
        else:
            self._steps.append(next_step(self._steps, event, after))

    def reveal(self) -> int | None:
        """Makes a finished game final, and returns its seed, or None with real dice.

        Nothing can be undone afterwards, because the seed gives away every roll.

        Raises:
            IllegalMoveError: The game is not over.
        """
        if not self.over:
            raise IllegalMoveError(
                "the seed stays secret until the game is over", code="game_not_over"
            )
        self._final = True
        return self._stream.seed if self._stream else None

    def copy(self) -> Self:
        """An independent game in the same state, with the same rolls to come."""
        twin = object.__new__(type(self))
        # Lists are the only attributes that a game changes in place.
        for name, value in vars(self).items():
            vars(twin)[name] = list(value) if isinstance(value, list) else value
        return twin

    __copy__ = copy

    def rewound(self, events: int) -> Self:
        """A copy of the game with only its first `events` events, for correcting a typing mistake.

        Raises:
            IllegalMoveError: The game does not use real dice, so going back would reveal its rolls.
        """
        if not self.real_dice:
            raise IllegalMoveError(
                "only a game with real dice can be rewound", code="needs_real_dice"
            )
        twin = self.copy()
        del twin._steps[check_int("events", events, 0, len(self._steps)) :]
        twin._final = False
        return twin

    def to_json(self, *, notes: Mapping[str, object] | None = None) -> str:
        """The game as a save. It holds the seed, so keep it from the players until the end.

        Args:
            notes: Any JSON data of your own, which the loaded game will have as `notes`.
        """
        head = {
            "format": saves.NEWEST_FORMAT,
            "kind": self.kind,
            "players": self._players,
            **self._setup(),
            "seed": hex(self._stream.seed) if self._stream else None,
            "game": self._stream.game if self._stream else 0,
            "commitment": self.commitment,
            "final": self._final,
            "totals": self.totals,
            "duplicate": self._duplicate,
            "start": self._start and self._start.to_dict(),
        }
        if notes is not None:
            head[saves.NOTES_KEY] = saves.check_notes(notes)
        return saves.write_save(head, [step.line or self._encode(step) for step in self._steps])

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Loads a save by replaying it, which checks the commitment and every roll and score.

        Raises:
            InvalidSaveError: The save is damaged, altered, of the other game, or too new.
        """
        return cls._from_save(saves.parse_save(text))

    def _check_not_over(self) -> None:
        if self.position.over:
            raise IllegalMoveError("the game is over", code="game_over")

    def _check_own_dice(self) -> None:
        if self.real_dice:
            raise IllegalMoveError(
                "this game uses real dice, so a turn cannot play itself", code="needs_faces"
            )

    def _end_turn(self, event: E, after: P, spent: int = 0) -> None:
        step = next_step(self._steps, event, after, spent)
        step.turns_ended += 1
        if self._duplicate:
            step.next_roll = ROLLS_A_TURN * step.turns_ended
        self._steps.append(step)

    def _view(self) -> GameDict:
        return {
            "kind": self.kind,
            "players": list(self._players),
            "real_dice": self.real_dice,
            "duplicate": self._duplicate,
            "over": self.over,
            "final": self._final,
        }

    def _encode(self, step: Step[P, E]) -> str:
        step.line = json.dumps(self._action(step.event))
        return step.line

    @classmethod
    def _from_save(cls, save: Table) -> Self:
        with saves.as_save_errors():
            options = saves.read_options(save, cls.kind, cls._SETUP_KEYS)
            if options.get("start") is not None:
                with naming("start"):
                    options["start"] = cls._POSITION.from_dict(options["start"])
            game = cls._from_setup(expect_list(save, "players"), save, **options)
            saves.check_commitment(save, game.commitment)
            saves.replay(expect_list(save, "actions", cls._MAX_ACTIONS), game._play_again)
            saves.check_replayed({"totals": save["totals"]}, {"totals": list(game.totals)})
            if check_bool("final", save["final"]):
                with naming("final"):
                    game.reveal()
        game._notes = save.get(saves.NOTES_KEY)
        return game

    def _play_again(self, action: Table) -> Table:
        """Plays a saved action, and returns it as this game would save it."""
        if "resign" in action:
            self.resign(action["resign"])
        else:
            self._perform(action)
        return self._action(self._steps[-1].event)

    def __getstate__(self) -> Table:
        added = {name: value for name, value in vars(self).items() if name not in _STATE}
        return {"save": self.to_json(), "notes": self._notes, "attributes": added}

    def __setstate__(self, state: Table) -> None:
        # Replay with dicecore's own class, since a user's subclass may have another constructor.
        kind: type[Self] = next(c for c in type(self).__mro__ if "_SETUP_KEYS" in vars(c))
        state = upgrade_game_state(state, self.kind)
        game = kind.from_json(state["save"])
        game._notes = state["notes"]
        vars(self).update(state["attributes"], **vars(game))

    def __repr__(self) -> str:
        stage = "over" if self.over else "in play"
        return f"<{self.kind} game of {self._players!r}, {stage}, totals {self.totals}>"

    @abstractmethod
    def view(self) -> Mapping[str, object]:
        """All that a spectator may see, as plain JSON data."""

    @abstractmethod
    def _resignation(self, player: int) -> tuple[E, P]:
        """The event for a player who resigns now, and the position after it."""

    @abstractmethod
    def _setup(self) -> Table:
        """The part of a save that is particular to this game, under `_SETUP_KEYS`."""

    @classmethod
    @abstractmethod
    def _from_setup(cls, players: list[str], setup: Table, **options: Any) -> Self:
        """A new game from a save's setup. `options` are the arguments that both games take."""

    @staticmethod
    @abstractmethod
    def _action(event: E) -> Table:
        """An event as a save holds it."""

    @abstractmethod
    def _perform(self, action: Table) -> None:
        """Plays a saved action other than a resignation."""
