"""Drop Dead: the rules and their variants, the game, exact odds, advice and simulation.

>>> from dicecore import dropdead
>>> dropdead.expected()
Fraction(837242, 52117)
"""

from typing import TYPE_CHECKING

from .._lazy import lazy_exports
from ._events import Event, EventDict, ViewDict
from ._game import Game
from ._means import (
    bank_from,
    clean_chance,
    expected,
    expected_clean_throws,
    expected_throws,
    points_by_dice,
    should_bank,
)
from ._position import Position, PositionDict
from ._rules import Handicap, Rules, Throw, Tie, score_turn

if TYPE_CHECKING:
    from ._advice import WinAdvice, WinAdviceDict, advise_win
    from ._odds import WinChance, WinChanceDict, distribution, turns_to_reach, win_chances
    from ._simulate import Scores, simulate
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        _advice=["WinAdvice", "WinAdviceDict", "advise_win"],
        _odds=["WinChance", "WinChanceDict", "distribution", "turns_to_reach", "win_chances"],
        _simulate=["Scores", "simulate"],
    )

__all__ = [
    "Event",
    "EventDict",
    "Game",
    "Handicap",
    "Position",
    "PositionDict",
    "Rules",
    "Scores",
    "Throw",
    "Tie",
    "ViewDict",
    "WinAdvice",
    "WinAdviceDict",
    "WinChance",
    "WinChanceDict",
    "advise_win",
    "bank_from",
    "clean_chance",
    "distribution",
    "expected",
    "expected_clean_throws",
    "expected_throws",
    "points_by_dice",
    "score_turn",
    "should_bank",
    "simulate",
    "turns_to_reach",
    "win_chances",
]
