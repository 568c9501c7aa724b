"""Positions as rows of floats, for a neural network."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._checks import FACES, check_type
from .._batch import most_saved
from .._batch_view import Batch, CardArrays
from .._rules import Rules

# A row for each face. Row 0 only lets a face be the index.
_ONE_HOT = np.eye(1 + len(FACES), dtype=np.float32)[:, 1:].copy()


def flat_observations(batch: Batch) -> NDArray[np.float32]:
    """A batch as `dicecore/Yatzy-v1` shows it, so that what learnt there can be a `BatchPlayer`.

    Args:
        batch: Any positions. Those with a rival have more columns.

    Returns:
        A row for each position, whose columns docs/learning.md lists.
    """
    rules, count = check_type(batch, Batch).rules, len(batch)
    shown = _ONE_HOT.take(batch.dice, axis=0).reshape(count, rules.dice * len(FACES))
    columns = [
        shown,
        shown @ _shares_by_face(rules.dice),
        batch.rolls_left[:, np.newaxis] / max(rules.rolls - 1 + most_saved(rules), 1),
        np.multiply(batch.points, 1 / _most_points(rules), dtype=np.float32),
        *_card_columns(batch, rules),
    ]
    if batch.rival is not None:
        lead = np.tanh((batch.total - batch.rival.total) / _most_points(rules))
        columns += [*_card_columns(batch.rival, rules), (1 + lead[:, np.newaxis]) / 2]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _card_columns(cards: CardArrays, rules: Rules) -> list[NDArray[np.generic]]:
    threshold = max(rules.bonus_steps, default=0)
    upper = np.minimum(cards.upper, threshold) / max(threshold, 1)
    saved = [cards.saved_rolls / max(most_saved(rules), 1)] if rules.saved_rolls else []
    return [cards.filled, *(column[:, np.newaxis] for column in (upper, cards.armed, *saved))]


@lru_cache
def _shares_by_face(dice: int) -> NDArray[np.float32]:
    return np.tile(_ONE_HOT[1:] / dice, (dice, 1))


@lru_cache(maxsize=16)
def _most_points(rules: Rules) -> int:
    """The most that any row can hold."""
    plain = [max(rules._by_roll(row, first_roll=True)) for row in rules.rows]
    tiers = [tier for face in FACES for tier in rules._tiers(face, True)]
    return max(1, *plain, *(points for tier in tiers for points in tier.points.values()))
