"""A model of the rest of a match, in which later turns are played without regard to the score.

It is exact if everybody banks for the mean, or cannot bank. To estimate play for the win, each
player after the first gets one `chasing_turn`, which stands for the advantage of throwing later.
"""

import math
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._stats.distribution import Distribution
from .._odds.turns import NEGLIGIBLE, add, below, certain, whole_turn, whole_turns
from .._rules import Rules
from .contest import Contest
from .leading import chances_to_lead, share_against
from .stopping import Payoff, chasing_turn

# A race is computed round by round if its end is at most this many average turns away. A longer one
# is approximated by a match with as many rounds as the fastest player needs. The shorter horizon
# applies where the result would be an estimate anyway.
_HORIZON = 120
_ESTIMATE_HORIZON = 20


class Forecast(NamedTuple):
    """A contest, and the assumptions about the turns after the current one."""

    contest: Contest
    # Whether each player after the first has one `chasing_turn`.
    chasing: bool
    exact: bool

    def chances(self, turn: Distribution) -> NDArray[np.float64]:
        """Each entrant's chance of a win and of a draw, and share, given the current `turn`."""
        least = self.contest.target or 0
        by_round = [chances_to_lead(totals, least) for totals in self._last_rounds(turn)]
        return reduce(np.add, by_round)

    def _last_rounds(self, turn: Distribution) -> Iterator[list[Distribution]]:
        """For each round that may be the last, everybody's total after it.

        In a race, each distribution leaves out the cases where the target was reached earlier.
        """
        contest = self.contest
        totals = [certain(entrant.total) for entrant in contest.entrants]
        totals[contest.mover] = turn + contest.entrants[contest.mover].total
        if contest.target is None:
            yield [add(total, self._fixed_turns(index)) for index, total in enumerate(totals)]
            return
        turns = [self._turns(index) for index in range(len(totals))]
        for index in range(contest.mover + 1, len(totals)):
            totals[index] = add(totals[index], next(turns[index]))
        while True:
            yield totals
            short = [below(total, contest.target) for total in totals]
            if math.prod(total.pmf.sum() for total in short) < 100 * NEGLIGIBLE:
                return
            totals = [
                add(total, next(coming)) + entrant.bonus
                for total, coming, entrant in zip(short, turns, contest.entrants, strict=True)
            ]

    def _turns(self, index: int) -> Iterator[Distribution]:
        """An entrant's coming turns, without the bonus."""
        rules, dice = self.contest.rules, self.contest.entrants[index].dice
        first = [chasing_turn(rules, dice)] if self.chasing and index else []
        return chain(first, repeat(whole_turn(rules, dice)))

    def _fixed_turns(self, index: int) -> Distribution:
        """The sum of an entrant's coming turns in a match of fixed rounds, with the bonuses."""
        contest = self.contest
        entrant, later_rounds = contest.entrants[index], contest.later_rounds or 0
        turns = later_rounds + (index > contest.mover)
        if self.chasing and index and turns:
            points = _turns_with_one_chasing(contest.rules, entrant.dice, turns)
        else:
            points = whole_turns(contest.rules, entrant.dice, turns)
        return points + entrant.bonus * later_rounds


def forecast(contest: Contest, turn_score: int, *, to_win: bool) -> Forecast:
    """The forecast for players who bank for the win, or else for the mean."""
    is_last_turn = contest.later_rounds == 0 and contest.mover == len(contest.entrants) - 1
    leaves_choices = not is_last_turn or contest.roll_off_dice is not None
    is_estimate = to_win and contest.rules.hold and leaves_choices
    if contest.target is not None:
        rounds = min(
            (contest.target - it.total) / (whole_turn(contest.rules, it.dice).mean + it.bonus)
            for it in contest.entrants
        )
        is_rough = is_estimate and not contest.ends_this_round(turn_score)
        if rounds > (_ESTIMATE_HORIZON if is_rough else _HORIZON):
            fixed = contest._replace(target=None, later_rounds=round(rounds) - 1)
            return Forecast(fixed, chasing=is_estimate, exact=False)
    return Forecast(contest, chasing=is_estimate, exact=not is_estimate)


@lru_cache(maxsize=16)
def share_by_turn_score(forecast: Forecast) -> Payoff:
    """The current player's share of the pot, for each final score of this turn."""
    mover, target = forecast.contest.mover, forecast.contest.target
    entrant = forecast.contest.entrants[mover]
    # The share won in each round that may be the last, by the player's total after it.
    by_round = [
        share_against(totals[:mover] + totals[mover + 1 :], target or 0)
        for totals in forecast._last_rounds(certain(0))
    ]
    if target is None:
        share = by_round[0].before(forecast._fixed_turns(mover))
    else:
        # Work back from the last round: a total below the target takes its value from the next.
        turns = list(islice(forecast._turns(mover), len(by_round) - 1))
        share = by_round.pop()
        while by_round:
            arrived, short = by_round.pop(), share.before(turns.pop() + entrant.bonus)
            parts = [
                short.between(entrant.total, target),
                arrived.between(target, arrived.first + len(arrived.values)),
            ]
            share = Payoff(entrant.total, np.concatenate(parts))
    return Payoff(share.first - entrant.total, share.values)


@lru_cache(maxsize=16)
def _turns_with_one_chasing(rules: Rules, dice: int, turns: int) -> Distribution:
    return add(whole_turns(rules, dice, turns - 1), chasing_turn(rules, dice))
