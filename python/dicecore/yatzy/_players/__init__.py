"""The solver and the computer's other ways of choosing a move."""

from ..._old_pickles import finder

__getattr__ = finder(__name__)
