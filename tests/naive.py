"""Yatzy solved by plain recursion over `Card`, sharing no search code with the product."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from dicecore.yatzy import Keep, Write

FACES = range(1, 7)
ROLLS = list(combinations_with_replacement(FACES, 5))
KEEPS = [keep for size in range(5) for keep in combinations_with_replacement(FACES, size)]


def _chances(keep):
    throws = product(FACES, repeat=5 - len(keep))
    counts = Counter(tuple(sorted(keep + throw)) for throw in throws)
    return [counts[roll] / counts.total() for roll in ROLLS]


LANDS = np.array([_chances(keep) for keep in KEEPS])
WITHIN = np.array([[keep in combinations(roll, len(keep)) for keep in KEEPS] for roll in ROLLS])


class Naive:
    """Best play for the mean of `payoff(final total)`."""

    def __init__(self, payoff=float):
        self.payoff = payoff
        self.value = cache(self._value)

    def _writes(self, card, roll):
        return {Write(row): self.value(card.write(row, roll)) for row in card.options(roll)}

    def _keeps(self, card, rolls_left):
        writes = worths = np.array([max(self._writes(card, roll).values()) for roll in ROLLS])
        for _ in range(rolls_left - 1):
            worths = np.maximum(writes, (WITHIN * (LANDS @ worths)).max(axis=1))
        return LANDS @ worths

    def _value(self, card):
        if not card.open_rows:
            return self.payoff(card.total)
        return self._keeps(card, card.rules.rolls)[0]

    def moves(self, card, dice, rolls_left):
        roll = tuple(sorted(dice))
        moves = self._writes(card, roll)
        if rolls_left:
            keeps = zip(
                KEEPS, self._keeps(card, rolls_left), WITHIN[ROLLS.index(roll)], strict=True
            )
            moves |= {Keep(keep): worth for keep, worth, legal in keeps if legal}
        return moves
