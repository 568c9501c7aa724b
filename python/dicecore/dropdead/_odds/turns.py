"""The distributions of one turn's score and of several turns' total.

Scores have no upper bound, so negligible tails are cut off and counted in `omitted`.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._checks import FACES
from ..._stats.distribution import Distribution, convolve, unchecked
from .._rules import Rules
from .banking import threshold
from .throws import throws_of

# The probability that one cut may lose. A thousand turns then lose far less than 1e-12.
NEGLIGIBLE = 1e-18


def certain(score: int) -> Distribution:
    """The distribution of a score that is already known."""
    return unchecked(score, np.ones(1))


def add(first: Distribution, second: Distribution) -> Distribution:
    """Like `first + second`, but cuts off negligible tails and accepts the results of `below`."""
    pmf = convolve(first.pmf, second.pmf)
    start = int(pmf.cumsum().searchsorted(NEGLIGIBLE))
    stop = len(pmf) - int(pmf[::-1].cumsum().searchsorted(NEGLIGIBLE))
    omitted = first.omitted + second.omitted + pmf[:start].sum() + pmf[stop:].sum()
    return unchecked(first.lowest + second.lowest + start, pmf[start:stop], float(omitted))


def below(scores: Distribution, limit: int) -> Distribution:
    """The part of a distribution below `limit`. Its chances add up to less than 1."""
    return unchecked(scores.lowest, scores.pmf[: max(limit - scores.lowest, 0)], scores.omitted)


@lru_cache(maxsize=256)
def whole_turn(rules: Rules, dice: int) -> Distribution:
    """The score of a turn, banking for the best mean."""
    if rules.hold:
        return _banked_for_mean(rules, dice, 0)
    return play_out(rules, dice, 0, banks=np.zeros((1, dice), np.bool_))


def rest_of_turn(rules: Rules, dice: int, score: int) -> Distribution:
    """The final score of a turn that has `score` and throws `dice` next, banking for the mean."""
    if rules.hold and score:
        return _banked_for_mean(rules, dice, score)
    return whole_turn(rules, dice) + score


def _banked_for_mean(rules: Rules, dice: int, score: int) -> Distribution:
    stops = np.array([threshold(rules, left) for left in range(1, dice + 1)])
    scores = np.arange(score, max(score, stops.max()) + 1)
    return play_out(rules, dice, score, banks=scores[:, np.newaxis] >= stops)


def play_out(rules: Rules, dice: int, score: int, *, banks: NDArray[np.bool_]) -> Distribution:
    """The final score of a turn that has `score` so far and throws `dice` next.

    `banks[more, left - 1]` is the policy: whether to bank with `more` further points and `left`
    dice. Its last row also applies to all higher scores.
    """
    # `moves[thrown, left, points]` is the chance that a throw leaves so many dice and points.
    moves = np.zeros((dice + 1, dice + 1, dice * FACES[-1] + 1))
    for thrown in range(1, dice + 1):
        for effect, ways in throws_of(rules, thrown):
            moves[thrown, effect.dice_left, effect.points] = ways / len(FACES) ** thrown

    # Each pass of the loop handles one score, from the lowest up. `ahead[left, more]` is the chance
    # of throwing `left` dice with `more` points above that score.
    ahead = np.zeros_like(moves[0])
    ahead[dice, 0] = 1
    banked, forfeited = np.zeros(moves.shape[2]), 0.0
    ends: list[float] = []
    while ahead.sum() + banked.sum() > NEGLIGIBLE:
        banks_ahead = banks.take(len(ends) + np.arange(len(banked)), axis=0, mode="clip").T
        for thrown in range(dice, 0, -1):
            flow = ahead[thrown, 0] * moves[thrown]
            stopped = flow[thrown] * banks_ahead[thrown - 1]
            banked += stopped
            flow[thrown] -= stopped
            ahead += flow
        dropped_dead = ahead[0, 0]
        forfeited += dropped_dead * rules.hold
        ends.append(banked[0] + dropped_dead * (not rules.hold))
        ahead[:, 0] = banked[0] = 0
        ahead, banked = np.roll(ahead, -1, axis=1), np.roll(banked, -1)
    chances = np.concatenate([np.zeros(score), ends])
    chances[0] += forfeited
    return unchecked(0, chances, float(ahead.sum() + banked.sum()))


@lru_cache(maxsize=128)
def whole_turns(rules: Rules, dice: int, turns: int) -> Distribution:
    """The total of several turns, banking for the best mean."""
    if turns <= 1:
        return whole_turn(rules, dice) if turns else certain(0)
    # Splitting at a power of two lets the next round of a match reuse the cached parts.
    part = min(turns & -turns, turns // 2)
    return add(whole_turns(rules, dice, part), whole_turns(rules, dice, turns - part))
