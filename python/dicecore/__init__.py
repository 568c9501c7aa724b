"""A fast, exact engine for dice games: see `dicecore.yatzy` and `dicecore.dropdead`.

>>> from dicecore import DiceStream
>>> DiceStream(seed=42).roll(0)
(1, 4, 4, 4, 3)
"""

from typing import TYPE_CHECKING

from ._budget import memory_budget, set_memory_budget
from ._cache import HeldTable, free_tables, held_tables
from ._core import VERSION as _VERSION
from ._core import instruction_set, instruction_sets
from ._encodings import decode_text
from ._errors import (
    AmbiguousInputError,
    DiceError,
    IllegalMoveError,
    InvalidCardError,
    InvalidDiceError,
    InvalidRulesError,
    InvalidSaveError,
    OverBudgetError,
    UnreadableInputError,
)
from ._lazy import lazy_exports
from ._stream import DiceStream

if TYPE_CHECKING:
    from . import dropdead, yatzy
    from ._audit import Audit, AuditDict, ChiSquare, ChiSquareDict, RollSource, audit
    from ._distribution import Distribution, DistributionDict, Matchup, MatchupDict
    from ._game import BaseGame
    from ._loading import load_game
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        dropdead=["dropdead"],
        yatzy=["yatzy"],
        _audit=["Audit", "AuditDict", "ChiSquare", "ChiSquareDict", "RollSource", "audit"],
        _distribution=["Distribution", "DistributionDict", "Matchup", "MatchupDict"],
        _game=["BaseGame"],
        _loading=["load_game"],
    )

__version__: str = _VERSION

__all__ = [
    "AmbiguousInputError",
    "Audit",
    "AuditDict",
    "BaseGame",
    "ChiSquare",
    "ChiSquareDict",
    "DiceError",
    "DiceStream",
    "Distribution",
    "DistributionDict",
    "HeldTable",
    "IllegalMoveError",
    "InvalidCardError",
    "InvalidDiceError",
    "InvalidRulesError",
    "InvalidSaveError",
    "Matchup",
    "MatchupDict",
    "OverBudgetError",
    "RollSource",
    "UnreadableInputError",
    "audit",
    "decode_text",
    "dropdead",
    "free_tables",
    "held_tables",
    "instruction_set",
    "instruction_sets",
    "load_game",
    "memory_budget",
    "set_memory_budget",
    "yatzy",
]
