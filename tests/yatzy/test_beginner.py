"""Beginner's mean under the standard rules, from a model that shares no code with the product."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from dicecore import yatzy

FACES = range(1, 7)
ROLLS = list(combinations_with_replacement(FACES, 5))
ROWS = np.arange(13)
HOUSE, SMALL, LARGE, YATZY = 8, 9, 10, 11
SHAPES = {HOUSE: 25, SMALL: 30, LARGE: 40}
BONUS_FROM = 63


def points(roll):
    counts, total = sorted(Counter(roll).values()), sum(roll)
    run = max(n for n in FACES for low in FACES if set(range(low, low + n)) <= set(roll))
    upper = [face * roll.count(face) for face in FACES]
    alike = [total * (counts[-1] >= n) for n in (3, 4)]
    shapes = [25 * (counts == [2, 3]), 30 * (run >= 4), 40 * (run == 5)]
    return [*upper, *alike, *shapes, 50 * (counts == [5]), total]


POINTS = np.array([points(roll) for roll in ROLLS])
FIVE_ALIKE = POINTS[:, YATZY] > 0


@cache
def lands(keep):
    throws = Counter(tuple(sorted(keep + throw)) for throw in product(FACES, repeat=5 - len(keep)))
    return np.array([throws[roll] / throws.total() for roll in ROLLS])


@cache
def last_rolls(open_shapes):
    """The chance of ending a turn with each roll."""

    def keep(roll, scores):
        count, face = max((roll.count(face), face) for face in roll)
        return roll if scores[list(open_shapes)].any() else (face,) * count

    step = np.array([lands(keep(roll, scores)) for roll, scores in zip(ROLLS, POINTS, strict=True)])
    return lands(()) @ step @ step


def offers(is_open):
    """Each roll's points in each row, or -1 where it may not go."""
    offered = np.where(is_open, POINTS, -1)
    if not is_open[YATZY]:
        for own, roll in enumerate(np.flatnonzero(FIVE_ALIKE)):
            if is_open[own]:
                offered[roll, own != ROWS] = -1
            elif is_open[6:].any():
                offered[roll, :6] = -1
                for row, price in SHAPES.items():
                    offered[roll, row] = price if is_open[row] else -1
    return offered


def beginners_mean():
    # By the open rows as bits: the points to come without and with 50 in yatzy, and the chance of
    # the bonus from each upper total. Neither sways Beginner's moves.
    to_come, bonus = np.zeros((2**13, 2)), np.zeros((2**13, BONUS_FROM + 31))
    bonus[:, BONUS_FROM:] = 1
    from_totals = np.lib.stride_tricks.sliding_window_view(bonus, BONUS_FROM, axis=1)
    for card in range(1, 2**13):
        is_open = (card >> ROWS) & 1 == 1
        chances = last_rolls(tuple(row for row in SHAPES if is_open[row]))
        offered = offers(is_open)
        row, gain = offered.argmax(axis=1), offered.max(axis=1)
        after, arms = card - 2**row, (row == YATZY) & FIVE_ALIKE
        to_come[card, 0] = chances @ (gain + to_come[after, arms.astype(int)])
        to_come[card, 1] = chances @ (gain + 100 * FIVE_ALIKE + to_come[after, 1])
        bonus[card, :BONUS_FROM] = chances @ from_totals[after, gain * (row < 6)]
    return to_come[-1, 0] + 35 * bonus[-1, 0]


def test_beginners_exact_mean():
    assert yatzy.distribution("beginner").mean == pytest.approx(beginners_mean(), abs=1e-9)
