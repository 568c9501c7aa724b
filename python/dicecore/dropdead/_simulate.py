"""Turns in bulk."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from .. import _core
from .._checks import FACES, Progress, job
from .._stream import DiceStream, check_games, key_of
from ._means import bank_from
from ._rules import Rules, as_rules, effect

if TYPE_CHECKING:
    from numpy.typing import NDArray

_NEVER = 2**31 - 1


def simulate(
    rules: Rules | None = None,
    turns: int = 100_000,
    *,
    seed: int | None = None,
    start: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> NDArray[np.int32]:
    """The scores of many turns: item `i` is the first turn of `Game(seed=seed, game=start + i)`.

    With a hold, they are banked as the computer would.
    """
    rules, games = as_rules(rules), check_games("turns", turns, start)
    key, work = key_of(DiceStream(seed).seed), job(threads, progress)
    counts = range(rules.dice + 1)
    stops = [bank_from(rules, dice) if rules.hold and dice else _NEVER for dice in counts]
    effects = []
    for thrown, dead, total in product(counts, counts, range(rules.dice * FACES[-1] + 1)):
        result = effect(rules, thrown, dead, total)
        effects.append(
            (result.points, result.forfeits, stops[thrown] if result.may_bank else _NEVER)
        )
    tables = (rules.dice, [face in rules.killers for face in FACES], effects)
    scores = np.empty(len(games), np.int32)
    _core.simulate_drop_dead(tables, key, games.start, scores, work)
    return scores
