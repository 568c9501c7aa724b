"""Many games at once: of one player alone, or of two against each other."""

from .alone import MeanDict, Simulation, SimulationDict, simulate
from .head_to_head import match
from .labelled import LabelledPositions, labelled_positions
from .match_result import MatchResult, MatchResultDict, ShareDict

__all__ = [
    "LabelledPositions",
    "MatchResult",
    "MatchResultDict",
    "MeanDict",
    "ShareDict",
    "Simulation",
    "SimulationDict",
    "labelled_positions",
    "match",
    "simulate",
]
