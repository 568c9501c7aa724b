"""Released pickles look for `MatchResult` here."""

from ._simulate import MatchResult

__all__ = ["MatchResult"]
