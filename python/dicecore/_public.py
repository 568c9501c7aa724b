"""Giving a class the name of the public module that exports it."""

from collections.abc import Callable
from typing import TypeVar

_Exported = TypeVar("_Exported", bound=Callable[..., object])


def public(exported: _Exported) -> _Exported:
    """Makes pickles and tracebacks say `dicecore.yatzy.Card`, wherever the class is defined.

    Pickles that name only public modules go on opening when the private ones move.
    """
    exported.__module__ = exported.__module__.partition("._")[0]
    return exported
