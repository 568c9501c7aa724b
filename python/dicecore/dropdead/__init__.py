"""Drop Dead: the rules and their variants, the game, exact odds and simulation.

>>> from dicecore import dropdead
>>> dropdead.expected()
Fraction(837242, 52117)
"""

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
from ._odds import WinChance, distribution, turns_to_reach, win_chances
from ._position import Position
from ._rules import Handicap, Rules, Throw, Tie, score_turn
from ._simulate import simulate

__all__ = [
    "Game",
    "Handicap",
    "Position",
    "Rules",
    "Throw",
    "Tie",
    "WinChance",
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
