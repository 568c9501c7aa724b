"""A game in play, with what a front end must know that the game itself does not."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from .. import BaseGame, DiceError, InvalidSaveError, load_game, yatzy
from .._reading.documents import known_name, naming
from .._text import short_repr

YATZY = "yatzy"
COMPUTER = "computer"

_REQUIRED_FLAGS = ("chosen_seed", "coach")
# A save holds these only when they are true.
_OPTIONAL_FLAGS = ("hinted", "replayed")


@dataclass
class Session:
    """A game, with which seats are computers and the id under which it is saved and recorded."""

    game: BaseGame[Any, Any]
    # For each player: None for a person, a level in Yatzy, or `COMPUTER` in Drop Dead.
    computers: tuple[str | None, ...]
    chosen_seed: bool = False
    coach: bool = False
    id: str = field(default_factory=lambda: os.urandom(8).hex())
    # Whether anybody was told a best move during the game.
    hinted: bool = False
    # Whether play resumed from an outdated save, so that the next rolls were already known.
    replayed: bool = False

    @property
    def computer_to_move(self) -> str | None:
        """The entry in `computers` of the player to move. It is None once the game is over."""
        return None if self.game.over else self.computers[self.game.position.player]

    @property
    def can_undo(self) -> bool:
        """Whether a person can take back their last hold or write in Yatzy."""
        game = self.game
        if not (isinstance(game, yatzy.Game) and game.can_undo):
            return False
        return self.computers[game.history[-1].player] is None

    @property
    def best_rounds(self) -> list[int | None]:
        """Each player's best single round of Drop Dead. In Yatzy they are all None."""
        if self.game.kind == YATZY:
            return [None] * len(self.computers)
        from ..dropdead import Game

        assert isinstance(self.game, Game)
        return [max(scores, default=None) for scores in self.game.scores]

    @property
    def unranked(self) -> str | None:
        """Why the game sets no records, or None if it does."""
        reasons = {
            "typed dice": self.game.real_dice,
            "from a position": self.game.start is not None,
            "chosen seed": self.chosen_seed,
            "replayed": self.replayed,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def rematch(self) -> "Session":
        """A new game for the same players under the same rules, with new dice."""
        old = self.game
        game: BaseGame[Any, Any]
        if isinstance(old, yatzy.Game):
            game = yatzy.Game(old.players, old.rules, real_dice=old.real_dice, start=old.start)
        else:
            from ..dropdead import Game, Handicap

            by_name = zip(old.players, old.position.handicaps, strict=True)
            handicaps = {name: handicap for name, handicap in by_name if handicap != Handicap()}
            rules = old.position.rules
            game = Game(old.players, rules, handicaps=handicaps, real_dice=old.real_dice)
        return Session(game, self.computers, coach=self.coach)

    def branch_off(self) -> None:
        """Gives the game a new id, because its id is already recorded with another ending."""
        self.id, self.replayed = _id_from(self.id + self.game.to_json()), True

    def to_json(self) -> str:
        """The session as a save, which `load_game` can read too."""
        notes = {name: getattr(self, name) for name in ("id", "computers", *_REQUIRED_FLAGS)}
        notes |= {name: True for name in _OPTIONAL_FLAGS if getattr(self, name)}
        return self.game.to_json(notes=notes)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The session in a save of either game."""
        return cls.of(load_game(text))

    @classmethod
    def of(cls, game: BaseGame[Any, Any]) -> Self:
        """The session of a loaded game. If another program saved it, every player is a person."""
        notes = game.notes
        if notes is None or (isinstance(notes, dict) and "computers" not in notes):
            people = (None,) * len(game.players)
            return cls(game, people, chosen_seed=True, id=_id_from(game.to_json()))
        with naming("console", parameter=None):
            return cls(game, **_fields_from(notes, game))


def read_game(path: str | Path) -> Session:
    """The session in a save file."""
    game = load_game(Path(path))
    with naming(path):
        return Session.of(game)


def _fields_from(notes: object, game: BaseGame[Any, Any]) -> dict[str, Any]:
    """Checks a save's notes, and returns them as the fields of a `Session`."""
    if not isinstance(notes, dict):
        raise _damaged(f"expected a table, not {short_repr(notes)}")
    game_id, computers = notes.get("id"), notes["computers"]
    if not (isinstance(game_id, str) and re.fullmatch(r"[0-9a-f]{16}", game_id)):
        raise _damaged(f"id must be 16 hexadecimal digits, not {short_repr(game_id)}")
    if not isinstance(computers, list) or len(computers) != len(game.players):
        raise _damaged("computers must have one entry for each player")
    known = [str(level) for level in yatzy.Level] if game.kind == YATZY else [COMPUTER]
    levels = tuple(
        None if level is None else known_name("level", level, known, DiceError)
        for level in computers
    )
    flags = {name: notes.get(name) for name in _REQUIRED_FLAGS}
    flags |= {name: notes.get(name, False) for name in _OPTIONAL_FLAGS}
    for name, value in flags.items():
        if not isinstance(value, bool):
            raise _damaged(f"{name} must be true or false, not {short_repr(value)}")
    return {"id": game_id, "computers": levels, **flags}


def _damaged(message: str) -> InvalidSaveError:
    return InvalidSaveError(message, code="altered_save", key="console")


def _id_from(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="replace")).hexdigest()[:16]
