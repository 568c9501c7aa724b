"""Counting the outcomes of a throw."""

from collections import Counter
from functools import lru_cache

from ..._checks import FACES
from .._rules import Effect, Rules, effect


def turn_rules(rules: Rules) -> Rules:
    """Only the options that affect a turn.

    Cached functions in `_odds` and `_winning` are given these, so that variants share results.
    """
    return Rules(killers=rules.killers, mud=rules.mud, hold=rules.hold)


@lru_cache(maxsize=256)
def throws_of(rules: Rules, dice: int) -> tuple[tuple[Effect, int], ...]:
    """Each possible effect of a throw, and how many of the `6 ** dice` outcomes have it."""
    tallies = Counter({(0, 0): 1})
    for _ in range(dice):
        before, tallies = tallies, Counter()
        for (dead, total), ways in before.items():
            for face in FACES:
                after = (dead + 1, total) if face in rules.killers else (dead, total + face)
                tallies[after] += ways
    effects = Counter[Effect]()
    for (dead, total), ways in tallies.items():
        effects[effect(rules, dice, dead, total)] += ways
    return tuple(effects.items())
