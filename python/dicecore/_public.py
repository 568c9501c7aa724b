"""What public classes share: the name of a public module, and being read-only."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn, TypeVar

_Exported = TypeVar("_Exported", bound=Callable[..., object])


def public(exported: _Exported) -> _Exported:
    """Makes pickles and tracebacks say `dicecore.yatzy.Card`, wherever the class is defined.

    Pickles that name only public modules go on opening when the private ones move.
    """
    exported.__module__ = exported.__module__.partition("._")[0]
    return exported


class Frozen:
    """Refuses assignment except through `_set`, for values that cannot be frozen dataclasses."""

    __slots__ = ()

    def _set(self, **fields: object) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    # A type checker that sees `__setattr__` lets any name be assigned.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> NoReturn:
            raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")
