"""When to bank under a hold: the stopping rule with the best mean, found exactly.

Banking now is compared with banking at the next chance, whose worth is a straight line in the
score. Looking no further is enough, because a score that favours banking still favours it once
dice have died; the tests check this for every variant. `rules` are always `turn_rules`.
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
    """What a turn comes to under the best rule."""

    mean: Fraction
    # The mean number of throws made with each number of dice.
    throws: dict[int, Fraction]


def banks_for_mean(position: Position) -> bool:
    """Whether the rule banks in this position."""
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
    """The slope and offset of the worth of throwing on and banking as soon as that is allowed."""
    slope = offset = Fraction(0)
    for effect, ways in throws_of(rules, dice):
        if not effect.forfeits:
            kept, added = (1, 0) if effect.may_bank else _next_chance(rules, effect.dice_left)
            slope += ways * kept
            offset += ways * (kept * effect.points + added)
    return slope / len(FACES) ** dice, offset / len(FACES) ** dice


@lru_cache(maxsize=32)
def best_play(rules: Rules, dice: int) -> BestPlay:
    """Follows every way in which the turn can go."""
    # Fractions would spend their time on common divisors, so chances share one denominator, with
    # a factor for each die that a turn can throw: cleanly before it banks, or while losing dice.
    lowest_face = min(set(FACES) - set(rules.killers))
    scale = len(FACES) ** (threshold(rules, dice) // lowest_face + dice * (dice + 1))
    # By dice and score, the chance of being about to throw.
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
