"""The best banking policy for a turn, given the value of each final score."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import FACES
from ..._stats.distribution import Distribution, convolve, unchecked
from .._odds.throws import throws_of
from .._odds.turns import play_out
from .._rules import Rules

# Scores less likely than this are ignored, and shares this close to 0 or 1 are rounded.
UNLIKELY = 1e-13
# Under any rules, a turn's chance of so many points is below `UNLIKELY`.
_FURTHEST = 1500


class Payoff(NamedTuple):
    """A value for each total from `first` up. Totals out of range take the nearest end's value."""

    first: int
    values: NDArray[np.float64]

    def at(self, total: int) -> float:
        return float(self.between(total, total + 1)[0])

    def between(self, start: int, stop: int) -> NDArray[np.float64]:
        return self.values.take(np.arange(start, stop) - self.first, mode="clip")

    def mean(self, total: Distribution) -> float:
        """The expected value of an uncertain total."""
        values = self.between(total.lowest, total.lowest + len(total.pmf))
        return math.fsum(values * total.pmf)

    def before(self, gain: Distribution) -> Payoff:
        """The expected value of each total, once the uncertain `gain` has been added to it."""
        reach = len(gain.pmf) - 1
        wider = self.between(self.first - reach, self.first + len(self.values) + reach)
        means = convolve(wider, gain.pmf[::-1])[reach : len(wider)]
        return Payoff(self.first - reach - gain.lowest, means)


class Policy:
    """Best play for the rest of a turn that has `score` so far and throws `dice` next.

    `payoff` gives the value of each final score of the turn.
    """

    def __init__(self, rules: Rules, dice: int, score: int, payoff: Payoff) -> None:
        self._turn = rules, dice, score
        self._banked = payoff.between(score, score + _FURTHEST + 1)
        values = stopping(rules, dice).throwing_on(self._banked, payoff.at(0))
        self._throwing_on = values.reshape(-1, dice)

    @property
    def value(self) -> float:
        return float(self._throwing_on[0, -1])

    def scores(self) -> Distribution:
        """The distribution of the turn's final score."""
        banked = self._banked[:, np.newaxis]
        return play_out(*self._turn, banks=(banked >= self._throwing_on) & (banked > 0))


@lru_cache(maxsize=64)
def stopping(rules: Rules, dice: int) -> _core.Stopping:
    """The native solver for turns of up to so many dice."""
    return _core.Stopping(
        [
            [
                (ways / len(FACES) ** thrown, effect.points, effect.dice_left, effect.may_bank)
                for effect, ways in throws_of(rules, thrown)
            ]
            for thrown in range(1, dice + 1)
        ]
    )


@lru_cache(maxsize=64)
def chasing_turn(rules: Rules, dice: int) -> Distribution:
    """An optimistic model of the turn of a player who knows what score they need.

    Its chance of each score or more is the best chance of banking that much, when aiming for it.
    """
    # One solve covers every target: starting from a higher score is like having a lower target.
    banked = np.repeat([0.0, 1.0], _FURTHEST)
    values = stopping(rules, dice).throwing_on(banked, 0.0).reshape(-1, dice)
    at_least = np.concatenate([[1.0], values[_FURTHEST - 1 :: -1, -1]])
    at_least = np.minimum.accumulate(at_least[at_least > UNLIKELY])
    return unchecked(0, at_least - np.append(at_least[1:], 0))


def depth(rules: Rules, dice: int) -> int:
    """The highest score of a turn that is likely enough to matter."""
    return len(chasing_turn(rules, dice).pmf)
