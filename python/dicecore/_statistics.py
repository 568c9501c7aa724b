"""The little statistics that reports on samples need."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The 97.5% point of the normal distribution.
_Z = 1.959963984540054
_SLICE = 2**20


def sample_sd(values: NDArray[Any]) -> float:
    """The sample standard deviation, worked out without a copy of the whole array."""
    if len(values) < 2:
        return 0.0
    mean = values.mean()
    slices = (values[start : start + _SLICE] for start in range(0, len(values), _SLICE))
    return math.sqrt(sum(np.square(part - mean).sum() for part in slices) / (len(values) - 1))


def mean_interval(values: NDArray[Any]) -> tuple[float, float]:
    """The 95% interval for the mean; unbounded for a single value."""
    margin = _Z * sample_sd(values) / math.sqrt(len(values)) if len(values) > 1 else math.inf
    mean = float(values.mean())
    return mean - margin, mean + margin


def share_interval(share: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for few trials and for shares near 0 or 1."""
    prior = _Z**2 / trials
    middle = (share + prior / 2) / (1 + prior)
    margin = math.sqrt(prior * share * (1 - share) + prior**2 / 4) / (1 + prior)
    return max(min(middle - margin, share), 0.0), min(max(middle + margin, share), 1.0)


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large, by the finite sum for whole `freedom`."""
    if statistic <= 0:
        return 1.0
    half = statistic / 2
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(math.fsum(terms) + (math.erfc(math.sqrt(half)) if freedom % 2 else 0), 1.0)
