"""What the games share: players, dice, and a log of actions that is saved and replayed.

docs/saves.md defines the format.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import islice
from typing import Any, ClassVar, Self

from ._checks import DICE, Dice, DiceLike, check_bool, check_dice, check_int
from ._documents import Table, decode, naming, parse_table
from ._errors import DiceError, IllegalMoveError, InvalidSaveError
from ._stream import DiceStream
from ._text import short_repr, unknown

FORMAT = 1
MAX_NAME = 64
MAX_SAVE_BYTES = 128 * 2**20

# Where the console notes who its players are. A game itself ignores it.
CONSOLE_KEY = "console"
_COMMON_KEYS = ("format", "kind", "players", "seed", "game", "commitment", "final", "totals")


class BaseGame(ABC):
    """A game is its rules, its seed and its actions, so a save holds only what play can reach."""

    _KIND: ClassVar[str]
    _MAX_PLAYERS: ClassVar[int]
    _SETUP_KEYS: ClassVar[tuple[str, ...]]

    def __init__(
        self, players: Iterable[str], seed: int | None, game: int, real_dice: bool
    ) -> None:
        self._players = _check_players(players, self._MAX_PLAYERS)
        if check_bool("real_dice", real_dice) and (seed is not None or game != 0):
            raise DiceError("a game with real dice takes no seed and no game number")
        self._stream = None if real_dice else DiceStream(seed, game)
        self._rolls_made = 0
        self._final = False
        # Each action is encoded once, however often the game is saved.
        self._actions: list[str] = []

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names."""
        return self._players

    @property
    def real_dice(self) -> bool:
        """Whether the game is given the faces of real dice, rather than rolling its own."""
        return self._stream is None

    @property
    def commitment(self) -> str | None:
        """The hash that fixes the dice in advance; None with real dice."""
        return self._stream.commitment if self._stream else None

    @property
    def final(self) -> bool:
        """Whether `reveal` has closed the game."""
        return self._final

    @property
    @abstractmethod
    def over(self) -> bool:
        """Whether the last turn has been played."""

    @property
    @abstractmethod
    def totals(self) -> tuple[int, ...]:
        """Each player's points so far."""

    @property
    def winners(self) -> tuple[int, ...]:
        """The winner's index, or several in a draw; none until the game is over."""
        return leaders(self.totals) if self.over else ()

    def reveal(self) -> int | None:
        """Makes a finished game final and gives its seed, or None with real dice.

        Nothing can be undone afterwards, because the seed gives away the rolls to come.
        """
        if not self.over:
            raise IllegalMoveError("the seed stays secret until the game is over")
        self._final = True
        return self._stream.seed if self._stream else None

    def copy(self) -> Self:
        """An independent game in the same state, with the same rolls to come."""
        twin = object.__new__(type(self))
        # The lists are all that a game changes in place.
        state = vars(self).items()
        vars(twin).update((k, list(v) if isinstance(v, list) else v) for k, v in state)
        return twin

    __copy__ = copy

    def to_json(self) -> str:
        """The game as it stands. It holds the seed, so keep it from the players until the end."""
        return self._to_json({})

    def _to_json(self, extras: Table) -> str:
        head = {
            "format": FORMAT,
            "kind": self._KIND,
            "players": self._players,
            **self._setup(),
            "seed": hex(self._stream.seed) if self._stream else None,
            "game": self._stream.game if self._stream else 0,
            "commitment": self.commitment,
            "final": self._final,
            "totals": self.totals,
            **extras,
        }
        actions = ",\n".join(self._actions)
        return f'{json.dumps(head)[:-1]}, "actions": [\n{actions}\n]}}'

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Replays a saved game, checking the commitment and every roll and score."""
        return cls._from_save(parse_save(text))

    @classmethod
    def _from_save(cls, save: Table) -> Self:
        try:
            return cls._replay(save)
        except (DiceError, TypeError) as error:
            raise InvalidSaveError(str(error)) from None

    @classmethod
    def _replay(cls, save: Table) -> Self:
        if save.get("kind") != cls._KIND:
            raise DiceError(f"this is a game of {short_repr(save.get('kind'))}, not of {cls._KIND}")
        expect_keys(
            {CONSOLE_KEY: None} | save, (CONSOLE_KEY, *_COMMON_KEYS, *cls._SETUP_KEYS, "actions")
        )
        for key in ("players", "actions"):
            if not isinstance(save[key], list):
                raise DiceError(f"{key} must be a list, not {short_repr(save[key])}")
        seed = None if save["seed"] is None else _parse_seed(save["seed"])
        game = cls._from_setup(save, seed=seed, game=save["game"], real_dice=seed is None)
        if save["commitment"] != game.commitment:
            raise DiceError("the commitment does not match the seed and the game number")
        for number, action in enumerate(save["actions"], 1):
            with naming(f"action {number}"):
                if not isinstance(action, dict):
                    raise DiceError(f"expected a table, not {short_repr(action)}")
                _compare(action, game._perform(action))
        _compare({"totals": save["totals"]}, {"totals": game.totals})
        if check_bool("final", save["final"]):
            with naming("final"):
                game.reveal()
        return game

    @abstractmethod
    def _setup(self) -> Table:
        """The values of `_SETUP_KEYS`."""

    @classmethod
    @abstractmethod
    def _from_setup(cls, save: Table, **dice: Any) -> Self:
        """A new game with the save's players and setup."""

    @abstractmethod
    def _perform(self, action: Table) -> Table:
        """Plays a saved action, and gives it as this game logs it."""

    def _log(self, action: Table) -> Table:
        self._actions.append(json.dumps(action))
        return action

    def _check_on(self) -> None:
        if self.over:
            raise IllegalMoveError("the game is over")

    def _throw(self, count: int, faces: DiceLike | None) -> Dice:
        """The faces of a throw: those given in a game with real dice, or else the stream's."""
        if self._stream is None:
            if faces is None:
                raise IllegalMoveError("this game uses real dice: give the faces that were thrown")
            return check_dice(faces, count)
        if faces is not None:
            raise IllegalMoveError("this game rolls its own dice; real_dice=True takes faces")
        thrown: Dice = ()
        for _ in range(0, count, DICE):
            thrown += self._stream.roll(self._rolls_made)
            self._rolls_made += 1
        return thrown[:count]

    def __repr__(self) -> str:
        stage = "over" if self.over else "in play"
        return f"<{self._KIND} game of {self._players!r}, {stage}, totals {self.totals}>"


