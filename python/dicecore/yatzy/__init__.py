"""Yatzy: the rules, the game, the computer's levels and exact analysis.

>>> from dicecore import yatzy
>>> yatzy.solve().advise(yatzy.Card(), (1, 1, 6, 6, 6), rolls_left=2)[0].move
Keep(faces=(6, 6, 6))
"""

from typing import TYPE_CHECKING

from .._lazy import lazy_exports
from ._card import Card, CardDict, score
from ._card_files import load_card
from ._champion import advise_win
from ._levels import Computer, Level, computer, prepare, table_bytes
from ._moves import (
    Advice,
    AdviceDict,
    Chance,
    ChanceDict,
    Keep,
    Move,
    MoveDict,
    Write,
    move_from_dict,
)
from ._players import BatchPlayer, Player, PlayerLike
from ._position import Position, PositionDict
from ._rules import ALL_PRESETS, PRESETS, Rules, RulesLike
from ._rules.files import load_rules
from ._rules.house_rows import RowLike
from ._rules.presets import Joker, Order
from ._rules.rows import Row
from ._solver import Solver, load_solver, solve
from ._target import Chase, solve_target

if TYPE_CHECKING:
    from ._actions import action_move
    from ._batch import Evaluation, PositionArrays, position_arrays
    from ._batch_view import Batch, CardArrays
    from ._distribution import LevelDistribution, LevelDistributionDict, distribution
    from ._duel import Duel, solve_duel
    from ._events import Event, EventDict, LegalMoveDict, ViewDict
    from ._explanation import (
        Comparison,
        ComparisonDict,
        Difference,
        DifferenceDict,
        Explanation,
        ExplanationDict,
    )
    from ._game import Game
    from ._judgement import Judgement, JudgementDict, Verdict, VerdictDict, judge
    from ._odds import RowOdds, RowOddsDict, odds
    from ._practice import Puzzle, PuzzleDict, practice
    from ._resemblance import resembles
    from ._review import Decision, DecisionDict, Luck, LuckDict, Review, ReviewDict, review
    from ._simulate import (
        LabelledPositions,
        MatchResult,
        MatchResultDict,
        MeanDict,
        ShareDict,
        Simulation,
        SimulationDict,
        labelled_positions,
        match,
        simulate,
    )
    from ._solved_table import SolvedTable
    from ._winning import WinOutlook, WinOutlookDict, win_chances, win_outlook
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        _actions=["action_move"],
        _batch=["Evaluation", "PositionArrays", "position_arrays"],
        _batch_view=["Batch", "CardArrays"],
        _distribution=["LevelDistribution", "LevelDistributionDict", "distribution"],
        _duel=["Duel", "solve_duel"],
        _events=["Event", "EventDict", "LegalMoveDict", "ViewDict"],
        _explanation=[
            "Comparison",
            "ComparisonDict",
            "Difference",
            "DifferenceDict",
            "Explanation",
            "ExplanationDict",
        ],
        _game=["Game"],
        _judgement=["Judgement", "JudgementDict", "Verdict", "VerdictDict", "judge"],
        _odds=["RowOdds", "RowOddsDict", "odds"],
        _practice=["Puzzle", "PuzzleDict", "practice"],
        _resemblance=["resembles"],
        _review=["Decision", "DecisionDict", "Luck", "LuckDict", "Review", "ReviewDict", "review"],
        _solved_table=["SolvedTable"],
        _simulate=[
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
        ],
        _winning=["WinOutlook", "WinOutlookDict", "win_chances", "win_outlook"],
    )

__all__ = [
    "ALL_PRESETS",
    "PRESETS",
    "Advice",
    "AdviceDict",
    "Batch",
    "BatchPlayer",
    "Card",
    "CardArrays",
    "CardDict",
    "Chance",
    "ChanceDict",
    "Chase",
    "Comparison",
    "ComparisonDict",
    "Computer",
    "Decision",
    "DecisionDict",
    "Difference",
    "DifferenceDict",
    "Duel",
    "Evaluation",
    "Event",
    "EventDict",
    "Explanation",
    "ExplanationDict",
    "Game",
    "Joker",
    "Judgement",
    "JudgementDict",
    "Keep",
    "LabelledPositions",
    "LegalMoveDict",
    "Level",
    "LevelDistribution",
    "LevelDistributionDict",
    "Luck",
    "LuckDict",
    "MatchResult",
    "MatchResultDict",
    "MeanDict",
    "Move",
    "MoveDict",
    "Order",
    "Player",
    "PlayerLike",
    "Position",
    "PositionArrays",
    "PositionDict",
    "Puzzle",
    "PuzzleDict",
    "Review",
    "ReviewDict",
    "Row",
    "RowLike",
    "RowOdds",
    "RowOddsDict",
    "Rules",
    "RulesLike",
    "ShareDict",
    "Simulation",
    "SimulationDict",
    "SolvedTable",
    "Solver",
    "Verdict",
    "VerdictDict",
    "ViewDict",
    "WinOutlook",
    "WinOutlookDict",
    "Write",
    "action_move",
    "advise_win",
    "computer",
    "distribution",
    "judge",
    "labelled_positions",
    "load_card",
    "load_rules",
    "load_solver",
    "match",
    "move_from_dict",
    "odds",
    "position_arrays",
    "practice",
    "prepare",
    "resembles",
    "review",
    "score",
    "simulate",
    "solve",
    "solve_duel",
    "solve_target",
    "table_bytes",
    "win_chances",
    "win_outlook",
]
