"""Distributions of scores, as read-only values."""

from __future__ import annotations

import math
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import _charts
from ._checks import check_type
from ._errors import DiceError
from ._text import short_repr

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._documents import PathLike

# Sums of chances carry this much rounding, which must not push a quantile to the next score.
_ROUNDING = 1e-13


class Matchup(NamedTuple):
    """The chances of one score against an independent other."""

    win: float
    draw: float
    loss: float

    @property
    def share(self) -> float:
        """The chance of winning, a draw counting half."""
        return self.win + self.draw / 2


class Distribution:
    """The chance of each whole score from 0 up. It prints as a histogram.

    >>> coin = Distribution([0.5, 0, 0.5])
    >>> coin.mean, coin.sd, coin.at_least(1)
    (1.0, 1.0, 0.5)
    """

    def __init__(self, pmf: ArrayLike, omitted: float = 0.0) -> None:
        chances = np.array(pmf, dtype=np.float64)
        is_whole = 0 <= omitted < 1 and abs(chances.sum() + omitted - 1) < 1e-9
        if chances.ndim != 1 or (chances < 0).any() or not is_whole:
            raise DiceError("a pmf is a row of chances, none negative, that add up to 1")
        self._pmf = np.trim_zeros(chances, "b")
        self._omitted = float(omitted)

    @property
    def pmf(self) -> NDArray[np.float64]:
        """A read-only array: `pmf[n]` is the chance of exactly `n`."""
        view = self._pmf.view()
        view.flags.writeable = False
        return view

    @property
    def omitted(self) -> float:
        """The probability that `pmf` leaves out, where scores have no upper bound."""
        return self._omitted

    @property
    def mean(self) -> float:
        """The expected score."""
        return math.fsum(self._pmf * np.arange(len(self._pmf)))

    @property
    def sd(self) -> float:
        """The standard deviation."""
        return math.sqrt(math.fsum(self._pmf * (np.arange(len(self._pmf)) - self.mean) ** 2))

    @property
    def median(self) -> int:
        """The 0.5 quantile."""
        return self.quantile(0.5)

    def at_least(self, score: float) -> float:
        """The chance of `score` or more."""
        return min(math.fsum(self._pmf[np.arange(len(self._pmf)) >= _number(score)]), 1.0)

    def at_most(self, score: float) -> float:
        """The chance of `score` or less."""
        return min(math.fsum(self._pmf[np.arange(len(self._pmf)) <= _number(score)]), 1.0)

    def quantile(self, q: float) -> int:
        """The lowest possible score with `at_most(score) >= q`."""
        if not 0 <= _number(q) <= 1:
            raise DiceError(f"a quantile is from 0 to 1, not {short_repr(q)}")
        scores = np.flatnonzero(self._pmf)
        place = int(np.searchsorted(np.cumsum(self._pmf[scores]), q * (1 - _ROUNDING)))
        return int(scores[-1 if q == 1 else min(place, len(scores) - 1)])

    def versus(self, other: Distribution) -> Matchup:
        """The chances of scoring more than `other`, the same, and less."""
        size = max(len(self._pmf), len(check_type(other, Distribution)._pmf))
        ours, theirs = (np.pad(d._pmf, (0, size - len(d._pmf))) for d in (self, other))
        return Matchup(
            win=math.fsum(ours[1:] * np.cumsum(theirs)[:-1]),
            draw=math.fsum(ours * theirs),
            loss=math.fsum(theirs[1:] * np.cumsum(ours)[:-1]),
        )

    def histogram(self, *, width: int = 60, beside: ArrayLike | None = None) -> str:
        """A text histogram. `beside` adds a column for simulated scores."""
        return _charts.histogram(self._pmf, self._bulk(0.995), width, beside)

    def plot(self, path: PathLike, *, title: str = "", beside: ArrayLike | None = None) -> None:
        """Draws the distribution in an image file. It needs the `plot` extra."""
        _charts.plot(self._pmf, self._bulk(0.9995), self.mean, path, title, beside)

    def _bulk(self, share: float) -> range:
        return range(self.quantile((1 - share) / 5), self.quantile(share) + 1)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution):
            return NotImplemented
        return np.array_equal(self._pmf, other._pmf)

    def __hash__(self) -> int:
        return hash(self._pmf.tobytes())

    def __str__(self) -> str:
        return self.histogram()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} mean={self.mean:.6f} sd={self.sd:.6f}>"


def _number(value: float) -> float:
    if not isinstance(value, Real) or value != value:
        raise DiceError(f"expected a number, not {short_repr(value)}")
    return value