def leaders(scores: Iterable[int]) -> tuple[int, ...]:
    """The indexes of the highest score."""
    scores = list(scores)
    best = max(scores)
    return tuple(index for index, score in enumerate(scores) if score == best)


def parse_save(text: str | bytes) -> Table:
    """The table in a save whose format this version can read."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"a save is text, not {type(text).__name__}")
    if len(text) > MAX_SAVE_BYTES:
        raise InvalidSaveError(f"the save is past the limit of {MAX_SAVE_BYTES:,} bytes")
    try:
        save = parse_table(text if isinstance(text, str) else decode(text), toml=False)
        check_format(save, FORMAT)
    except DiceError as error:
        raise InvalidSaveError(str(error)) from None
    return save


def check_format(table: Table, newest: int) -> None:
    """Refuses a stored table with no format version, or with one from the future."""
    if "format" not in table:
        raise DiceError("dicecore did not save this: it has no key 'format'")
    version = check_int("format", table["format"], 1, 10**6)
    if version > newest:
        raise DiceError(
            f"format {version} is from a newer version of dicecore; this one reads up to {newest}"
        )


def expect_keys(table: object, keys: Iterable[str]) -> Table:
    """A stored table, which must have just these keys."""
    keys = list(keys)
    if not isinstance(table, dict):
        raise DiceError(f"expected a table with the keys {keys}, not {short_repr(table)}")
    for key in table:
        if key not in keys:
            raise DiceError(unknown("key", key, keys))
    for key in keys:
        if key not in table:
            raise DiceError(f"the key {key!r} is missing")
    return table


def _compare(saved: Table, replayed: Table) -> None:
    expect_keys(saved, replayed)
    for key, value in replayed.items():
        if json.dumps(saved[key]) != json.dumps(value):
            raise DiceError(
                f"{key} is recorded as {short_repr(saved[key])}, but play gives {json.dumps(value)}"
            )


def _parse_seed(text: object) -> int:
    if not isinstance(text, str) or not re.fullmatch(r"0x[0-9a-f]{1,64}", text, re.IGNORECASE):
        raise DiceError(f"seed must be hexadecimal text such as '0x2a', not {short_repr(text)}")
    return int(text, 16)


def _check_players(players: Iterable[str], most: int) -> tuple[str, ...]:
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise TypeError(f"players must be a list of names, not {short_repr(players)}")
    names = tuple(islice(players, most + 1))
    if not 1 <= len(names) <= most:
        raise DiceError(f"a game has 1 to {most} players, not {'more' if names else 'none'}")
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"a player's name is text, not {short_repr(name)}")
        if not name.strip() or len(name) > MAX_NAME:
            raise DiceError(
                f"a player's name has 1 to {MAX_NAME} characters, not {short_repr(name)}"
            )
    return names
