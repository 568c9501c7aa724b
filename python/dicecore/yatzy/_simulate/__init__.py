"""Many games at once: of one player alone, or of two against each other."""

from .alone import MeanDict, Simulation, SimulationDict, simulate
from .head_to_head import MatchResult, MatchResultDict, match

__all__ = [
    "MatchResult",
    "MatchResultDict",
    "MeanDict",
    "Simulation",
    "SimulationDict",
    "match",
    "simulate",
]
