"""Judging one move: is it fine, a mistake, or a gamble that was right for winning?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict

from ..._checks import Job, Progress, check_bool, check_type, job
from ..._display.json_data import fields_dict
from ..._errors import OverBudgetError
from ..._public import public
from .._cards.moves import Chance, Move
from .._cards.position import Position
from .._engine.tables import is_large
from .._players.champion import champion_advice, plays_as_expert
from .._players.comparison import Gamble
from .._players.explanation import advice_on
from .._players.levels import Level, computer
from .._players.solver import solve
from .._players.winning import win_outlook
from .decision import Decision, DecisionDict, decision_for

# An estimate's error grows with the points that the rules pay, so it is given as a fraction of a
# whole game's expected total. Under the presets, the estimate charges the truly best move with a
# greater loss than this in fewer than one game in 60.
_ESTIMATE_ERROR = 0.002
# Chances of winning are computed in single precision, so closer ones count as equal.
_CHANCE_ROUNDING = 1e-6

Kind = Literal["fine", "mistake", "gamble"]


class MoveVerdictDict(TypedDict):
    """A `MoveVerdict` as plain data."""

    kind: Kind
    decision: DecisionDict
    not_followed: str | None


@public
@dataclass(frozen=True)
class MoveVerdict:
    """What `judge_move` found.

    Attributes:
        kind: A "mistake" gives up points for nothing. A "gamble" gives up points for a better
            chance of winning. Any other move is "fine".
        decision: The move beside the best one, with its `loss` and its `reason()`.
        not_followed: If the chance of winning could not be computed, why not.
    """

    kind: Kind
    decision: Decision
    not_followed: str | None = None

    def to_dict(self) -> MoveVerdictDict:
        """The verdict as plain JSON data."""
        return fields_dict(self, MoveVerdictDict)


def judge_move(
    position: Position,
    move: Move,
    *,
    winning: bool = True,
    exact: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> MoveVerdict:
    """Judges one move, as `judge` does each move of a game.

    >>> from dicecore.yatzy import Card, Keep
    >>> verdict = judge_move(Position((Card(),), 0, (2, 3, 4, 5, 5), (), 2), Keep((5, 5)))
    >>> verdict.kind, verdict.decision.best
    ('mistake', Keep(faces=(2, 3, 4, 5)))

    Args:
        position: The position before the move, with the dice rolled.
        move: One of `position.moves`.
        winning: Whether to allow for playing to win, if there is an opponent.
        exact: Solves large rules exactly, as in `review`.

    Raises:
        IllegalMoveError: A game would refuse the move.
        OverBudgetError: The solver's table would exceed `dicecore.memory_budget()`.
    """
    check_type(position, Position)._check_rolled()
    winning, work = check_bool("winning", winning), job(threads, progress)
    card = position.card
    solver = solve(card=card, exact=exact, threads=threads, progress=work.stage(0, 2).progress)
    options = solver.advise(position)
    chosen = advice_on(move, position, options)
    decision = decision_for(position, chosen, options[0], solver)
    try:
        verdict = judge_decision(decision, winning, work.stage(1, 2))
    except OverBudgetError as error:
        verdict = MoveVerdict("mistake", decision, str(error))
    work.finish()
    return verdict


def judge_decision(decision: Decision, winning: bool, work: Job) -> MoveVerdict:
    """Judges a move whose loss is known."""
    if not _is_real_loss(decision):
        return MoveVerdict("fine", decision)
    now = decision.position
    can_gamble = winning and now._rivals and not plays_as_expert(now)
    if can_gamble and (gamble := _find_gamble(decision, work)):
        return MoveVerdict("gamble", decision._as_gamble(gamble))
    return MoveVerdict("mistake", decision)


def _is_real_loss(decision: Decision) -> bool:
    """Whether the move gives up more than the estimate for large rules can account for."""
    now = decision.position
    error = 0 if decision.exact else _ESTIMATE_ERROR * solve(now.rules, exact=False).expected()
    if decision.loss <= error:
        return False
    # Under large rules Expert plays from the estimate even where the loss is known exactly.
    return not (is_large(now.rules) and decision.move == computer(Level.EXPERT).choose(now))


def is_best_for_winning(decision: Decision, work: Job) -> bool:
    """Whether no other move has a better chance of winning, by either source of advice."""
    return any(
        _chance_of(decision.move, ranking) >= ranking[0].probability
        for ranking, _ in _advice_for_winning(decision.position, work)
    )


def _find_gamble(decision: Decision, work: Job) -> Gamble | None:
    """The two chances, if the move is advised for winning or wins more often than the best."""
    for ranking, exact in _advice_for_winning(decision.position, work):
        chance, usual = _chance_of(decision.move, ranking), _chance_of(decision.best, ranking)
        if decision.move == ranking[0].move or chance > usual + _CHANCE_ROUNDING:
            return Gamble(chance, usual, exact)
    return None


def _advice_for_winning(position: Position, work: Job) -> Iterator[tuple[Sequence[Chance], bool]]:
    """The rankings that a player may have followed, each with whether it is exact.

    Champion plays from its own estimates even where `win_outlook` is exact.
    """
    outlook = win_outlook(position, threads=work.threads, progress=work.progress)
    yield outlook.moves, outlook.exact
    if outlook.exact:
        yield champion_advice(position, job(work.threads)), False


def _chance_of(move: Move, ranking: Sequence[Chance]) -> float:
    return next(option.probability for option in ranking if option.move == move)
