"""What the games share: players, dice, and a log of events that is saved and replayed."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Self, TypedDict, TypeVar

from .._checks import Dice, DiceLike, check_bool, check_dice, check_int
from .._dice.stream import DiceStream
from .._errors import DiceError, IllegalMoveError, InvalidSaveError
from .._old_pickles import upgrade_game_state
from .._public import public
from .._reading.documents import Table, naming
from .._reading.plain_data import expect_keys, expect_list
from .._text import short_repr
from .saves import (
    COMMON_KEYS,
    FORMAT_2_KEYS,
    NEWEST_FORMAT,
    NOTES_KEY,
    blaming_the_save,
    check_notes,
    check_replayed,
    parse_save,
    parse_seed,
    write_save,
)

MAX_NAME = 64
# With duplicate dice, each turn has this many of the stream's rolls to itself.
ROLLS_A_TURN = 256

# A pickle holds a save in place of these attributes, and any others as they are.
_STATE = frozenset(
    {"_duplicate", "_final", "_notes", "_opening", "_players", "_start", "_steps", "_stream"}
    | {"_handicaps", "_scores"}
)


class AnyPosition(Protocol):
    """What the position of either game has."""

    @property
    def player(self) -> int: ...
    @property
    def out(self) -> tuple[int, ...]: ...
    @property
    def over(self) -> bool: ...
    @property
    def totals(self) -> tuple[int, ...]: ...
    @property
    def winners(self) -> tuple[int, ...]: ...
    def to_dict(self) -> Mapping[str, object]: ...


if TYPE_CHECKING:
    # Defaults let a plain `BaseGame` stand for either game. `typing` has them from Python 3.13.
    import typing_extensions

    P = typing_extensions.TypeVar("P", bound=AnyPosition, default=Any)
    E = typing_extensions.TypeVar("E", default=Any)
else:
    P, E = TypeVar("P"), TypeVar("E")


@dataclass(slots=True)
class Step(Generic[P, E]):
    """An event, and the whole state of the game after it."""

    event: E
    position: P
    next_roll: int
    turns_ended: int
    # The event as a line of a save, encoded once however often the game is saved.
    line: str | None = None


_NO_STEP: Step[Any, Any] = Step(None, None, next_roll=0, turns_ended=0)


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

    A game is its rules, its seed and its actions, so a save holds only what play can reach. An
    action changes the game in one step, so even when interrupted it happens whole or not at all.

    Args:
        players: The players' names.
        seed: What fixes the dice.
        game: Which of the seed's independent games this is.
        real_dice: Whether each roll is given its faces.
        duplicate: Whether rolls go by turn.
        start: A position to play on from.
    """

    kind: ClassVar[str]
    """Which game this is: "yatzy" or "drop-dead"."""
    _MAX_PLAYERS: ClassVar[int]
    _MAX_ACTIONS: ClassVar[int | None] = None
    _SETUP_KEYS: ClassVar[tuple[str, ...]]

    # The position before any event, which each game sets.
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
        self._players = _check_players(players, self._MAX_PLAYERS)
        self._duplicate = check_bool("duplicate", duplicate)
        if check_bool("real_dice", real_dice) and (seed is not None or game != 0 or duplicate):
            raise DiceError(
                "a game with real dice takes no seed, no game number and no duplicate dice",
                code="conflicting_arguments",
                parameter="real_dice",
            )
        if start is not None and len(start.totals) != len(self._players):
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
        """Takes a player out of the game for good. The others play on, or the last one wins.

        Args:
            player: The player's index. It need not be their turn; if it is, the turn is lost.

        Raises:
            IllegalMoveError: The game is over, or the player is out already.
        """
        player = check_int("player", player, 0, len(self._players) - 1)
        self._check_on()
        if player in self.position.out:
            raise IllegalMoveError(
                f"{short_repr(self._players[player])} has already resigned",
                code="player_out",
                player=player,
            )
        event, after = self._resignation(player)
        self._steps.append(self._step(event, after, ends_turn=player == self.position.player))

    def reveal(self) -> int | None:
        """Makes a finished game final. Nothing can be undone then: the seed gives away the rolls.

        Returns:
            The seed, or None with real dice.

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
        # The lists are all that a game changes in place.
        for name, value in vars(self).items():
            vars(twin)[name] = list(value) if isinstance(value, list) else value
        return twin

    __copy__ = copy

    def rewound(self, events: int) -> Self:
        """A copy of a game with real dice as it stood earlier, to mend a slip from there.

        Args:
            events: How many events of the `history` to keep.

        Returns:
            A new game, which is not final. This one is left as it is.

        Raises:
            IllegalMoveError: The game rolls its own dice, so going back would show the future.
        """
        if not self.real_dice:
            raise IllegalMoveError(
                "only a game with real dice can be rewound", code="needs_real_dice"
            )
        twin = self.copy()
        twin._go_back(check_int("events", events, 0, len(self._steps)))
        return twin

    def to_json(self, *, notes: Mapping[str, object] | None = None) -> str:
        """The game as it stands. It holds the seed, so keep it from the players until the end.

        Args:
            notes: A front end's own plain data, which a loaded game has as `notes`.
        """
        head = {
            "format": NEWEST_FORMAT,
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
            head[NOTES_KEY] = check_notes(notes)
        return write_save(head, [step.line or self._encode(step) for step in self._steps])

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Replays a saved game, checking the commitment and every roll and score.

        Args:
            text: What `to_json` gave, in this version or an earlier one.

        Returns:
            The game as it stood.

        Raises:
            InvalidSaveError: The save is damaged, altered, of the other game, or too new.
        """
        return cls._from_save(parse_save(text))

    def _check_on(self) -> None:
        if self.position.over:
            raise IllegalMoveError("the game is over", code="game_over")

    def _go_back(self, events: int) -> None:
        del self._steps[events:]
        self._final = False

    def _draw(self, count: int, faces: DiceLike | None) -> tuple[Dice, int]:
        """The faces of a throw, given or drawn, and how many of the stream's rolls it spends."""
        if self._stream is None:
            if faces is None:
                raise IllegalMoveError(
                    "this game uses real dice: give the faces that were thrown",
                    code="needs_faces",
                    count=count,
                )
            return check_dice(faces, count), 0
        if faces is not None:
            raise IllegalMoveError(
                "this game rolls its own dice; real_dice=True takes faces", code="needs_real_dice"
            )
        first = self._steps[-1].next_roll if self._steps else 0
        thrown, spent = self._stream.roll(first), 1
        while len(thrown) < count:
            thrown += self._stream.roll(first + spent)
            spent += 1
        return thrown[:count], spent

    def _step(self, event: E, after: P, spent: int = 0, ends_turn: bool = False) -> Step[P, E]:
        """The step that would follow the last. Nothing changes until it is put in `_steps`."""
        last = self._steps[-1] if self._steps else _NO_STEP
        if not ends_turn:
            return Step(event, after, last.next_roll + spent, last.turns_ended)
        turns_ended = last.turns_ended + 1
        next_roll = ROLLS_A_TURN * turns_ended if self._duplicate else last.next_roll + spent
        return Step(event, after, next_roll, turns_ended)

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
        with blaming_the_save():
            game = cls._set_up(save)
            game._replay(expect_list(save, "actions", cls._MAX_ACTIONS))
            check_replayed({"totals": save["totals"]}, {"totals": list(game.totals)})
            if check_bool("final", save["final"]):
                with naming("final"):
                    game.reveal()
        game._notes = save.get(NOTES_KEY)
        return game

    @classmethod
    def _set_up(cls, save: Table) -> Self:
        """The saved game before its first action."""
        if save.get("kind") != cls.kind:
            raise InvalidSaveError(
                f"this is a game of {short_repr(save.get('kind'))}, not of {cls.kind}",
                code="other_game",
            )
        newer_keys = FORMAT_2_KEYS if save["format"] > 1 else ()
        expect_keys(save, (*COMMON_KEYS, *cls._SETUP_KEYS, *newer_keys, "actions"), [NOTES_KEY])
        seed = parse_seed(save["seed"])
        game = cls._from_setup(
            expect_list(save, "players"),
            save,
            seed=seed,
            game=save["game"],
            real_dice=seed is None,
            **{key: save[key] for key in newer_keys},
        )
        if save["commitment"] != game.commitment:
            raise InvalidSaveError(
                "the commitment does not match the seed and the game number",
                code="altered_save",
                key="commitment",
            )
        return game

    def _replay(self, actions: Iterable[object]) -> None:
        for number, action in enumerate(actions, 1):
            try:
                if not isinstance(action, dict):
                    raise TypeError(f"action {number}: expected a table, not {short_repr(action)}")
                if "resign" in action:
                    self.resign(action["resign"])
                else:
                    self._perform(action)
                check_replayed(action, self._action(self._steps[-1].event))
            except DiceError as error:
                raise InvalidSaveError(
                    f"action {number}: {error}", **vars(error), action=number
                ) from None

    def __getstate__(self) -> Table:
        added = {name: value for name, value in vars(self).items() if name not in _STATE}
        return {"save": self.to_json(), "notes": self._notes, "attributes": added}

    def __setstate__(self, state: Table) -> None:
        # A user's subclass may have a constructor of its own.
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
        """The event of a player's resigning now, and the position after it."""

    @abstractmethod
    def _setup(self) -> Table:
        """The values of `_SETUP_KEYS`."""

    @classmethod
    @abstractmethod
    def _from_setup(cls, players: list[str], setup: Table, **options: Any) -> Self:
        """A new game with a save's setup. A `start` among the options is still plain data."""

    @staticmethod
    @abstractmethod
    def _action(event: E) -> Table:
        """An event as a save holds it."""

    @abstractmethod
    def _perform(self, action: Table) -> None:
        """Plays a saved action other than a resignation."""


def _check_players(players: Iterable[str], most: int) -> tuple[str, ...]:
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
