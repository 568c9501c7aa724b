"""The chances of a sum of two independent scores."""

import numpy as np
from numpy.typing import NDArray


def convolve(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """As `numpy.convolve`, whose last digits depend on the BLAS, but adding in a fixed order."""
    shorter, longer = sorted((first, second), key=len)
    sums = np.zeros(len(shorter) + len(longer) - 1)
    for shift, chance in enumerate(shorter):
        sums[shift : shift + len(longer)] += chance * longer
    return sums
