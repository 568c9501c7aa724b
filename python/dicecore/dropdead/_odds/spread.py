"""The chances of a turn's score and of several turns', with a count of what is cut off.

`rules` are always `turn_rules`.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..._checks import FACES
from ..._stats.convolution import convolve
from .._rules import Rules
from .banking import threshold
from .throws import throws_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

# What one cut may lose. A thousand turns of them stay far below the promised 1e-12.
NEGLIGIBLE = 1e-18


class Spread(NamedTuple):
    """The chances of the scores from `first` up, which leave out `omitted`."""

    first: int
    chances: NDArray[np.float64]
    omitted: float = 0.0

    @property
    def mean(self) -> float:
        """The expected score."""
        return self.first + math.fsum(self.chances * np.arange(len(self.chances)))

    @property
    def stop(self) -> int:
        """The first score beyond them all."""
        return self.first + len(self.chances)

    def shifted(self, points: int) -> Spread:
        """With so many points for certain."""
        return self._replace(first=self.first + points)

    def below(self, score: int) -> Spread:
        """Just the scores short of this one."""
        return self._replace(chances=self.chances[: max(score - self.first, 0)])

    def plus(self, other: Spread) -> Spread:
        """The sum with an independent score, less its negligible tails."""
        chances = convolve(self.chances, other.chances)
        start = int(np.searchsorted(np.cumsum(chances), NEGLIGIBLE))
        stop = len(chances) - int(np.searchsorted(np.cumsum(chances[::-1]), NEGLIGIBLE))
        omitted = self.omitted + other.omitted + chances[:start].sum() + chances[stop:].sum()
        return Spread(self.first + other.first + start, chances[start:stop], float(omitted))


def certain(score: int) -> Spread:
    """A score that is already known."""
    return Spread(score, np.ones(1))


@lru_cache(maxsize=256)
def whole_turn(rules: Rules, dice: int) -> Spread:
    """The score of a turn, played for the mean."""
    if rules.hold:
        return _banked_for_mean(rules, dice, 0)
    return play_out(rules, dice, 0, banks=np.zeros((1, dice), np.bool_))


def rest_of_turn(rules: Rules, dice: int, score: int) -> Spread:
    """The final score of a turn that throws `dice` next, played for the mean."""
    if rules.hold and score:
        return _banked_for_mean(rules, dice, score)
    return whole_turn(rules, dice).shifted(score)


def _banked_for_mean(rules: Rules, dice: int, score: int) -> Spread:
    stops = np.array([threshold(rules, left) for left in range(1, dice + 1)])
    scores = np.arange(score, max(score, stops.max()) + 1)
    return play_out(rules, dice, score, banks=scores[:, np.newaxis] >= stops)


def play_out(rules: Rules, dice: int, score: int, *, banks: NDArray[np.bool_]) -> Spread:
    """The final score of a turn that throws `dice` next, with `score` in hand.

    `banks[more, left - 1]` says whether to bank with so many more points and dice left. Its last
    row holds for all higher scores.
    """
    # For each number of dice: the chance of each effect, by dice left and by points.
    moves = np.zeros((dice + 1, dice + 1, dice * FACES[-1] + 1))
    for thrown in range(1, dice + 1):
        for effect, ways in throws_of(rules, thrown):
            moves[thrown, effect.dice_left, effect.points] = ways / len(FACES) ** thrown

    # The chance of being about to throw so many dice, by points past the score in hand.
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
    return Spread(0, chances, float(ahead.sum() + banked.sum()))


@lru_cache(maxsize=128)
def whole_turns(rules: Rules, dice: int, turns: int) -> Spread:
    """The sum of some turns."""
    if turns <= 1:
        return whole_turn(rules, dice) if turns else certain(0)
    # Split at a power of two, the parts are shared by one round of a match and the next.
    part = min(turns & -turns, turns // 2)
    return whole_turns(rules, dice, part).plus(whole_turns(rules, dice, turns - part))
