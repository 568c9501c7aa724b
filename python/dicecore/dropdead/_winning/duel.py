"""The exact solution for two players with a hold and a fixed number of rounds, playing to win.

The state is the lead, including all the bonuses to come. A player's share at the end of a turn is
1 minus the rival's share at the start of the next, so the match is solved backwards, turn by turn.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._checks import job
from .._odds.throws import throws_of
from .._rules import Rules
from .contest import Contest
from .stopping import UNLIKELY, Payoff, Policy, depth, stopping

# The largest duel that is solved, which takes a few tenths of a second. Work is counted as the
# turns left, times the outcomes of a throw, times the square of `depth`.
_MAX_WORK = 500_000_000
_MAX_ROUNDS = 25


class Outlook(NamedTuple):
    """A player's share of the pot and chance of a tie, for each lead in one range."""

    share: Payoff
    draw: Payoff

    def for_rival(self) -> Outlook:
        """The same moment, seen from the other side."""
        first = 1 - self.share.first - len(self.share.values)
        shares, draws = 1 - self.share.values[::-1], self.draw.values[::-1]
        return Outlook(Payoff(first, shares), Payoff(first, draws))


def is_duel(contest: Contest) -> bool:
    """Whether the contest is for two, and small enough to solve. A last round always is."""
    if len(contest.entrants) != 2 or contest.later_rounds is None or not contest.rules.hold:
        return False
    rules, dice = contest.rules, max(entrant.dice for entrant in contest.entrants)
    outcomes = sum(len(throws_of(rules, thrown)) for thrown in range(1, dice + 1))
    work = 2 * contest.later_rounds * outcomes * depth(rules, dice) ** 2
    return contest.later_rounds < _MAX_ROUNDS and work <= _MAX_WORK


def after_turn(contest: Contest) -> Outlook:
    """The current player's outlook, for each final score of this turn."""
    first, second = contest.entrants
    later_rounds = contest.later_rounds or 0
    lead = first.total - second.total + later_rounds * (first.bonus - second.bonus)
    turns = 2 * later_rounds + 1 - contest.mover
    share, draw = _after(contest.rules, (first.dice, second.dice), tie_shares(contest)[0], turns)
    start = share.first + (lead if contest.mover else -lead)
    return Outlook(Payoff(start, share.values), Payoff(start, draw.values))


def tie_shares(contest: Contest) -> tuple[float, float]:
    """Each player's share after a tie. In a roll-off it helps to throw second."""
    dice = contest.roll_off_dice
    first = 0.5 if dice is None else _roll_off_share(contest.rules, dice)
    return first, 1 - first


@lru_cache(maxsize=256)
def _after(rules: Rules, dice: tuple[int, int], tie: float, turns: int) -> Outlook:
    """The outlook of a player whose turn has just ended, with `turns` turns left in the match.

    `tie` is the first player's share after a tie.
    """
    if not turns:
        return _at_the_end(1 - tie)
    return _before(rules, dice[turns % 2], _after(rules, dice, tie, turns - 1)).for_rival()


def _at_the_end(tie: float) -> Outlook:
    return Outlook(Payoff(-1, np.array([0, tie, 1])), Payoff(-1, np.array([0.0, 1, 0])))


def _before(rules: Rules, dice: int, after: Outlook) -> Outlook:
    """A player's outlook at the start of a turn, given the outlook at its end."""
    furthest = depth(rules, dice)
    first, stop = after.share.first - furthest, after.share.first + len(after.share.values)
    ended = np.column_stack([payoff.between(first, stop) for payoff in after])
    opening = np.empty_like(ended)
    stopping(rules, dice).openings(furthest, ended, opening, job())
    # Keep only the leads between a certain loss and a certain win.
    shares = opening[:, 0]
    lost, not_won = int((shares < UNLIKELY).sum()), int((shares < 1 - UNLIKELY).sum())
    kept = np.vstack([[0, 0], opening[lost:not_won], [1, 0]])
    return Outlook(*(Payoff(first + lost - 1, column.copy()) for column in kept.T))


@lru_cache(maxsize=64)
def _roll_off_share(rules: Rules, dice: int) -> float:
    """The first player's share in a roll-off. A tie repeats it, so this is a fixed point."""
    tie = 0.5
    while True:
        after = _before(rules, dice, _at_the_end(1 - tie)).for_rival()
        turn = Policy(rules, dice, 0, after.share).scores()
        share, draw = after.share.mean(turn), after.draw.mean(turn)
        if abs(share - tie) < 10 * UNLIKELY:
            return tie
        # Newton's method: while the play stays the same, the share is a line with slope `draw`.
        tie += (share - tie) / (1 - draw)
