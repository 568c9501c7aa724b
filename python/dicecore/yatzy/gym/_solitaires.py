"""Many games for one player, advanced an action at a time and judged against best play."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ... import _core
from ..._checks import job
from ..._stream import DiceStream, key_of
from .._batch import (
    ARMED,
    FIELDS,
    FIRST_DIE,
    ROLLS_LEFT,
    SAVED_ROLLS,
    UPPER,
    action_count,
    evaluate,
    filled_bits,
    row_flags,
)
from .._engine.compiling import native_rules
from .._engine.solutions import EMPTY
from .._levels import Level, native_level
from .._rules import Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Values that agree to this share are tied, as they are for `Solver.advise`.
_TIE = 2.0**-40


class Solitaires:
    """Game `i` is followed by game `i + count` of the same seed."""

    def __init__(self, rules: Rules, count: int, seed: int | None) -> None:
        self._rules = rules
        self._key = key_of(DiceStream(seed).seed)
        self.actions = action_count(rules)
        self._numbers = np.arange(count, dtype=np.uint64)
        self._records = np.zeros((count, FIELDS), np.uint16)
        _core.deal(native_rules(rules), self._key, EMPTY, self._numbers, self._records)
        self._judge()

    @property
    def over(self) -> NDArray[np.bool_]:
        """Which games have a full card."""
        full: NDArray[np.bool_] = filled_bits(self._records) == 2 ** len(self._rules.rows) - 1
        return full

    def deal_next(self, which: NDArray[np.bool_]) -> None:
        """Replaces some games by their successors."""
        self._numbers[which] += np.uint64(len(self._numbers))
        fresh = self._records[which]
        _core.deal(native_rules(self._rules), self._key, EMPTY, self._numbers[which], fresh)
        self._records[which] = fresh
        self._judge()

    def play(self, actions: NDArray[Any]) -> tuple[NDArray[np.float64], dict[str, Any]]:
        """Plays each action, or replaces a game that is over; gives the points and the info."""
        games, finished = np.arange(len(actions)), self.over
        legal = self.legal[games, actions]
        best = self._values[games, self._best]
        loss = best - np.where(legal, self._values[games, actions], best)
        loss[loss <= best * _TIE] = 0
        gains = np.empty(len(actions))
        rules, codes = native_rules(self._rules), actions.astype(np.uint8)
        _core.play_actions(rules, self._key, self._numbers, self._records, codes, gains)
        self.deal_next(finished)
        return gains, self.info() | {"loss": loss, "illegal": ~legal & ~finished}

    def observations(self) -> dict[str, Any]:
        """The positions, under the names that `Solver.evaluate` takes."""
        records = self._records.astype(np.int64)
        saved = {"saved_rolls": records[:, SAVED_ROLLS]} if self._rules.saved_rolls else {}
        return saved | {
            "filled": row_flags(filled_bits(self._records), self._rules).astype(np.int8),
            "upper": records[:, UPPER],
            "armed": records[:, ARMED],
            "dice": records[:, FIRST_DIE : FIRST_DIE + self._rules.dice],
            "rolls_left": records[:, ROLLS_LEFT],
        }

    def info(self) -> dict[str, Any]:
        """What is known about the actions now on offer."""
        return {
            "action_mask": self.legal.astype(np.int8),
            "best_action": self._best.astype(np.int64),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._records.shape[1] < FIELDS:
            # A released pickle has no high half of the filled rows, saved rolls or sixth die.
            self._records = np.insert(self._records, [1, 3, 10], 0, axis=1)

    def _judge(self) -> None:
        # A finished game is valued with an empty card, and then has no legal action.
        records, over = self._records.copy(), self.over
        records[over, : ROLLS_LEFT + 1] = 0
        expert = native_level(Level.EXPERT, self._rules, job())
        self._values, self.legal, self._best = evaluate(expert, self._rules, records, job())
        self.legal[over] = False
