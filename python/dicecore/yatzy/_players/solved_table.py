"""A solved game as arrays."""

from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job
from ..._tables.cache import CACHE
from .._cards.card import Card


class SolvedTable(TypedDict):
    """What `Solver.table` gives: arrays with an entry for each card that play can reach."""

    filled: NDArray[np.bool_]
    """`(cards, rows)`: true for a filled row."""
    upper: NDArray[np.int32]
    """The total of the upper rows, capped at the bonus's last threshold; 0 with no bonus."""
    armed: NDArray[np.bool_]
    """Whether the row for five alike holds points, under rules in which that matters."""
    to_come: NDArray[np.float64]
    """The expected points still to come. A bonus already earned is not among them."""
    saved_rolls: NotRequired[NDArray[np.int32]]
    """The card's saved rolls, under rules that have them."""


# The bytes of one entry in `upper`, `armed`, `to_come` and `saved_rolls`.
_BYTES_PER_CARD = 4 + 1 + 8 + 4


def solved_table(solution: _core.Solution, root: Card, job: Job) -> SolvedTable:
    """The part of a solution that can follow `root`."""
    rules = root.rules
    cards, rows = solution.count_cards(root._state), len(rules.rows)
    CACHE.make_room(f"the table for {rules.name} as arrays", cards * (rows + _BYTES_PER_CARD))
    table = SolvedTable(
        filled=np.empty((cards, rows), np.bool_),
        upper=np.empty(cards, np.int32),
        armed=np.empty(cards, np.bool_),
        to_come=np.empty(cards),
        saved_rolls=np.empty(cards, np.int32),
    )
    solution.list_cards(root._state, {**table, "filled": table["filled"].reshape(-1)}, job)
    if not rules.saved_rolls:
        del table["saved_rolls"]
    return table
