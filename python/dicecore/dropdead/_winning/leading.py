"""Who finishes in front, among players whose totals are independent."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._stats.distribution import Distribution
from .stopping import Payoff


def chances_to_lead(totals: list[Distribution], least: int) -> NDArray[np.float64]:
    """For each player: the chance of leading alone, the chance of a shared lead, and the share.

    A lead counts only with a total of at least `least`.
    """
    # Totals that only one player can reach all win alike, so they share one column.
    _, equal, below = _tabulate(totals, least, sorted(map(_stop, totals))[-2])

    def lead(tie_weight: float) -> NDArray[np.float64]:
        """Each player's chance that nobody is higher, times `tie_weight` for each tied rival."""
        ones = np.ones((1, equal.shape[1]))
        factors = np.vstack([ones, below + tie_weight * equal, ones])
        others = np.cumprod(factors, axis=0)[:-2] * np.cumprod(factors[::-1], axis=0)[::-1][2:]
        chances: NDArray[np.float64] = (equal * others).sum(axis=1)
        return chances

    alone = lead(0)
    split = sum(weight * (lead(point) - alone) for point, weight in _quadrature(len(totals) - 1))
    return np.column_stack([alone, lead(1) - alone, alone + split])


def share_against(rivals: list[Distribution], least: int) -> Payoff:
    """The share of the pot that each total wins against these rivals. Below `least` it is 0."""
    first, equal, below = _tabulate(rivals, least, max(map(_stop, rivals)))
    alone = below.prod(axis=0)
    rule = _quadrature(len(rivals))
    split = sum(weight * ((below + point * equal).prod(axis=0) - alone) for point, weight in rule)
    return Payoff(first - 1, np.append(0, alone + split))


def _stop(total: Distribution) -> int:
    return total.lowest + len(total.pmf)


def _tabulate(
    totals: list[Distribution], least: int, most: int
) -> tuple[int, NDArray[np.float64], NDArray[np.float64]]:
    """The lowest total that can lead, and two tables by player and by total from there up.

    They hold the chance of exactly that total, and the chance of less. The last column is for
    `most`, and also stands for all higher totals.
    """
    first = max(least, *(total.lowest for total in totals))
    last = max(most - first, 0)
    equal, below = np.zeros((2, len(totals), last + 1))
    for player, total in enumerate(totals):
        inside = total.pmf[first - total.lowest :]
        equal[player, : min(len(inside), last)] = inside[:last]
        equal[player, last] = inside[last:].sum()
        below[player] = total.pmf[: first - total.lowest].sum()
    below[:, 1:] += np.cumsum(equal, axis=1)[:, :-1]
    return first, equal, below


@lru_cache(maxsize=128)
def _quadrature(rivals: int) -> tuple[tuple[float, float], ...]:
    """Gauss-Legendre points and weights on [0, 1], exact for polynomials of degree `rivals`.

    A tie with k rivals is worth 1 / (k + 1), which is the integral of x^k, so one integral sums
    over every set of tied players. The last digits of numpy's points depend on its LAPACK, so they
    are rounded and then refined by Newton's method.
    """
    degree, rule = rivals // 2 + 1, []
    for guess in np.polynomial.legendre.leggauss(degree)[0].tolist():
        x = round(guess, 6)
        for _ in range(5):
            previous, value = 1.0, x
            for n in range(2, degree + 1):
                previous, value = value, ((2 * n - 1) * x * value - (n - 1) * previous) / n
            slope = degree * (x * value - previous) / (x * x - 1)
            x -= value / slope
        rule.append(((x + 1) / 2, 1 / ((1 - x * x) * slope * slope)))
    return tuple(rule)
