import numpy as np
import pytest

from dicecore import DiceError, DiceStream, audit
from dicecore._stats.statistics import chi_square_tail


class Rigged:
    def __init__(self, rig):
        self.rig = rig

    def rolls(self, count, start):
        rolls = DiceStream(3).rolls(count, start)
        self.rig(rolls)
        return rolls


def failures(rig):
    return [test.name for test in audit(Rigged(rig), 500_000).tests if not test.passed]


def test_the_stream_passes_and_the_counts_are_right():
    found, rolls = audit(DiceStream(42), 600_001), DiceStream(42).rolls(600_001)
    assert found.passed
    assert found.faces == tuple(np.bincount(rolls.ravel())[1:])
    assert found.five_alike == (rolls.min(axis=1) == rolls.max(axis=1)).sum()
    assert (found.even_mean, found.odd_mean) == pytest.approx(
        (rolls[::2].mean(), rolls[1::2].mean())
    )
    pairs = (rolls[1:-1:2] * 6 + rolls[2::2]).T
    counts = np.array([np.bincount(column)[7:] for column in pairs])
    assert found.tests[3].statistic == pytest.approx(counts.var() * counts.size / counts.mean())


def test_a_loaded_die_fails():
    def load(rolls):
        rolls[::100, 0] = 6

    assert "faces" in failures(load)


def test_dice_that_stick_together_fail():
    def stick(rolls):
        rolls[::20, 1] = rolls[::20, 0]

    assert failures(stick) == ["outcomes"]


def test_a_die_that_repeats_the_last_roll_fails():
    def repeat(rolls):
        rolls[2::32, 0] = rolls[1::32, 0]

    assert failures(repeat) == ["successive, odd to even"]


def test_impossible_faces_and_too_few_rolls_are_refused():
    with pytest.raises(DiceError, match="1 to 6"):
        audit(Rigged(lambda rolls: rolls.fill(7)))
    with pytest.raises(DiceError, match="10,000"):
        audit(DiceStream(1), 100)


def test_progress_must_be_a_function():
    with pytest.raises(TypeError, match="progress must be a function"):
        audit(DiceStream(1), progress=True)


@pytest.mark.parametrize(
    ("statistic", "freedom", "tail"),
    [(3.841459, 1, 0.05), (11.070498, 5, 0.05), (23.209251, 10, 0.01), (124.342113, 100, 0.05)],
)
def test_chi_square_tails_match_the_tables(statistic, freedom, tail):
    assert chi_square_tail(statistic, freedom) == pytest.approx(tail, abs=1e-7)
