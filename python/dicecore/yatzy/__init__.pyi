from ._analysis.decision import Decision as Decision, DecisionDict as DecisionDict
from ._analysis.distribution import (
    LevelDistribution as LevelDistribution,
    LevelDistributionDict as LevelDistributionDict,
    distribution as distribution,
)
from ._analysis.judgement import (
    Judgement as Judgement,
    JudgementDict as JudgementDict,
    RoundChances as RoundChances,
    RoundChancesDict as RoundChancesDict,
    Verdict as Verdict,
    VerdictDict as VerdictDict,
    judge as judge,
)
from ._analysis.move_verdict import (
    MoveVerdict as MoveVerdict,
    MoveVerdictDict as MoveVerdictDict,
    judge_move as judge_move,
)
from ._analysis.odds import RowOdds as RowOdds, RowOddsDict as RowOddsDict, odds as odds
from ._analysis.practice import Puzzle as Puzzle, PuzzleDict as PuzzleDict, practice as practice
from ._analysis.review import (
    Luck as Luck,
    LuckDict as LuckDict,
    Review as Review,
    ReviewDict as ReviewDict,
    review as review,
)
from ._bulk.labelled import (
    LabelledPositions as LabelledPositions,
    labelled_positions as labelled_positions,
)
from ._bulk.match import match as match
from ._bulk.match_result import (
    MatchResult as MatchResult,
    MatchResultDict as MatchResultDict,
    ShareDict as ShareDict,
)
from ._bulk.simulate import (
    MeanDict as MeanDict,
    Simulation as Simulation,
    SimulationDict as SimulationDict,
    simulate as simulate,
)
from ._cards.actions import action_move as action_move
from ._cards.arrays import (
    Evaluation as Evaluation,
    PositionArrays as PositionArrays,
    position_arrays as position_arrays,
)
from ._cards.batch import Batch as Batch, CardArrays as CardArrays
from ._cards.card import Card as Card, CardDict as CardDict
from ._cards.events import (
    Event as Event,
    EventDict as EventDict,
    LegalMoveDict as LegalMoveDict,
    ViewDict as ViewDict,
)
from ._cards.files import load_card as load_card
from ._cards.moves import (
    Advice as Advice,
    AdviceDict as AdviceDict,
    Chance as Chance,
    ChanceDict as ChanceDict,
    Keep as Keep,
    Move as Move,
    MoveDict as MoveDict,
    Write as Write,
    move_from_dict as move_from_dict,
)
from ._cards.position import Position as Position, PositionDict as PositionDict
from ._export import export_rules as export_rules
from ._game import Game as Game
from ._players.comparison import (
    Comparison as Comparison,
    ComparisonDict as ComparisonDict,
    Difference as Difference,
    DifferenceDict as DifferenceDict,
    Gamble as Gamble,
    GambleDict as GambleDict,
)
from ._players.duel import Duel as Duel, solve_duel as solve_duel
from ._players.explanation import Explanation as Explanation, ExplanationDict as ExplanationDict
from ._players.levels import (
    Computer as Computer,
    Level as Level,
    computer as computer,
    prepare as prepare,
    table_bytes as table_bytes,
)
from ._players.player import BatchPlayer as BatchPlayer, Player as Player, PlayerLike as PlayerLike
from ._players.solved_table import SolvedTable as SolvedTable
from ._players.solver import Solver as Solver, load_solver as load_solver, solve as solve
from ._players.target import Chase as Chase, solve_target as solve_target
from ._players.winning import (
    WinOutlook as WinOutlook,
    WinOutlookDict as WinOutlookDict,
    advise_win as advise_win,
    win_chances as win_chances,
    win_outlook as win_outlook,
)
from ._rules import (
    ALL_PRESETS as ALL_PRESETS,
    Rules as Rules,
    RulesLike as RulesLike,
)
from ._rules.files import load_rules as load_rules
from ._rules.house_rows import RowLike as RowLike
from ._rules.presets import Joker as Joker, Order as Order
from ._rules.rows import Row as Row
from ._rules.score import score as score
