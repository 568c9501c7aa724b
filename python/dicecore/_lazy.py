"""Exports that load on first use, so that a game or a hint never waits for numpy."""

import sys
from collections.abc import Callable
from importlib import import_module


def lazy_exports(
    package: str, **names_by_module: list[str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. A module that lists itself is exported whole."""
    homes = {name: module for module, names in names_by_module.items() for name in names}
    namespace = vars(sys.modules[package])

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(f"{package}.{homes[name]}")
        namespace[name] = module if name == homes[name] else getattr(module, name)
        return namespace[name]

    return load, lambda: list(namespace["__all__"])
