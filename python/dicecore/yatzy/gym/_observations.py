"""Positions as rows of floats, for a neural network."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._checks import FACES, check_type
from .._cards.arrays import most_saved
from .._cards.batch import Batch, CardArrays
from .._rules import Rules

# Row `f` is the one-hot code of face `f`. Row 0 is unused.
_ONE_HOT = np.eye(1 + len(FACES), len(FACES), -1, np.float32)
# The same codes packed into the bytes of one integer, so that one sum counts all six faces.
# A matrix product would also do that, but BLAS would start threads for it.
_ONE_HOT_WORD = np.eye(1 + len(FACES), 8, -1, np.uint8).view(np.uint64).ravel()


def flat_observations(batch: Batch) -> NDArray[np.float32]:
    """A batch as `dicecore/Yatzy-v1` shows it, so that a trained policy can be a `BatchPlayer`.

    There is a row for each position. docs/learning.md lists the columns.
    """
    rules, count = check_type(batch, Batch).rules, len(batch)
    shown = _ONE_HOT.take(batch.dice, axis=0).reshape(count, rules.dice * len(FACES))
    counts = np.einsum("ij->i", _ONE_HOT_WORD.take(batch.dice))
    by_face = counts.view(np.uint8).reshape(count, 8)[:, : len(FACES)]
    columns = [shown, by_face, batch.rolls_left[:, None], batch.points, *_of_cards(batch, rules)]
    if batch.rival is not None:
        lead = np.tanh((batch.total - batch.rival.total) / _most_points(rules))
        columns += [*_of_cards(batch.rival, rules), (1 + lead[:, None]) / 2]
    # Scaling all the columns at once takes half the time of scaling each.
    flat = np.concatenate(columns, axis=1, dtype=np.float32)
    flat /= _greatest_values(rules, has_rival=batch.rival is not None)
    return flat


def _of_cards(cards: CardArrays, rules: Rules) -> list[NDArray[Any]]:
    upper = np.minimum(cards.upper, _threshold(rules))
    saved = [cards.saved_rolls[:, None]] if rules.saved_rolls else []
    return [cards.filled, upper[:, None], cards.armed[:, None], *saved]


@lru_cache(maxsize=16)
def _greatest_values(rules: Rules, has_rival: bool) -> NDArray[np.float32]:
    """What each column is divided by."""
    rows, faces, saved = len(rules.rows), len(FACES), most_saved(rules)
    dice = [1] * rules.dice * faces + [rules.dice] * faces
    turn = [rules.rolls - 1 + saved] + [_most_points(rules)] * rows
    card = [1] * rows + [_threshold(rules), 1] + [saved] * rules.saved_rolls
    return np.array(dice + turn + card + [*card, 1] * has_rival, np.float32).clip(min=1)


@lru_cache(maxsize=16)
def _threshold(rules: Rules) -> int:
    return max(rules.bonus_steps, default=0)


@lru_cache(maxsize=16)
def _most_points(rules: Rules) -> int:
    """The most that any row can hold."""
    plain = [max(rules._by_roll(row, first_roll=True)) for row in rules.rows]
    tiers = [tier for face in FACES for tier in rules._tiers(face, True)]
    return max(1, *plain, *(points for tier in tiers for points in tier.points.values()))
