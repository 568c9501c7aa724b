"""Modules that load on first use, so that a game or a hint never waits for numpy."""

from importlib import import_module


class LazyModule:
    """Stands for a module, which is imported when an attribute of it is first read."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        # Tools that walk a namespace probe for special names, and must not set off the import.
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        value = vars(self)[attribute] = getattr(import_module(self._name), attribute)
        return value
