"""The dice stream. docs/dice.md defines its format, which is frozen."""

from __future__ import annotations

import os

from .. import _core
from .._checks import DICE, Dice, check_int, job
from .._errors import DiceError
from .._lazy import np, npt
from .._public import public

KEY_BYTES = 32
GAMES = 2**64
ROLLS = 2**60
MAX_BULK = 10**9


@public
class DiceStream:
    """The rolls of one game: each is a function of the seed, the game and its number alone.

    >>> stream = DiceStream(seed=42)
    >>> stream.roll(77)
    (3, 5, 3, 6, 5)

    Args:
        seed: From 0 to 2^256 - 1. Without one, 256 bits are drawn from the operating system.
        game: Which of the seed's independent games, from 0 to 2^64 - 1.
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
        """The five faces of roll number `n`, from 0 to 2^60 - 1. It takes constant time."""
        number = check_int("a roll's number", n, 0, ROLLS - 1, parameter="n")
        return tuple(_core.roll(self._key, self._game, number))

    def rolls(
        self,
        count: int,
        start: int = 0,
        out: npt.NDArray[np.uint8] | None = None,
        threads: int | None = None,
    ) -> npt.NDArray[np.uint8]:
        """Up to 10^9 rolls at once, as a `(count, 5)` array whose row `i` is `roll(start + i)`.

        >>> DiceStream(seed=42).rolls(2, start=77)[0].tolist()
        [3, 5, 3, 6, 5]

        Args:
            out: A writable, C-contiguous `uint8` array of that shape, to fill and return.
        """
        count = check_int("count", count, 0, MAX_BULK)
        start = check_int("start", start, 0, ROLLS - 1)
        if start + count > ROLLS:
            message = "start + count passes the end of the stream, at 2^60 rolls"
            raise DiceError(message, code="past_the_last_roll", parameter="count")
        if out is None:
            out = np.empty((count, DICE), np.uint8)
        else:
            _check_out(out, count)
        _core.fill_rolls(self._key, self._game, start, out, job(threads))
        return out

    def _throw(self, count: int, first: int) -> tuple[Dice, int]:
        """`count` dice from roll number `first` on, and the number of rolls that they take."""
        faces, spent = tuple(_core.roll(self._key, self._game, first)), 1
        while len(faces) < count:
            faces += self.roll(first + spent)
            spent += 1
        return faces[:count], spent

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


def _check_out(out: npt.NDArray[np.uint8], count: int) -> None:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a numpy array, not {type(out).__name__}")
    if out.dtype != np.uint8 or out.shape != (count, DICE):
        message = (
            f"out must be uint8 of shape {(count, DICE)}, not {out.dtype} of shape {out.shape}"
        )
        raise DiceError(message, code="wrong_array", parameter="out")
    if not out.flags.writeable:
        raise DiceError("out is read-only", code="read_only_array", parameter="out")
    if not out.flags.c_contiguous:
        raise DiceError("out must be C-contiguous", code="array_not_contiguous", parameter="out")


def key_of(seed: int) -> bytes:
    """A seed as the native module takes it."""
    return check_int("seed", seed, 0, 256**KEY_BYTES - 1).to_bytes(KEY_BYTES, "little")


def check_games(name: str, count: int, start: int, most: int = MAX_BULK) -> range:
    """The numbers of `count` games from `start` on."""
    count = check_int(name, count, 1, most)
    start = check_int("start", start, 0, GAMES - 1)
    if start + count > GAMES:
        message = f"start + {name} passes a seed's last game, number 2^64 - 1"
        raise DiceError(message, code="past_the_last_game", parameter=name)
    return range(start, start + count)
