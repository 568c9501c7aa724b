"""The banking policy with the best mean score, found exactly.

Banking now is compared with banking at the next opportunity, whose value is linear in the score.
One step of look-ahead is enough, because a score that is worth banking is still worth banking
after dice have died. The tests check that for every variant.
"""

import math
from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ..._checks import FACES
from .._position import Position
from .._rules import Rules
from .throws import throws_of, turn_rules


class BestPlay(NamedTuple):
    """The results of a turn that is banked for the best mean."""

    mean: Fraction
    # The mean number of throws made with each number of dice.
    throws: dict[int, Fraction]


def banks_for_mean(position: Position) -> bool:
    """Whether banking now gives the best mean score."""
    if not position.can_bank:
        return False
    return position.turn_score >= threshold(turn_rules(position.rules), position.dice_left)


@lru_cache(maxsize=256)
def threshold(rules: Rules, dice: int) -> int:
    """The lowest score at which to bank with this many dice."""
    slope, offset = _next_chance(rules, dice)
    return math.ceil(offset / (1 - slope))


@lru_cache(maxsize=256)
def _next_chance(rules: Rules, dice: int) -> tuple[Fraction, Fraction]:
    """The value of throwing on and banking as soon as allowed, as `slope * score + offset`."""
    slope = offset = Fraction(0)
    for effect, ways in throws_of(rules, dice):
        if not effect.forfeits:
            kept, added = (1, 0) if effect.may_bank else _next_chance(rules, effect.dice_left)
            slope += ways * kept
            offset += ways * (kept * effect.points + added)
    return slope / len(FACES) ** dice, offset / len(FACES) ** dice


@lru_cache(maxsize=32)
def best_play(rules: Rules, dice: int) -> BestPlay:
    """Sums over every way in which a turn with so many dice can go."""
    # `Fraction` would spend most of its time reducing, so chances are integers over one `scale`.
    # It has a factor of 6 for every die that a turn can throw.
    lowest_face = min(set(FACES) - set(rules.killers))
    scale = len(FACES) ** (threshold(rules, dice) // lowest_face + dice * (dice + 1))
    # `chances[dice][score]` is the chance of making a throw with those dice and that score.
    chances = [defaultdict[int, int](int) for _ in range(dice + 1)]
    chances[dice][0] = scale
    banked, throws = 0, {}
    for left in range(dice, 0, -1):
        effects = [(effect, ways) for effect, ways in throws_of(rules, left) if not effect.forfeits]
        score, reached, stop = 0, 0, threshold(rules, left)
        while chances[left]:
            if chance := chances[left].pop(score, 0):
                reached += chance
                each_way = chance // len(FACES) ** left
                for (points, dice_left, _, may_bank), ways in effects:
                    if may_bank and score + points >= stop:
                        banked += each_way * (ways * (score + points))
                    else:
                        chances[dice_left][score + points] += each_way * ways
            score += 1
        throws[left] = Fraction(reached, scale)
    return BestPlay(Fraction(banked, scale), throws)
