"""Which of the computer's levels a player's moves are most like."""

import math
from collections.abc import Sequence
from itertools import accumulate

from ..._checks import Job
from .._cards.moves import Move
from .._engine.tables import is_large
from .._players.levels import Level, computer
from .._players.solver import solve
from .decision import Decision
from .move_verdict import MoveVerdict, is_best_for_winning

# About five turns. Fewer moves say more about the dice than about the player.
_FEWEST_MOVES = 15
# Strongest first.
_BELOW_EXPERT = list(Level)[: list(Level).index(Level.EXPERT)][::-1]


def grade(verdicts: Sequence[MoveVerdict], winning: bool, work: Job) -> Level | None:
    """The strongest level that plays all of these moves, or else the one nearest in loss."""
    if len(verdicts) < _FEWEST_MOVES:
        return None
    decisions = [verdict.decision for verdict in verdicts]
    played = [decision.move for decision in decisions]
    moves = {Level.EXPERT: _moves_of(Level.EXPERT, decisions)}
    # Under large rules Champion plays as Expert for most of a game, so a game that never departs
    # from Expert's moves shows nothing of Champion.
    if is_large(decisions[0].position.rules) and played == moves[Level.EXPERT]:
        return Level.EXPERT
    faultless = all(verdict.kind != "mistake" for verdict in verdicts)
    if winning and faultless and all(is_best_for_winning(d, work) for d in decisions):
        return Level.CHAMPION
    if not any(decision.loss for decision in decisions):
        return Level.EXPERT
    for level in _BELOW_EXPERT:
        moves[level] = _moves_of(level, decisions)
        if played == moves[level]:
            return level
    loss = math.fsum(verdict.decision.loss for verdict in verdicts if verdict.kind != "gamble")
    return _nearest_level(loss, _losses(decisions, moves, work))


def _moves_of(level: Level, decisions: Sequence[Decision]) -> list[Move]:
    return [computer(level).choose(decision.position) for decision in decisions]


def _losses(
    decisions: Sequence[Decision], moves: dict[Level, list[Move]], work: Job
) -> dict[Level, float]:
    """What each level's moves would have given up, in the same positions."""
    losses = dict.fromkeys(moves, 0.0)
    for number, decision in enumerate(decisions):
        now = decision.position
        solver = solve(card=now.card, exact=decision.exact, threads=work.threads)
        loss_of = {option.move: option.loss for option in solver.advise(now)}
        for level in losses:
            losses[level] += loss_of[moves[level][number]]
    return losses


def _nearest_level(loss: float, losses: dict[Level, float]) -> Level:
    # In a single game a weaker level may happen to lose less than a stronger one. The running
    # maximum ensures that a greater loss never gets a higher grade.
    ordered = dict(zip(losses, accumulate(losses.values(), max), strict=True))
    if loss > ordered[Level.BEGINNER]:
        return Level.BEGINNER
    return min(ordered, key=lambda level: abs(ordered[level] - loss))
