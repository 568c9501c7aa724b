"""The dice stream. docs/dice.md defines its format, which is frozen."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from . import _core
from ._checks import DICE, Dice, check_int, job
from ._errors import DiceError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

KEY_BYTES = 32
GAMES = 2**64
ROLLS = 2**60
MAX_BULK = 10**9


class DiceStream:
    """The rolls of one game: each is a function of the seed, the game and its number alone.

    >>> stream = DiceStream(seed=42)
    >>> stream.roll(77)
    (3, 5, 3, 6, 5)

    Without a seed, 256 bits are drawn from the operating system.
    """

    __slots__ = ("_game", "_key")

    def __init__(self, seed: int | None = None, game: int = 0) -> None:
        self._key = os.urandom(KEY_BYTES) if seed is None else key_of(seed)
        self._game = check_int("game", game, 0, GAMES - 1)

    @property
    def seed(self) -> int:
        """The seed. Whoever knows it knows every roll."""
        return int.from_bytes(self._key, "little")

    @property
    def game(self) -> int:
        """Which of the seed's independent games this is."""
        return self._game

    @property
    def commitment(self) -> str:
        """A hash to publish before play, which the seed can be checked against afterwards."""
        from hashlib import sha256

        return sha256(b"dicecore" + self._key + self._game.to_bytes(8, "little")).hexdigest()

    def roll(self, n: int) -> Dice:
        """The five faces of roll `n`, in constant time."""
        return tuple(
            _core.roll(self._key, self._game, check_int("a roll's number", n, 0, ROLLS - 1))
        )

    def rolls(
        self,
        count: int,
        start: int = 0,
        out: NDArray[np.uint8] | None = None,
        threads: int | None = None,
    ) -> NDArray[np.uint8]:
        """A `(count, 5)` array whose row `i` is `roll(start + i)`; `out` if that is given."""
        import numpy as np

        count = check_int("count", count, 0, MAX_BULK)
        start = check_int("start", start, 0, ROLLS - 1)
        if start + count > ROLLS:
            raise DiceError("start + count passes the end of the stream, at 2^60 rolls")
        if out is None:
            out = np.empty((count, DICE), np.uint8)
        elif not isinstance(out, np.ndarray):
            raise TypeError(f"out must be a numpy array, not {type(out).__name__}")
        elif out.dtype != np.uint8 or out.shape != (count, DICE):
            raise DiceError(
                f"out must be uint8 of shape {(count, DICE)}, not {out.dtype} of shape {out.shape}"
            )
        elif not out.flags.writeable:
            raise DiceError("out is read-only")
        elif not out.flags.c_contiguous:
            raise DiceError("out must be C-contiguous")
        _core.fill_rolls(self._key, self._game, start, out, job(threads))
        return out

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, DiceStream):
            return NotImplemented
        return (self._key, self._game) == (other._key, other._game)

    def __hash__(self) -> int:
        return hash(self.commitment)

    def __reduce__(self) -> tuple[type[DiceStream], tuple[int, int]]:
        return type(self), (self.seed, self._game)

    def __repr__(self) -> str:
        return f"<DiceStream game={self._game} commitment={self.commitment[:16]}...>"


def key_of(seed: int) -> bytes:
    """A seed as the native module takes it."""
    return check_int("seed", seed, 0, 256**KEY_BYTES - 1).to_bytes(KEY_BYTES, "little")


def check_games(name: str, count: int, start: int, most: int = MAX_BULK) -> range:
    """The numbers of `count` games from `start` on."""
    count = check_int(name, count, 1, most)
    start = check_int("start", start, 0, GAMES - 1)
    if start + count > GAMES:
        raise DiceError(f"start + {name} passes a seed's last game, number 2^64 - 1")
    return range(start, start + count)
