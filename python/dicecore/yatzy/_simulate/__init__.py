"""Many games at once: of one player alone, or of two against each other."""

from .alone import Simulation, simulate
from .head_to_head import MatchResult, match

__all__ = ["MatchResult", "Simulation", "match", "simulate"]
