"""The chances of a sum of two independent scores."""

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._checks import job


def convolve(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """As `numpy.convolve`, whose last digits depend on the BLAS, but adding in a fixed order."""
    shorter, longer = sorted(map(np.ascontiguousarray, (first, second)), key=len)
    sums = np.empty(len(shorter) + len(longer) - 1)
    _core.convolve(shorter, longer, sums, job())
    return sums
