"""Means, distributions and simulation of turns."""

from ..._old_pickles import finder

__getattr__ = finder(__name__)
