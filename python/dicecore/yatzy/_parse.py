"""Released pickles look for `Command` here."""

from .text._parse import Command

__all__ = ["Command"]
