"""Every way in which a throw can fall, counted."""

from collections import Counter
from functools import lru_cache

from ..._checks import FACES
from .._rules import Effect, Rules, effect


def turn_rules(rules: Rules) -> Rules:
    """Just the rules that shape a throw, so that variants share their tables."""
    return Rules(killers=rules.killers, mud=rules.mud, hold=rules.hold)


@lru_cache(maxsize=256)
def throws_of(rules: Rules, dice: int) -> tuple[tuple[Effect, int], ...]:
    """Each effect of a throw, with the number of the `6 ** dice` ways that have it."""
    tallies = Counter({(0, 0): 1})
    for _ in range(dice):
        before, tallies = tallies, Counter()
        for (dead, total), ways in before.items():
            for face in FACES:
                tallies[(dead + 1, total) if face in rules.killers else (dead, total + face)] += (
                    ways
                )
    effects = Counter[Effect]()
    for (dead, total), ways in tallies.items():
        effects[effect(rules, dice, dead, total)] += ways
    return tuple(effects.items())
