"""Released pickles look for `Row` here."""

from ._rules.rows import Row

__all__ = ["Row"]
