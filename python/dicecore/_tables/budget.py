"""The memory that tables may take."""

import os
import re

from .._checks import check_int
from .._errors import DiceError, OverBudgetError
from .._limits import usable_memory
from .._text import short_repr

VARIABLE = "DICECORE_MEMORY"

_UNITS = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}
_DEFAULT = 4 * _UNITS["g"]
# The rest is left for threads, for numpy and for the program's own data.
_FRACTION_OF_USABLE = 0.75
_MOST = 2**63 - 1
_SIZE = re.compile(r"\s*(\d{1,19}(?:\.\d{1,2})?)\s*([kmgt]?)(?:i?b|bytes?)?\s*", re.IGNORECASE)

_chosen: int | None = None


def memory_budget() -> int:
    """The bytes that solved tables may take together, and that one job may need.

    It is what `set_memory_budget` set, or else the environment's `DICECORE_MEMORY`. The default is
    4 GB, or three quarters of the memory that the process can still get, if that is less. This
    takes account of the machine's RAM (except on Windows), a container's limit and `ulimit`.
    """
    if _chosen is not None:
        return _chosen
    if text := os.environ.get(VARIABLE):
        return _read_size(VARIABLE, text)
    return int(min(_DEFAULT, usable_memory() * _FRACTION_OF_USABLE))


def set_memory_budget(size: int | str | None) -> None:
    """Sets the budget for this process and its forks. It applies from the next table on.

    Args:
        size: Bytes, or text such as "8GB", where a KB is 1,024 bytes. None restores the default.
    """
    global _chosen
    if isinstance(size, str):
        _chosen = _read_size("size", size)
    else:
        _chosen = None if size is None else check_int("size", size, 0, _MOST)


def check_budget(job: str, needed: int) -> int:
    """Returns the budget, or raises `OverBudgetError` if the job needs more."""
    if needed > (budget := memory_budget()):
        raise OverBudgetError(
            f"{job} needs about {show_size(needed)}, which is past the memory budget of"
            f" {show_size(budget)}; {VARIABLE} or dicecore.set_memory_budget raises it",
            needed=needed,
            budget=budget,
        )
    return budget


def _read_size(name: str, text: str) -> int:
    if not (size := _SIZE.fullmatch(text[:80])):
        message = f"{name} must be a size such as 500MB or 8GB, not {short_repr(text)}"
        raise DiceError(message, code="not_a_size", parameter=name)
    return min(round(float(size[1]) * _UNITS[size[2].lower()]), _MOST)


def show_size(size: int) -> str:
    """Bytes as `281.5 MB` or `4 GB`."""
    prefix = max((p for p in _UNITS if _UNITS[p] <= size), key=_UNITS.__getitem__, default="")
    return f"{size / _UNITS[prefix]:,.1f}".removesuffix(".0") + f" {prefix.upper()}B"
