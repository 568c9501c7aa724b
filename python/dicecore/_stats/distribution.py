"""Distributions of scores, as read-only values."""

import math
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._checks import check_int, check_type, job
from .._display import charts
from .._display.json_data import fields_dict
from .._errors import DiceError
from .._public import public
from .._reading.documents import PathLike
from .._text import short_repr

if TYPE_CHECKING:
    from matplotlib.axes import Axes
else:
    Axes = Any  # matplotlib is optional, and slow to import.

# `quantile` allows for this rounding error in a sum of chances, or it could give the next score.
_ROUNDING = 1e-13
_MAX_SCORE = 10**15
_MAX_SAMPLE_RANGE = 10**7
_SLICE = 2**20


class MatchupDict(TypedDict):
    """A `Matchup` as plain JSON data."""

    win: float
    draw: float
    loss: float
    share: float


class DistributionDict(TypedDict):
    """A `Distribution` as plain JSON data: `pmf[i]` is the chance of `lowest + i`."""

    mean: float
    sd: float
    quartiles: list[int]
    omitted: float
    lowest: int
    pmf: list[float]


@public
class Matchup(NamedTuple):
    """The chances of a `win`, a `draw` and a `loss` for one score against an independent other."""

    win: float
    draw: float
    loss: float

    @property
    def share(self) -> float:
        """The chance of winning, a draw counting half."""
        return self.win + self.draw / 2

    def to_dict(self) -> MatchupDict:
        """The three chances and the share, as plain JSON data."""
        return fields_dict(self, MatchupDict)


