"""Who finishes in front, among players whose totals are independent."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from .._odds.spread import Spread
from .stopping import Payoff

if TYPE_CHECKING:
    from numpy.typing import NDArray


def chances_to_lead(totals: list[Spread], least: int) -> NDArray[np.float64]:
    """A row for each player: the chance of leading alone, that of sharing the lead, and the share.

    A lead counts only with a total of at least `least`.
    """
    # Totals that only one player can reach are all as good as each other.
    _, equal, below = _tabulate(totals, least, sorted(total.stop for total in totals)[-2])

    def lead(tie_weight: float) -> NDArray[np.float64]:
        """Each player's chance that none is higher, counting `tie_weight` for each one level."""
        ones = np.ones((1, equal.shape[1]))
        factors = np.vstack([ones, below + tie_weight * equal, ones])
        others = np.cumprod(factors, axis=0)[:-2] * np.cumprod(factors[::-1], axis=0)[::-1][2:]
        chances: NDArray[np.float64] = (equal * others).sum(axis=1)
        return chances

    alone = lead(0)
    split = sum(weight * (lead(point) - alone) for point, weight in _tie_rule(len(totals) - 1))
    return np.column_stack([alone, lead(1) - alone, alone + split])


def share_against(rivals: list[Spread], least: int) -> Payoff:
    """The share that each total wins against these, if it is at least `least`."""
    first, equal, below = _tabulate(rivals, least, max(total.stop for total in rivals))
    alone = below.prod(axis=0)
    rule = _tie_rule(len(rivals))
    split = sum(weight * ((below + point * equal).prod(axis=0) - alone) for point, weight in rule)
    return Payoff(first - 1, np.append(0, alone + split))


def _tabulate(
    totals: list[Spread], least: int, most: int
) -> tuple[int, NDArray[np.float64], NDArray[np.float64]]:
    """The lowest total that can lead, and each player's chances of equalling and of missing each.

    The table ends with `most`, which stands for all higher totals too.
    """
    first = max(least, *(total.first for total in totals))
    last = max(most - first, 0)
    equal, below = np.zeros((2, len(totals), last + 1))
    for player, total in enumerate(totals):
        inside = total.chances[first - total.first :]
        equal[player, : min(len(inside), last)] = inside[:last]
        equal[player, last] = inside[last:].sum()
        below[player] = total.below(first).chances.sum()
    below[:, 1:] += np.cumsum(equal, axis=1)[:, :-1]
    return first, equal, below


@lru_cache(maxsize=128)
def _tie_rule(rivals: int) -> tuple[tuple[float, float], ...]:
    """Points and weights under which the mean of x^k is 1 / (k + 1), the share of a tie with k.

    That is Gauss-Legendre quadrature on 0 to 1. numpy's last digits depend on its LAPACK, so its
    points serve only as rounded first guesses for Newton's method.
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
