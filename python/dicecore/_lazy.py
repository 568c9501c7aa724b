"""Modules that are imported on first use, so that a game or a hint never waits for numpy.

Unlike names that are imported only for a type checker, these can be named in annotations that
`typing.get_type_hints` must read. `lazy_loader.load` would not do: asked for `numpy.typing`, it
imports numpy at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["LazyModule", "np", "npt"]


class LazyModule:
    """Stands for a module, which is imported when one of its attributes is first read."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        # Tools such as doctest probe every global for special names, which must not import it.
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        value = vars(self)[attribute] = getattr(import_module(self._name), attribute)
        return value


if TYPE_CHECKING:
    import numpy as np
    import numpy.typing as npt
else:
    np, npt = LazyModule("numpy"), LazyModule("numpy.typing")
