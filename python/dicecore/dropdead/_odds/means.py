"""Exact means and chances, as fractions.

`dice_left` is from 1 to 11, and defaults to the rules' number of dice.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from ..._checks import FACES, check_int
from ..._errors import DiceError
from .._rules import MAX_DICE, MAX_EXTRA_DICE, Effect, Rules, as_rules
from .banking import best_play, threshold
from .throws import throws_of, turn_rules


def expected(rules: Rules | None = None, dice_left: int | None = None) -> Fraction:
    """The mean score of a turn from `dice_left` dice. With a hold, it is the best possible mean.

    With a hold, many dice and a single killer, this and the other fractions take seconds, and can
    have more than the 4,300 digits that Python prints: use `float` on them.
    """
    rules, dice = _start(rules, dice_left)
    if rules.hold:
        return best_play(rules, dice).mean
    return sum(points_by_dice(rules, dice).values(), Fraction(0))


def clean_chance(rules: Rules | None = None, dice_left: int | None = None) -> Fraction:
    """The chance that no die dies in a throw of `dice_left` dice."""
    rules, dice = _start(rules, dice_left)
    return _each_throw(rules, dice, lambda effect: effect.dice_left == dice)


def expected_throws(rules: Rules | None = None, dice_left: int | None = None) -> Fraction:
    """The mean number of throws in a turn, banking for the best mean."""
    return sum(_throws_by_dice(*_start(rules, dice_left)).values(), Fraction(0))


def expected_clean_throws(rules: Rules | None = None, dice_left: int | None = None) -> Fraction:
    """The mean number of throws in a turn in which no die dies, banking for the best mean."""
    throws = _throws_by_dice(*_start(rules, dice_left))
    return sum((mean * clean_chance(rules, left) for left, mean in throws.items()), Fraction(0))


def points_by_dice(rules: Rules | None = None, dice_left: int | None = None) -> dict[int, Fraction]:
    """The mean points that a turn throws with each number of dice.

    With a hold they include points that are later forfeited, so their sum is above `expected`.
    """
    rules, dice = _start(rules, dice_left)
    return {
        left: throws * _each_throw(rules, left, lambda effect: effect.points)
        for left, throws in _throws_by_dice(rules, dice).items()
    }


def bank_from(rules: Rules, dice_left: int | None = None) -> int:
    """The lowest turn score at which to bank for the best mean, with `dice_left` dice.

    Raises:
        DiceError: The rules have no hold.
    """
    rules, dice = _start(rules, dice_left)
    if not rules.hold:
        raise DiceError(
            "these rules have no hold, so nobody banks", code="no_hold", parameter="rules"
        )
    return threshold(rules, dice)


def _start(rules: Rules | None, dice_left: int | None) -> tuple[Rules, int]:
    rules = as_rules(rules)
    dice = rules.dice if dice_left is None else dice_left
    return turn_rules(rules), check_int("dice_left", dice, 1, MAX_DICE + MAX_EXTRA_DICE)


def _each_throw(rules: Rules, dice: int, count: Callable[[Effect], int]) -> Fraction:
    """The mean of `count` over one throw."""
    total = sum(ways * count(effect) for effect, ways in throws_of(rules, dice))
    return Fraction(total, len(FACES) ** dice)


@lru_cache(maxsize=64)
def _throws_by_dice(rules: Rules, dice: int) -> dict[int, Fraction]:
    """The mean number of throws that a turn makes with each number of dice."""
    if rules.hold:
        return best_play(rules, dice).throws
    arrivals = defaultdict[int, Fraction](Fraction, {dice: Fraction(1)})
    throws = {}
    for left in range(dice, 0, -1):
        throws[left] = arrivals[left] / (1 - clean_chance(rules, left))
        for effect, ways in throws_of(rules, left):
            arrivals[effect.dice_left] += throws[left] * Fraction(ways, len(FACES) ** left)
    return throws
