"""Positions as numpy arrays, and the values of their actions."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ... import _core
from ..._checks import FACES, Job, check_int, check_type
from ..._errors import DiceError, IllegalMoveError
from ..._public import Frozen, public
from .._rules import Rules
from .._rules.house_rows import MAX_POINTS
from .._rules.rows import MAX_DICE
from .actions import action_count, action_move
from .card import check_card
from .moves import Move
from .position import Position
from .possible import upper_totals

# The native module takes a position as a record of 16-bit numbers, with these fields. The bits for
# the filled rows need two of them, the low half first.
_FILLED, _FILLED_HIGH, _UPPER, _ARMED, _SAVED_ROLLS, _ROLLS_LEFT, _FIRST_DIE = range(7)


class PositionArrays(TypedDict):
    """The arguments of `Solver.evaluate`. `saved_rolls` is there under rules that have them."""

    filled: NDArray[np.bool_]
    upper: NDArray[np.int64]
    armed: NDArray[np.bool_]
    dice: NDArray[np.int64]
    rolls_left: NDArray[np.int64]
    saved_rolls: NotRequired[NDArray[np.int64]]


class _EvaluationFields(NamedTuple):
    values: NDArray[np.float64]
    legal: NDArray[np.bool_]
    best: NDArray[np.uint8]


@public
class Evaluation(_EvaluationFields, Frozen):
    """The actions of `n` positions, as a named tuple. A full card has no legal one.

    Attributes:
        values: `(n, actions)`: the expected points to come after each; minus infinity if illegal.
        legal: `(n, actions)`: which are legal.
        best: `(n,)`: Expert's action.
    """

    # The rules and dice, for `move`. They are not a field, since callers unpack the tuple as three.
    _evaluated: tuple[Rules, NDArray[np.uint16]] | None = None

    @property
    def is_best(self) -> NDArray[np.bool_]:
        """`(n, actions)`: Expert's action and all that tie with it, as in `Solver.advise`."""
        tied: NDArray[np.bool_] = self._losses(self.values) == 0
        return tied

    def move(self, index: int, action: int | None = None) -> Move:
        """The move that an action stands for in position `index`. By default it is the best one.

        Raises:
            DiceError: There is no such position or action, or the card is full.
        """
        if self._evaluated is None:
            message = "this evaluation does not know its dice and rules: use action_move"
            raise DiceError(message, code="needs_rules")
        rules, dice = self._evaluated
        index = check_int("index", index, -len(dice), len(dice) - 1)
        if not self.legal[index].any():
            raise IllegalMoveError("the card is full, so there is no move", code="card_full")
        return action_move(self.best[index] if action is None else action, dice[index], rules)

    def _loss_of(self, actions: NDArray[np.int64]) -> NDArray[np.float64]:
        """The expected points lost by playing one given action in each position."""
        return self._losses(self.values[np.arange(len(actions)), actions][:, np.newaxis])[:, 0]

    def _losses(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        losses, best = np.empty(values.shape), self.values[np.arange(len(self.best)), self.best]
        _core.losses(np.require(values, np.float64, ["C", "ALIGNED"]), best, losses)
        return losses


def position_arrays(positions: Iterable[Position]) -> PositionArrays:
    """Positions as the arguments of `Solver.evaluate`. All need dice, and the same rules."""
    positions = [check_type(position, Position) for position in positions]
    if not positions:
        raise DiceError("there are no positions", code="empty", parameter="positions")
    rules = positions[0].rules
    for position in positions:
        position._check_rolled()
    states = [check_card(position.card, rules) for position in positions]
    arrays = PositionArrays(
        filled=_row_flags(np.array([state.filled for state in states]), rules),
        upper=np.array([state.upper for state in states]),
        armed=np.array([state.armed for state in states]),
        dice=np.array([position.dice for position in positions]),
        rolls_left=np.array([position.rolls_left for position in positions]),
    )
    if rules.saved_rolls:
        arrays["saved_rolls"] = np.array([state.saved_rolls for state in states])
    return arrays


def most_saved(rules: Rules) -> int:
    """The most rolls that a card can have saved."""
    return (rules.rolls - 1) * len(rules.rows) * rules.saved_rolls


def _row_flags(bits: NDArray[Any], rules: Rules) -> NDArray[np.bool_]:
    """Unpacks each bit set of rows into a row of bools."""
    flags: NDArray[np.bool_] = bits[:, None] >> np.arange(len(rules.rows)) & 1 == 1
    return flags


def pack(
    rules: Rules,
    filled: ArrayLike,
    upper: ArrayLike,
    armed: ArrayLike,
    dice: ArrayLike,
    rolls_left: ArrayLike,
    saved_rolls: ArrayLike | None,
) -> NDArray[np.uint16]:
    """Checks the arrays, and packs each position into a record for the native module."""
    faces = integers("dice", dice, 1, len(FACES))
    if faces.ndim != 2 or faces.shape[1] != rules.dice:
        raise wrong_array("dice", f"have the shape (n, {rules.dice}), not {faces.shape}")
    count, rows = len(faces), len(rules.rows)
    flags = _shaped("filled", integers("filled", filled, 0, 1), (count,), (rows,))
    records = np.zeros((count, _FIRST_DIE + MAX_DICE), np.uint16)
    records[:, _FIRST_DIE : _FIRST_DIE + rules.dice] = faces
    bits = np.einsum(
        "...i,i", flags, 1 << np.arange(rows, dtype=np.uint32), dtype=np.uint32, casting="unsafe"
    )
    records[:, _FILLED_HIGH], records[:, _FILLED] = bits >> 16, bits & 0xFFFF
    if saved_rolls is None and rules.saved_rolls:
        raise DiceError(
            "these rules need saved_rolls", code="missing_argument", parameter="saved_rolls"
        )
    for field, name, values, most in [
        (_UPPER, "upper", upper, len(FACES) * MAX_POINTS),
        (_ARMED, "armed", armed, 1),
        (_ROLLS_LEFT, "rolls_left", rolls_left, rules.rolls - 1 + most_saved(rules)),
        (_SAVED_ROLLS, "saved_rolls", 0 if saved_rolls is None else saved_rolls, most_saved(rules)),
    ]:
        records[:, field] = _shaped(name, integers(name, values, 0, most), (count,), ())
    _check_upper(rules, bits, np.asarray(upper))
    return records


def _check_upper(rules: Rules, filled: NDArray[np.uint32], upper: NDArray[Any]) -> None:
    """The native module caps the upper total at the bonus, so it would accept any above that."""
    possible = _possible_uppers(rules)
    upper_sets, width = possible.shape
    columns = np.minimum(upper.astype(np.intp), width - 1)
    rows = filled.astype(np.intp) & (upper_sets - 1)
    is_possible = possible.take(rows * width + columns)
    if not is_possible.all():
        index = is_possible.argmin()
        total = upper[index] if upper.ndim else upper
        message = f"position {index}: the filled upper rows cannot add up to {total}"
        raise DiceError(message, parameter="upper")


@lru_cache(maxsize=16)
def _possible_uppers(rules: Rules) -> NDArray[np.bool_]:
    """Which totals each set of upper rows can have. The last column stands for all higher ones."""
    rows, cap = rules.upper_rows, max(rules.bonus_steps, default=0)
    possible = np.zeros((1 << len(rows), max(upper_totals(rules, rows)) + 2), np.bool_)
    for bits, flags in enumerate(possible):
        totals = upper_totals(rules, (row for bit, row in enumerate(rows) if bits >> bit & 1))
        # A total may be given capped at the bonus threshold, since the excess makes no difference.
        flags[[*totals, *(min(total, cap) for total in totals)]] = True
    return possible


def evaluate(
    expert: _core.Level, rules: Rules, records: NDArray[np.uint16], job: Job
) -> Evaluation:
    """Evaluates the positions that `pack` made."""
    shape = (len(records), action_count(rules))
    result = Evaluation(np.empty(shape), np.empty(shape, np.bool_), np.empty(shape[0], np.uint8))
    _core.evaluate(expert, records, *result, job)
    result._set(_evaluated=(rules, records[:, _FIRST_DIE : _FIRST_DIE + rules.dice]))
    return result


def _whole_numbers(name: str, values: ArrayLike, *, or_bools: bool = False) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise wrong_array(name, "be a rectangular array") from None
    if array.size and array.dtype.kind not in ("iub" if or_bools else "iu"):
        found = type(array.flat[0]).__name__ if array.dtype == object else array.dtype
        raise wrong_array(name, f"hold whole numbers, not {found}")
    return array


def action_array(actions: ArrayLike, count: int) -> NDArray[Any]:
    """One whole number for each of `count` positions."""
    array = _whole_numbers("actions", actions)
    if array.shape != (count,):
        raise wrong_array("actions", f"have the shape {(count,)}, not {array.shape}")
    return array


def integers(name: str, values: ArrayLike, low: int, high: int) -> NDArray[Any]:
    """The values as an array of whole numbers from `low` to `high`. Bools count as 0 and 1."""
    array = _whole_numbers(name, values, or_bools=high == 1)
    if array.size and not low <= array.min() <= array.max() <= high:
        place = tuple(np.argwhere((array < low) | (array > high))[0].tolist())
        where = f"{name}{list(place)}" if place else name
        message = f"{where} must be from {low} to {high}, not {array[place]}"
        raise DiceError(message, code="out_of_range", parameter=name, low=low, high=high)
    return array


def wrong_array(name: str, demand: str) -> DiceError:
    """The error for an array of the wrong shape or type."""
    return DiceError(f"{name} must {demand}", code="wrong_array", parameter=name)


def _shaped(
    name: str, array: NDArray[Any], batch: tuple[int], each: tuple[int, ...]
) -> NDArray[Any]:
    if array.shape not in (each, batch + each):
        raise wrong_array(name, f"have the shape {batch + each}, not {array.shape}")
    return array
