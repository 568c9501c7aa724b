from . import dropdead as dropdead, yatzy as yatzy
from ._core import instruction_set as instruction_set, instruction_sets as instruction_sets
from ._dice.audit import (
    Audit as Audit,
    AuditDict as AuditDict,
    ChiSquare as ChiSquare,
    ChiSquareDict as ChiSquareDict,
    RollSource as RollSource,
    audit as audit,
)
from ._dice.stream import DiceStream as DiceStream
from ._errors import (
    AmbiguousInputError as AmbiguousInputError,
    DiceError as DiceError,
    IllegalMoveError as IllegalMoveError,
    InvalidCardError as InvalidCardError,
    InvalidDiceError as InvalidDiceError,
    InvalidRulesError as InvalidRulesError,
    InvalidSaveError as InvalidSaveError,
    OverBudgetError as OverBudgetError,
    UnreadableInputError as UnreadableInputError,
)
from ._load_game import load_game as load_game
from ._play.game import BaseGame as BaseGame
from ._stats.distribution import (
    Distribution as Distribution,
    DistributionDict as DistributionDict,
    Matchup as Matchup,
    MatchupDict as MatchupDict,
)
from ._tables.budget import memory_budget as memory_budget, set_memory_budget as set_memory_budget
from ._tables.cache import (
    HeldTable as HeldTable,
    free_tables as free_tables,
    held_tables as held_tables,
)

__version__: str
