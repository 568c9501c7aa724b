"""The base of values whose constructors do more than a dataclass's can."""

from typing import TYPE_CHECKING, NoReturn


class Frozen:
    """Refuses assignment, except through `_set`."""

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
