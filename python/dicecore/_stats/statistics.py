"""Confidence intervals and the chi-square test, without a dependency on SciPy."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The 97.5% point of the normal distribution.
_Z = 1.959963984540054
_SLICE = 2**20
# Dice totals are skewed, so Student's 95% interval for ten games covers the mean only 93% of the
# time. It is widened by a factor of 1 + this / n, the Edgeworth correction for a skewness of 1.1.
_SKEW_WIDENING = 1.1**2 * (_Z**4 + 2 * _Z**2 - 3) / 18
# From here on, the series for Student's quantile is right to nine digits.
_MANY_DEGREES = 200


def sample_sd(values: NDArray[Any]) -> float:
    """The sample standard deviation, worked out without a copy of the whole array."""
    if len(values) < 2:
        return 0.0
    mean = values.mean()
    slices = (values[start : start + _SLICE] for start in range(0, len(values), _SLICE))
    return math.sqrt(sum(np.square(part - mean).sum() for part in slices) / (len(values) - 1))


def mean_interval(values: NDArray[Any]) -> tuple[float, float]:
    """The 95% interval for the mean: Student's, widened for skew; unbounded for a single value."""
    return student_interval(float(values.mean()), sample_sd(values), len(values))


def student_interval(mean: float, sd: float, count: int) -> tuple[float, float]:
    """`mean_interval` for a sample that is known only by its mean and standard deviation."""
    if count < 2:
        return -math.inf, math.inf
    standard_errors = student_quantile(count - 1) * (1 + _SKEW_WIDENING / count)
    margin = standard_errors * sd / math.sqrt(count)
    return mean - margin, mean + margin


def student_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t (Abramowitz and Stegun, 26.7.3 to 26.7.5)."""
    if freedom >= _MANY_DEGREES:
        terms = (
            _Z,
            (_Z**3 + _Z) / 4,
            (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
            (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        )
        return math.fsum(term / float(freedom) ** power for power, term in enumerate(terms))
    low, high = 0.0, math.pi / 2
    while low < (angle := (low + high) / 2) < high:
        low, high = (angle, high) if _student_within(angle, freedom) < 0.95 else (low, angle)
    return math.sqrt(freedom) * math.tan(angle)


def _student_within(angle: float, freedom: int) -> float:
    """The chance that |t| is below `sqrt(freedom) * tan(angle)`."""
    odd, cosine = freedom % 2, math.cos(angle)
    total, term = 0.0, math.sin(angle) * cosine**odd
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + total) / (math.pi / 2) if odd else total


def share_interval(share: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which is accurate even for few trials and for shares near 0 or 1."""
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
