"""Released pickles look for `Solitaires` here."""

from .gym._solitaires import Solitaires

__all__ = ["Solitaires"]
