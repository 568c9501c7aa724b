"""When to bank for any payoff, such as a share of the match. All of it takes `turn_rules`."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ... import _core
from ..._checks import FACES
from ..._stats.convolution import convolve
from .._odds.spread import Spread, play_out
from .._odds.throws import throws_of
from .._rules import Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A turn is followed as far as it has this chance of getting, and a share so near 0 or 1 is rounded.
UNLIKELY = 1e-13
# Under no rules has a turn that chance of so many points.
_FURTHEST = 1500


class Payoff(NamedTuple):
    """A value for each total from `first` up. The first and the last hold beyond them."""

    first: int
    values: NDArray[np.float64]

    def at(self, total: int) -> float:
        """The value of a total."""
        return float(self.between(total, total + 1)[0])

    def between(self, start: int, stop: int) -> NDArray[np.float64]:
        """The values of a range of totals."""
        return self.values.take(np.arange(start, stop) - self.first, mode="clip")

    def mean(self, total: Spread) -> float:
        """The expected value of an uncertain total."""
        values = self.between(total.first, total.stop)
        return math.fsum(values * total.chances)

    def before(self, gain: Spread) -> Payoff:
        """The expected value, by the total to which `gain` is yet to be added."""
        reach = len(gain.chances) - 1
        wider = self.between(self.first - reach, self.first + len(self.values) + reach)
        means = convolve(wider, gain.chances[::-1])[reach : len(wider)]
        return Payoff(self.first - reach - gain.first, means)


class Plan:
    """Best play for the rest of a turn that throws `dice` next, with `score` in hand.

    The payoff is by the turn's final score.
    """

    def __init__(self, rules: Rules, dice: int, score: int, payoff: Payoff) -> None:
        self._turn = rules, dice, score
        self._banked = payoff.between(score, score + _FURTHEST + 1)
        values = stopping(rules, dice).throwing_on(self._banked, payoff.at(0))
        self._throwing_on = values.reshape(-1, dice)

    @property
    def value(self) -> float:
        """The expected payoff."""
        return float(self._throwing_on[0, -1])

    def scores(self) -> Spread:
        """The turn's final score."""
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
def chase(rules: Rules, dice: int) -> Spread:
    """The turn of a player who knows what score is needed, whatever that is.

    Its chance of any score or more is the best chance of banking that much.
    """
    # One target serves for all, as the score in hand sets how much more is needed.
    banked = np.repeat([0.0, 1.0], _FURTHEST)
    values = stopping(rules, dice).throwing_on(banked, 0.0).reshape(-1, dice)
    at_least = np.concatenate([[1.0], values[_FURTHEST - 1 :: -1, -1]])
    at_least = np.minimum.accumulate(at_least[at_least > UNLIKELY])
    return Spread(0, at_least - np.append(at_least[1:], 0))


def depth(rules: Rules, dice: int) -> int:
    """The score past which a turn is too unlikely to follow."""
    return len(chase(rules, dice).chances)
