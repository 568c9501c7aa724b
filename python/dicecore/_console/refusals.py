"""Checking the words that people type, and wording what is refused."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .. import DiceError, OverBudgetError
from .text import fold, listed, plain, quoted

_LONGEST_NAME = 80


@contextmanager
def naming(source: str | os.PathLike[str]) -> Iterator[None]:
    """Says which file or flag a refusal is about, in place of the parameter that it went to."""
    try:
        yield
    except DiceError as error:
        particulars = vars(error) | {"parameter": None}
        raise DiceError(f"{plain(os.fspath(source))}: {error}", **particulars) from None


def choice(kind: str, name: object, known: Iterable[str]) -> str:
    """The known name that `name` spells, in any letter case and spacing."""
    known = [str(candidate) for candidate in known]
    typed = fold(name[:_LONGEST_NAME]) if isinstance(name, str) else None
    for candidate in known:
        if fold(candidate) == typed:
            return candidate
    raise DiceError(unknown(kind, name, known), code="unknown_name", name=name)


def nearest(name: object, known: Iterable[str]) -> str | None:
    """The known name that `name` is most likely a slip for, if any."""
    from difflib import get_close_matches

    names = {fold(candidate): candidate for candidate in known}
    close = get_close_matches(fold(str(name)[:_LONGEST_NAME]), names, n=1, cutoff=0.7)
    return names[close[0]] if close else None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not known."""
    known = list(known)
    if guess := nearest(name, known):
        return f"unknown {kind} {quoted(name)}; did you mean {guess}?"
    return f"unknown {kind} {quoted(name)}; choose from {listed(known, 'or')}"


def over_budget(error: OverBudgetError) -> str:
    """The library's message, with the flag that would let the job run as its remedy."""
    cause = str(error).rpartition("; ")[0] or str(error)
    return f"{cause}; --memory {math.ceil(error.needed / 2**30)}GB raises it"


def within(name: str, number: int, low: int, high: int) -> int:
    """The number, if it is in range."""
    if not low <= number <= high:
        message = f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(number)}"
        raise DiceError(message, code="out_of_range", low=low, high=high)
    return number
