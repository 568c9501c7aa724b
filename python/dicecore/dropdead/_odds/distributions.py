"""The exact distributions of one player's results."""

import numpy as np

from ..._checks import check_int, check_type
from ..._stats.distribution import Distribution
from .._rules import MAX_ROUNDS, MAX_TARGET, Handicap, Rules, as_rules
from .throws import turn_rules
from .turns import NEGLIGIBLE, add, below, certain, whole_turn, whole_turns


def distribution(
    rules: Rules | None = None, turns: int = 1, *, handicap: Handicap | None = None
) -> Distribution:
    """The exact distribution of the total of 1 to 1,000 turns, banking for the best mean.

    Its `omitted` is below 1e-12.

    >>> match = distribution(turns=3)
    >>> round((match - match).at_least(25), 4)
    0.2554
    """
    rules, turns = as_rules(rules), check_int("turns", turns, 1, MAX_ROUNDS)
    handicap = Handicap() if handicap is None else check_type(handicap, Handicap)
    total = whole_turns(turn_rules(rules), rules.dice + handicap.extra_dice, turns)
    impossible = np.zeros(total.lowest + handicap.bonus * turns)
    return Distribution(np.concatenate([impossible, total.pmf]), total.omitted)


def turns_to_reach(target: int, rules: Rules | None = None) -> Distribution:
    """The exact distribution of the number of turns until a total reaches `target`, up to 10,000.

    With a hold, every turn is banked for the best mean, however near the target is.
    """
    rules, target = as_rules(rules), check_int("target", target, 1, MAX_TARGET)
    turn = whole_turn(turn_rules(rules), rules.dice)
    short, chances = certain(0), [0.0]
    while short.pmf.sum() > 100 * NEGLIGIBLE:
        total = add(short, turn)
        short = below(total, target)
        chances.append(total.pmf[len(short.pmf) :].sum())
    # `omitted` is an upper bound, since `add` counts a turn's whole cut-off tail every time.
    return Distribution(chances, short.omitted + short.pmf.sum(), quantity="turns")