@public
class Distribution:
    """The chance of each whole score. It prints as a histogram, and draws itself in a notebook.

    Distributions add and subtract as independent scores do, and a whole number shifts one. That
    takes time in proportion to the product of their lengths.

    >>> die = Distribution([1 / 6] * 6, lowest=1)
    >>> round((die + die).at_least(11) * 36), (die - die).lowest, (die + 10).median
    (3, -5, 13)

    Args:
        pmf: The chance of each score from `lowest` up.
        omitted: The probability that `pmf` leaves out.
        lowest: The score whose chance is `pmf[0]`.
        quantity: What is counted, for a chart's axis. Equality ignores it.

    Raises:
        DiceError: The chances are not a row of numbers, none negative, that add up to 1.
    """

    # Defaults for the first version's pickles, which lack these attributes.
    _lowest = 0
    _quantity = "score"

    def __init__(
        self, pmf: ArrayLike, omitted: float = 0.0, *, lowest: int = 0, quantity: str = "score"
    ) -> None:
        try:
            chances = np.array(pmf, dtype=np.float64)
        except ValueError:
            chances = np.zeros(0)
        is_whole = 0 <= omitted < 1 and abs(chances.sum() + omitted - 1) < 1e-9
        if chances.ndim != 1 or (chances < 0).any() or not chances.any() or not is_whole:
            raise DiceError(
                "a pmf is a row of chances, none negative, that add up to 1",
                code="invalid_pmf",
                parameter="pmf",
            )
        self._pmf = np.trim_zeros(chances, "b")
        self._omitted = float(omitted)
        self._lowest = check_int("lowest", lowest, -_MAX_SCORE, _MAX_SCORE)
        self._quantity = check_type(quantity, str)

    @staticmethod
    def from_sample(scores: ArrayLike, *, quantity: str = "score") -> "Distribution":
        """The distribution of a sample of whole numbers, at most ten million apart.

        >>> Distribution.from_sample([3, 5, 5, 5]).pmf.tolist()
        [0.25, 0.0, 0.75]
        """
        sample = charts.check_sample("scores", scores)
        lowest = int(sample.min())
        size = int(sample.max()) - lowest + 1
        if size - 1 > _MAX_SAMPLE_RANGE:
            raise DiceError(
                f"scores must be no more than {_MAX_SAMPLE_RANGE:,} apart",
                code="invalid_sample",
                parameter="scores",
            )
        counts = np.zeros(size)
        for start in range(0, len(sample), _SLICE):
            part = sample[start : start + _SLICE].astype(np.int64)
            counts += np.bincount(part - lowest, minlength=size)
        return Distribution(counts / len(sample), lowest=lowest, quantity=quantity)

    @property
    def pmf(self) -> NDArray[np.float64]:
        """A read-only array: `pmf[i]` is the chance of exactly `lowest + i`."""
        view = self._pmf.view()
        view.setflags(write=False)
        return view

    @property
    def lowest(self) -> int:
        """The score at which `pmf` starts, whose chance may be 0."""
        return self._lowest

    @property
    def omitted(self) -> float:
        """The probability of the far tail that `pmf` leaves out when scores have no upper bound."""
        return self._omitted

    @property
    def quantity(self) -> str:
        """What is counted, such as "score", "turns" or "margin"."""
        return self._quantity

    @property
    def mean(self) -> float:
        """The expected score."""
        return math.fsum(self._pmf * self._scores)

    @property
    def sd(self) -> float:
        """The standard deviation."""
        return math.sqrt(math.fsum(self._pmf * (self._scores - self.mean) ** 2))

    @property
    def median(self) -> int:
        """The 0.5 quantile."""
        return self.quantile(0.5)

    def at_least(self, score: float) -> float:
        """The chance of `score` or more."""
        return min(math.fsum(self._pmf[self._scores >= _number("score", score)]), 1.0)

    def at_most(self, score: float) -> float:
        """The chance of `score` or less."""
        return min(math.fsum(self._pmf[self._scores <= _number("score", score)]), 1.0)

    def quantile(self, q: float) -> int:
        """The lowest possible score with `at_most(score) >= q`, for `q` from 0 to 1."""
        if not 0 <= _number("q", q) <= 1:
            raise DiceError(
                f"a quantile is from 0 to 1, not {short_repr(q)}",
                code="out_of_range",
                parameter="q",
            )
        possible = np.flatnonzero(self._pmf)
        place = int(np.searchsorted(np.cumsum(self._pmf[possible]), q * (1 - _ROUNDING)))
        return self._lowest + int(possible[-1 if q == 1 else min(place, len(possible) - 1)])

    def versus(self, other: "Distribution") -> Matchup:
        """The chances of scoring more than the independent score `other`, the same, and less."""
        check_type(other, Distribution)
        return Matchup(
            win=math.fsum(self._pmf * other._chances_below(self._scores)),
            draw=math.fsum(self._pmf * other._chances_of(self._scores)),
            loss=math.fsum(other._pmf * self._chances_below(other._scores)),
        )

    def to_dict(self) -> DistributionDict:
        """The main figures and every chance, as plain JSON data."""
        quartiles = [self.quantile(q) for q in (0.25, 0.5, 0.75)]
        return fields_dict(self, DistributionDict, quartiles=quartiles, pmf=self._pmf.tolist())

    def histogram(self, *, width: int = 60, beside: ArrayLike | None = None) -> str:
        """A histogram as text, `width` columns wide. Simulated scores `beside` get a column too."""
        return charts.histogram(self._chart(0.995), width, beside)

    def plot(
        self,
        path: PathLike | None = None,
        *,
        title: str = "",
        beside: ArrayLike | None = None,
        ax: Axes | None = None,
        label: str = "",
    ) -> Axes:
        """Draws the distribution with matplotlib, from the `plot` extra, and returns the axes.

        Args:
            path: An image file to write or replace. Its extension gives the format, and a name
                without one gets `.png`.
            beside: Simulated scores, to draw on top as a histogram.
            ax: The axes to draw on. The default is a new figure, which pyplot shows unless there
                is a `path`.
            label: The name in the legend: by default the `quantity`, or "exact" next to `beside`.

        Raises:
            DiceError: matplotlib is missing, or cannot draw that format.
            OSError: The file cannot be written.
        """
        return charts.plot(self._chart(0.9995), path, title, beside, ax, label)

    def _repr_svg_(self) -> str:
        return charts.svg(self._chart(0.999))

    def _chart(self, coverage: float) -> charts.Chart:
        bulk = range(self.quantile((1 - coverage) / 5), self.quantile(coverage) + 1)
        return charts.Chart(self._scores, self._pmf, bulk, self.mean, self.sd, self._quantity)

    @property
    def _scores(self) -> NDArray[np.int64]:
        return np.arange(len(self._pmf), dtype=np.int64) + self._lowest

    def _chances_of(self, scores: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.pad(self._pmf, 1).take(scores - self._lowest + 1, mode="clip")

    def _chances_below(self, scores: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.cumsum(np.pad(self._pmf, (1, 0))).take(scores - self._lowest, mode="clip")

    def _plus(self, other: "Distribution", quantity: str) -> "Distribution":
        chances = convolve(self._pmf, other._pmf)
        omitted = self._omitted + other._omitted - self._omitted * other._omitted
        # Renormalise, or the error in chances that were typed rounded would grow with each sum.
        chances *= (1 - omitted) / math.fsum(chances)
        lowest = self._lowest + other._lowest
        return Distribution(chances, omitted, lowest=lowest, quantity=quantity)

    def __add__(self, other: "Distribution | SupportsIndex") -> "Distribution":
        if isinstance(other, Distribution):
            return self._plus(other, self._quantity)
        if not isinstance(other, int | SupportsIndex):
            return NotImplemented
        lowest = check_int("lowest", self._lowest + other.__index__(), -_MAX_SCORE, _MAX_SCORE)
        return unchecked(lowest, self._pmf, self._omitted, self._quantity)

    __radd__ = __add__

    def __neg__(self) -> "Distribution":
        lowest = 1 - self._lowest - len(self._pmf)
        return Distribution(self._pmf[::-1], self._omitted, lowest=lowest, quantity=self._quantity)

    def __sub__(self, other: "Distribution | SupportsIndex") -> "Distribution":
        if isinstance(other, Distribution):
            return self._plus(-other, "margin")
        return self + -other.__index__() if isinstance(other, SupportsIndex) else NotImplemented

    def __rsub__(self, other: SupportsIndex) -> "Distribution":
        return -self + other if isinstance(other, SupportsIndex) else NotImplemented

    def _identity(self) -> tuple[int, bytes]:
        """A key for equality, which ignores leading zeros and the sign of a zero."""
        first = int(np.flatnonzero(self._pmf)[0])
        return self._lowest + first, np.abs(self._pmf[first:]).tobytes()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> str | tuple[Any, ...]:
        if type(self) is not Distribution:  # A subclass has its own constructor, and more to keep.
            return super().__reduce__()
        build = partial(Distribution, lowest=self._lowest, quantity=self._quantity)
        return build, (self._pmf.tolist(), self._omitted)

    def __str__(self) -> str:
        return self.histogram()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} mean={self.mean:.6f} sd={self.sd:.6f}>"


def unchecked(
    lowest: int, pmf: NDArray[np.float64], omitted: float = 0.0, quantity: str = "score"
) -> Distribution:
    """An intermediate result. `pmf` is not copied or checked, and may add up to less than 1."""
    result = object.__new__(Distribution)
    result._lowest, result._pmf = lowest, pmf
    result._omitted, result._quantity = omitted, quantity
    return result


def convolve(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """Like `numpy.convolve`, but with the same bits everywhere: numpy's depend on its BLAS."""
    shorter, longer = sorted(map(np.ascontiguousarray, (first, second)), key=len)
    sums = np.empty(len(shorter) + len(longer) - 1)
    # For a small sum, even asking how many cores there are would be a noticeable cost.
    is_small = len(shorter) * len(longer) < 10**6
    _core.convolve(shorter, longer, sums, job(1 if is_small else None))
    return sums


def _number(name: str, value: float) -> float:
    if not isinstance(value, Real) or value != value:
        raise DiceError(
            f"{name} must be a number, not {short_repr(value)}", code="not_a_number", parameter=name
        )
    return value
