"""A game together with what the console knows about it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from .. import BaseGame, InvalidSaveError, load_game, yatzy
from .._console.arguments import YATZY
from .._console.refusals import choice, naming
from .._console.text import quoted

COMPUTER = "computer"

_SWITCHES = ("chosen_seed", "coach")
# These are noted only when they are true.
_MARKS = ("hinted", "replayed")


@dataclass
class Sitting:
    """Who is a computer, and the identity under which the game is saved and counted once."""

    game: BaseGame[Any, Any]
    # For each player: None for a person, a level in Yatzy, or `COMPUTER` in Drop Dead.
    computers: tuple[str | None, ...]
    chosen_seed: bool = False
    coach: bool = False
    id: str = field(default_factory=lambda: os.urandom(8).hex())
    # Whether anybody was told a best move while the game was on.
    hinted: bool = False
    # Whether it was taken up from a moment that had been played past, so that rolls were known.
    replayed: bool = False

    @property
    def short_id(self) -> str:
        """Enough of the identity to pick the game by."""
        return self.id[:6]

    @property
    def unranked(self) -> str | None:
        """Why the game sets no records, if it does not."""
        reasons = {
            "typed dice": self.game.real_dice,
            "from a position": self.game.start is not None,
            "chosen seed": self.chosen_seed,
            "replayed": self.replayed,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def branch_off(self) -> None:
        """Makes it a game of its own, as another ending of one that is recorded."""
        self.id, self.replayed = _identity_of(self.id + self.game.to_json()), True

    def to_json(self) -> str:
        """A save that `Game.from_json` reads too."""
        notes = {name: getattr(self, name) for name in ("id", "computers", *_SWITCHES)}
        notes |= {name: True for name in _MARKS if getattr(self, name)}
        return self.game.to_json(notes=notes)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """A save of either game."""
        return cls.of(load_game(text))

    @classmethod
    def of(cls, game: BaseGame[Any, Any]) -> Self:
        """A loaded game. One that another program saved has people in every seat."""
        notes = game.notes
        if notes is None or (isinstance(notes, dict) and "computers" not in notes):
            people = (None,) * len(game.players)
            return cls(game, people, chosen_seed=True, id=_identity_of(game.to_json()))
        with naming("console"):
            return cls(game, **_checked(notes, game))


def read_game(path: str | Path) -> Sitting:
    """The game in a file."""
    game = load_game(Path(path))
    with naming(path):
        return Sitting.of(game)


def _checked(notes: object, game: BaseGame[Any, Any]) -> dict[str, Any]:
    """A save's notes as the fields of a sitting."""
    if not isinstance(notes, dict):
        raise _damaged(f"expected a table, not {quoted(notes)}")
    identity, computers = notes.get("id"), notes["computers"]
    if not (isinstance(identity, str) and re.fullmatch(r"[0-9a-f]{16}", identity)):
        raise _damaged(f"id must be 16 hexadecimal digits, not {quoted(identity)}")
    if not isinstance(computers, list) or len(computers) != len(game.players):
        raise _damaged("computers must have one entry for each player")
    known = yatzy.Level if game.kind == YATZY else [COMPUTER]
    levels = tuple(level if level is None else choice("level", level, known) for level in computers)
    truths = {name: notes.get(name) for name in _SWITCHES}
    truths |= {name: notes.get(name, False) for name in _MARKS}
    for name, value in truths.items():
        if not isinstance(value, bool):
            raise _damaged(f"{name} must be true or false, not {quoted(value)}")
    return {"id": identity, "computers": levels, **truths}


def _damaged(message: str) -> InvalidSaveError:
    return InvalidSaveError(message, code="altered_save", key="console")


def _identity_of(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="replace")).hexdigest()[:16]
