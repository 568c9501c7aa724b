"""Yatzy solved by plain recursion over `Card`, sharing no search code with the product."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from dicecore.yatzy import Keep, Write

FACES = range(1, 7)


@cache
def hand(dice):
    """The rolls, the keeps, each keep's chance of each roll, and the keeps within each roll."""
    rolls = list(combinations_with_replacement(FACES, dice))
    keeps = [keep for size in range(dice) for keep in combinations_with_replacement(FACES, size)]

    def chances(keep):
        throws = product(FACES, repeat=dice - len(keep))
        counts = Counter(tuple(sorted(keep + throw)) for throw in throws)
        return [counts[roll] / len(FACES) ** (dice - len(keep)) for roll in rolls]

    parts = [{part for size in range(dice) for part in combinations(roll, size)} for roll in rolls]
    within = [[keep in of_roll for keep in keeps] for of_roll in parts]
    return rolls, keeps, np.array([chances(keep) for keep in keeps]), np.array(within)


ROLLS, KEEPS, LANDS, WITHIN = hand(5)


class Naive:
    """Best play for the mean of `payoff(final total)`."""

    def __init__(self, payoff=float):
        self.payoff = payoff
        self.value = cache(self._value)

    def _writes(self, card, roll, rolls_left):
        return {
            Write(row): self.value(card.write(row, roll, rolls_left=rolls_left))
            for row in card.options(roll, rolls_left=rolls_left)
        }

    def _keeps(self, card, rolls_left):
        rolls, keeps, lands, within = hand(card.rules.dice)
        worths = np.zeros(len(keeps))
        for left in range(rolls_left):
            if left == 0 or card.rules.saved_rolls or card.rules.first_roll:
                writes = np.array([max(self._writes(card, roll, left).values()) for roll in rolls])
            worths = lands @ np.maximum(writes, (within * worths).max(axis=1))
        return worths

    def _value(self, card):
        if not card.open_rows:
            return self.payoff(card.total)
        return self._keeps(card, card.rules.rolls + card.saved_rolls)[0]

    def moves(self, card, dice, rolls_left):
        rolls, keeps, _, within = hand(card.rules.dice)
        roll = tuple(sorted(dice))
        moves = self._writes(card, roll, rolls_left)
        if rolls_left:
            worths = zip(
                keeps, self._keeps(card, rolls_left), within[rolls.index(roll)], strict=True
            )
            moves |= {Keep(keep): worth for keep, worth, legal in worths if legal}
        return moves
