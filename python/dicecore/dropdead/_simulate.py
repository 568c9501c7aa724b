"""Turns in bulk."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import _core
from .._checks import FACES, Progress, job
from .._stream import DiceStream, check_games, key_of
from ._means import bank_from
from ._rules import Rules, as_rules, effect

if TYPE_CHECKING:
    from numpy.typing import NDArray


class _Tables(NamedTuple):
    """All that the native module knows of a variant."""

    kills: list[bool]
    # By dice dead in a throw.
    scores: list[bool]
    may_bank: list[bool]
    # By dice left after it.
    forfeits: list[bool]
    bank_from: list[int]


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
    scores = np.empty(len(games), np.int32)
    _core.simulate_drop_dead(_tables(rules), key, games.start, scores, work)
    return scores


def _tables(rules: Rules) -> _Tables:
    counts = range(rules.dice + 1)
    effects = [effect(rules, rules.dice, dead, survivors_total=1) for dead in counts]
    return _Tables(
        kills=[face in rules.killers for face in FACES],
        scores=[result.points > 0 for result in effects],
        may_bank=[result.may_bank for result in effects],
        forfeits=[result.forfeits for result in reversed(effects)],
        bank_from=[bank_from(rules, left) if rules.hold and left else 0 for left in counts],
    )
