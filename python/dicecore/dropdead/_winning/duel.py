"""Two players over fixed rounds with a hold, both playing to win: solved exactly.

Only the lead matters, counting all the bonuses to come. A turn that ends with some lead is worth
one less the rival's share from there, so the match is solved a turn at a time from its end.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._checks import job
from .._odds.throws import throws_of
from .._rules import Rules
from .contest import Contest
from .stopping import UNLIKELY, Payoff, Plan, depth, stopping

# The size that is solved: the turns to come, times the outcomes of throws, times the square of a
# turn's depth. It allows a few tenths of a second.
_MAX_WORK = 500_000_000
_MAX_ROUNDS = 25


class Prospects(NamedTuple):
    """A player's share and chance of a tie, by that player's lead. They have one range of leads."""

    share: Payoff
    draw: Payoff

    def for_rival(self) -> Prospects:
        """The same moment, seen from the other side."""
        first = 1 - self.share.first - len(self.share.values)
        shares, draws = 1 - self.share.values[::-1], self.draw.values[::-1]
        return Prospects(Payoff(first, shares), Payoff(first, draws))


def is_duel(contest: Contest) -> bool:
    """Whether the contest is for two, and small enough to solve. A last round always is."""
    if len(contest.entrants) != 2 or contest.later_rounds is None or not contest.rules.hold:
        return False
    rules, dice = contest.rules, max(entrant.dice for entrant in contest.entrants)
    outcomes = sum(len(throws_of(rules, thrown)) for thrown in range(1, dice + 1))
    work = 2 * contest.later_rounds * outcomes * depth(rules, dice) ** 2
    return contest.later_rounds < _MAX_ROUNDS and work <= _MAX_WORK


def after_turn(contest: Contest) -> Prospects:
    """The mover's prospects, by the score with which this turn ends."""
    first, second = contest.entrants
    later_rounds = contest.later_rounds or 0
    lead = first.total - second.total + later_rounds * (first.bonus - second.bonus)
    turns = 2 * later_rounds + 1 - contest.mover
    share, draw = _after(contest.rules, (first.dice, second.dice), tie_shares(contest)[0], turns)
    start = share.first + (lead if contest.mover else -lead)
    return Prospects(Payoff(start, share.values), Payoff(start, draw.values))


def tie_shares(contest: Contest) -> tuple[float, float]:
    """What a tie is worth to each player. In a roll-off it helps to throw second."""
    dice = contest.roll_off_dice
    first = 0.5 if dice is None else _roll_off_share(contest.rules, dice)
    return first, 1 - first


@lru_cache(maxsize=256)
def _after(rules: Rules, dice: tuple[int, int], tie: float, turns: int) -> Prospects:
    """The prospects of a player whose turn has ended, with so many turns of the match to come.

    `tie` is what a tie is worth to the first player.
    """
    if not turns:
        return _at_the_end(1 - tie)
    return _before(rules, dice[turns % 2], _after(rules, dice, tie, turns - 1)).for_rival()


def _at_the_end(tie: float) -> Prospects:
    return Prospects(Payoff(-1, np.array([0, tie, 1])), Payoff(-1, np.array([0.0, 1, 0])))


def _before(rules: Rules, dice: int, after: Prospects) -> Prospects:
    """A player's prospects as a turn opens, given those when it has ended."""
    furthest = depth(rules, dice)
    first, stop = after.share.first - furthest, after.share.first + len(after.share.values)
    ended = np.column_stack([payoff.between(first, stop) for payoff in after])
    opening = np.empty_like(ended)
    stopping(rules, dice).openings(furthest, ended, opening, job())
    # Only the leads that leave the match open are kept, between a sure loss and a sure win.
    shares = opening[:, 0]
    lost, not_won = int((shares < UNLIKELY).sum()), int((shares < 1 - UNLIKELY).sum())
    kept = np.vstack([[0, 0], opening[lost:not_won], [1, 0]])
    return Prospects(*(Payoff(first + lost - 1, column.copy()) for column in kept.T))


@lru_cache(maxsize=64)
def _roll_off_share(rules: Rules, dice: int) -> float:
    """The first player's share of a roll-off, in which a tie is worth that same share again."""
    tie = 0.5
    while True:
        after = _before(rules, dice, _at_the_end(1 - tie)).for_rival()
        turn = Plan(rules, dice, 0, after.share).scores()
        share, draw = after.share.mean(turn), after.draw.mean(turn)
        if abs(share - tie) < 10 * UNLIKELY:
            return tie
        # Newton's method: while the play stays the same, the share is a line with slope `draw`.
        tie += (share - tie) / (1 - draw)
