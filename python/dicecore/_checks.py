"""Checks of the arguments that every part of the package takes."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sized
from itertools import islice
from typing import Any, NamedTuple, SupportsIndex, TypeAlias, TypeVar

from ._errors import DiceError, InvalidDiceError, UnreadableInputError
from ._limits import usable_threads
from ._text import counted, short_repr, when

DICE = 5
FACES = (1, 2, 3, 4, 5, 6)
MAX_THREADS = 1024

Dice: TypeAlias = tuple[int, ...]
DiceLike: TypeAlias = Iterable[SupportsIndex]
Progress: TypeAlias = Callable[[float], object]

_T = TypeVar("_T")
_FACE_SET = frozenset(FACES)
_PLAIN_INT = frozenset({int})


class Job(NamedTuple):
    """The threads and the progress callback for a long native call."""

    threads: int
    progress: Progress | None

    def stage(self, start: int, total: int, size: int = 1) -> "Job":
        """The job for a stage that does `size` of the `total` work, once `start` of it is done."""
        if (progress := self.progress) is None:
            return self
        return Job(self.threads, lambda done: progress((start + done * size) / total))

    def finish(self) -> None:
        """Reports completion. Nothing else would, if the table was already in memory."""
        if self.progress:
            self.progress(1.0)


def _is_bool(value: object) -> bool:
    # numpy's bool is not a subclass of Python's. Going by the name saves importing numpy.
    return type(value).__name__ in ("bool", "bool_")


def _integer(value: object) -> int | None:
    if _is_bool(value):
        return None
    try:
        return operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        return None


def check_int(
    name: str,
    value: object,
    low: int,
    high: int,
    error: type[DiceError] = DiceError,
    *,
    parameter: str | None = None,
) -> int:
    """`value` as an int from `low` to `high`. Bools and floats are refused.

    `name` appears in the message, and is also the error's `parameter` unless that is given.
    """
    number = value if type(value) is int else _integer(value)
    if number is None or not low <= number <= high:
        all_ones = high > 2**32 and high & (high + 1) == 0
        top = f"2^{high.bit_length()} - 1" if all_ones else f"{high:,}"
        raise error(
            f"{name} must be a whole number from {low:,} to {top}, not {short_repr(value)}",
            code="not_an_integer" if number is None else "out_of_range",
            parameter=parameter or name,
            low=low,
            high=high,
        )
    return number


def check_bool(name: str, value: object, error: type[DiceError] = DiceError) -> bool:
    """`value` as a bool. Other types are refused, since the text "no" would count as true."""
    if not _is_bool(value):
        message = f"{name} must be true or false, not {short_repr(value)}"
        raise error(message, code="not_a_bool", parameter=name)
    return bool(value)


def check_type(value: _T, kind: type) -> _T:
    if not isinstance(value, kind):
        name = f"{kind.__module__.partition('._')[0]}.{kind.__name__}".removeprefix("builtins.")
        raise TypeError(f"expected a {name}, not {short_repr(value)}")
    return value


def check_table(
    name: str, value: object, error: type[DiceError], **details: Any
) -> Mapping[Any, Any]:
    """`value`, which must be a mapping. It may come from a client, so this raises `error`."""
    if not isinstance(value, Mapping):
        message = f"{name} must be a table, not {short_repr(value)}"
        raise error(message, code="wrong_type", **details)
    return value


def check_size(name: str, size: int, limit: int, unit: str, **details: Any) -> None:
    if size > limit:
        message = f"{name} is past the limit of {limit:,} {unit}"
        raise UnreadableInputError(message, code="too_large", limit=limit, **details)


def check_dice(dice: DiceLike, count: int = DICE, *, or_fewer: bool = False) -> Dice:
    """The faces as a tuple of ints, in the order given."""
    try:
        # A set or a counter would quietly lose its repeated faces.
        if isinstance(dice, (set, frozenset, dict)):
            raise TypeError
        faces = tuple(islice(dice, count + 1))
    except TypeError:
        raise InvalidDiceError(
            f"dice must be a sequence of faces, not {short_repr(dice)}", parameter="dice"
        ) from None
    if len(faces) > count or (len(faces) < count and not or_fewer):
        wanted = when(or_fewer, "at most ") + counted(count, "die", "dice")
        given = len(dice) if isinstance(dice, Sized) else "more" if faces[count:] else len(faces)
        raise InvalidDiceError(
            f"expected {wanted}, not {given}",
            code="wrong_dice_count",
            parameter="dice",
            expected=count,
        )
    if _PLAIN_INT.issuperset(map(type, faces)) and _FACE_SET.issuperset(faces):
        return faces  # type: ignore[return-value]
    return tuple(
        check_int("a die", face, 1, FACES[-1], InvalidDiceError, parameter="dice") for face in faces
    )


def job(threads: int | None = None, progress: Progress | None = None) -> Job:
    """A checked `Job`. By default it uses every core that the process may use."""
    if threads is None:
        threads = min(usable_threads(), MAX_THREADS)
    if progress is not None and not callable(progress):
        raise TypeError(
            f"progress must be a function of the fraction done, not {short_repr(progress)}"
        )
    return Job(check_int("threads", threads, 1, MAX_THREADS), progress)
