"""Released pickles look for `Joker` here."""

from ._rules.presets import Joker

__all__ = ["Joker"]
