import math

import numpy as np
import pytest

from dicecore._stats.statistics import mean_interval, student_quantile


@pytest.mark.parametrize(
    ("freedom", "from_tables"),
    [
        (3, 3.182446),
        (9, 2.262157),
        (30, 2.042272),
        (120, 1.979930),
        (200, 1.971896),
        (1000, 1.962339),
    ],
)
def test_students_quantile(freedom, from_tables):
    assert student_quantile(freedom) == pytest.approx(from_tables, abs=5e-7)


def test_students_quantile_in_closed_form():
    assert student_quantile(1) == pytest.approx(math.tan(0.475 * math.pi), rel=1e-12)
    assert student_quantile(2) == pytest.approx(0.95 * math.sqrt(2 / (1 - 0.95**2)), rel=1e-12)


def test_one_value_bounds_nothing_and_many_give_the_normal_interval():
    assert mean_interval(np.array([3])) == (-math.inf, math.inf)
    assert mean_interval(np.tile([-1, 1], 500_000)) == pytest.approx((-0.00196, 0.00196), rel=1e-4)
