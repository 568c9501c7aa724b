"""A game together with what the console knows about it."""

import os
import re
from dataclasses import dataclass, field
from typing import Self

from ... import DiceError, InvalidSaveError, yatzy
from ..._checks import check_bool
from ..._documents import PathLike, known_name, naming, read_text
from ..._game import CONSOLE_KEY, MAX_SAVE_BYTES, BaseGame, expect_keys, parse_save
from ..arguments import DROP_DEAD
from ..text import quoted

COMPUTER = "computer"


@dataclass
class Sitting:
    """Who is a computer, and the identity under which the game is saved and counted once."""

    game: BaseGame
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
            "chosen seed": self.chosen_seed,
            "replayed": self.replayed,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def branch_off(self) -> None:
        """Makes it a game of its own, as another ending of one that is recorded."""
        self.id, self.replayed = _identity_of(self.id + self.game.to_json()), True

    def to_json(self) -> str:
        """A save that `Game.from_json` reads too."""
        notes = {name: getattr(self, name) for name in _NOTES}
        notes |= {name: True for name in _MARKS if getattr(self, name)}
        return self.game._to_json({CONSOLE_KEY: notes})

    @classmethod
    def from_json(cls, text: str) -> Self:
        """A save of either game. One made through the API has people in every seat."""
        save = parse_save(text)
        if save.get("kind") == DROP_DEAD:
            from ... import dropdead

            game: BaseGame = dropdead.Game._from_save(save)
            seats: list[str] = [COMPUTER]
        else:
            game, seats = yatzy.Game._from_save(save), list(yatzy.Level)
        if CONSOLE_KEY not in save:
            return cls(game, (None,) * len(game.players), True, False, _identity_of(text))
        with naming(CONSOLE_KEY):
            notes = expect_keys(dict.fromkeys(_MARKS, False) | save[CONSOLE_KEY], _NOTES + _MARKS)
            identity, computers = notes["id"], notes["computers"]
            if not (isinstance(identity, str) and re.fullmatch(r"[0-9a-f]{16}", identity)):
                raise InvalidSaveError(f"id must be 16 hexadecimal digits, not {quoted(identity)}")
            if not isinstance(computers, list) or len(computers) != len(game.players):
                raise InvalidSaveError("computers must have one entry for each player")
            levels = (
                c if c is None else known_name("level", c, seats, DiceError) for c in computers
            )
            chosen_seed, coach = (
                check_bool(name, notes[name]) for name in ("chosen_seed", "coach")
            )
            marks = {name: check_bool(name, notes[name]) for name in _MARKS}
            return cls(game, tuple(levels), chosen_seed, coach, identity, **marks)


_NOTES = ("id", "computers", "chosen_seed", "coach")
# These are noted only when they are true.
_MARKS = ("hinted", "replayed")


def read_game(path: PathLike) -> Sitting:
    """The game in a file."""
    with naming(path):
        return Sitting.from_json(read_text(path, MAX_SAVE_BYTES))


def _identity_of(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="replace")).hexdigest()[:16]
