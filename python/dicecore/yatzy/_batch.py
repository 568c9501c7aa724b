"""Positions as arrays.

An *action* numbers a position's moves densely. With `n` dice, actions 0 to `2**n - 2` hold the dice
whose bits are set, bit 0 for the first die, and roll the rest. The rows follow, in order.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from .._checks import FACES, DiceLike, Job, check_dice, check_int, check_type
from .._errors import DiceError
from ._card import check_card
from ._moves import Keep, Move, Write
from ._position import Position
from ._rules import Rules, RulesLike, as_rules
from ._rules.house_rows import MAX_POINTS
from ._rules.rows import MAX_DICE

# The fields of a record in the native module. The filled rows take two, the low half first.
FILLED, _FILLED_HIGH, UPPER, ARMED, SAVED_ROLLS, ROLLS_LEFT, _ROLLS_MADE, FIRST_DIE = range(8)
FIELDS = FIRST_DIE + MAX_DICE


class PositionArrays(TypedDict):
    """The arguments of `Solver.evaluate`."""

    filled: NDArray[np.bool_]
    upper: NDArray[np.int64]
    armed: NDArray[np.bool_]
    dice: NDArray[np.int64]
    rolls_left: NDArray[np.int64]
    saved_rolls: NotRequired[NDArray[np.int64]]


class Evaluation(NamedTuple):
    """The actions of `n` positions."""

    values: NDArray[np.float64]
    """`(n, actions)`: the expected points to come after each; minus infinity if it is illegal."""
    legal: NDArray[np.bool_]
    """`(n, actions)`: which are legal."""
    best: NDArray[np.uint8]
    """`(n,)`: Expert's action."""


def position_arrays(positions: Iterable[Position]) -> PositionArrays:
    """Positions, each after a roll, as the arguments of `Solver.evaluate`."""
    positions = [check_type(position, Position) for position in positions]
    if not positions:
        raise DiceError("there are no positions")
    rules = positions[0].rules
    for position in positions:
        position._check_rolled()
    states = [check_card(position.card, rules) for position in positions]
    arrays = PositionArrays(
        filled=row_flags(np.array([state.filled for state in states]), rules),
        upper=np.array([state.upper for state in states]),
        armed=np.array([state.armed for state in states]),
        dice=np.array([position.dice for position in positions]),
        rolls_left=np.array([position.rolls_left for position in positions]),
    )
    if rules.saved_rolls:
        arrays["saved_rolls"] = np.array([state.saved_rolls for state in states])
    return arrays


def action_move(action: int, dice: DiceLike, rules: RulesLike = "standard") -> Move:
    """The move that an action stands for with these dice, in this order.

    >>> action_move(0b10100, (1, 2, 6, 3, 6))
    Keep(faces=(6, 6))
    """
    rules = as_rules(rules)
    faces, holds = check_dice(dice, rules.dice), hold_count(rules)
    action = check_int("action", action, 0, action_count(rules) - 1)
    if action >= holds:
        return Write(rules.rows[action - holds])
    return Keep(face for die, face in enumerate(faces) if action >> die & 1)


def hold_count(rules: Rules) -> int:
    """The actions that hold dice, which come before those that write."""
    return (1 << rules.dice) - 1


def action_count(rules: Rules) -> int:
    """All the actions."""
    return hold_count(rules) + len(rules.rows)


def most_saved(rules: Rules) -> int:
    """The most rolls that a card can have saved."""
    return (rules.rolls - 1) * len(rules.rows) * rules.saved_rolls


def filled_bits(records: NDArray[np.uint16]) -> NDArray[np.uint32]:
    """The filled rows of each record, one bit for each."""
    return records[:, _FILLED_HIGH].astype(np.uint32) << 16 | records[:, FILLED]


def row_flags(bits: NDArray[Any], rules: Rules) -> NDArray[np.bool_]:
    """Sets of rows, each as a row of bools."""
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
    """The positions as records for the native module."""
    faces = integers("dice", dice, 1, len(FACES))
    if faces.ndim != 2 or faces.shape[1] != rules.dice:
        raise DiceError(f"dice must have the shape (n, {rules.dice}), not {faces.shape}")
    count, rows = len(faces), len(rules.rows)
    flags = _shaped("filled", integers("filled", filled, 0, 1), (count,), (rows,))
    records = np.zeros((count, FIELDS), np.uint16)
    records[:, FIRST_DIE : FIRST_DIE + rules.dice] = faces
    bits = np.einsum(
        "...i,i", flags, 1 << np.arange(rows, dtype=np.uint32), dtype=np.uint32, casting="unsafe"
    )
    records[:, _FILLED_HIGH], records[:, FILLED] = bits >> 16, bits & 0xFFFF
    if saved_rolls is None and rules.saved_rolls:
        raise DiceError(
            "these rules need saved_rolls", code="missing_argument", parameter="saved_rolls"
        )
    for field, name, values, most in [
        (UPPER, "upper", upper, len(FACES) * MAX_POINTS),
        (ARMED, "armed", armed, 1),
        (ROLLS_LEFT, "rolls_left", rolls_left, rules.rolls - 1 + most_saved(rules)),
        (SAVED_ROLLS, "saved_rolls", 0 if saved_rolls is None else saved_rolls, most_saved(rules)),
    ]:
        records[:, field] = _shaped(name, integers(name, values, 0, most), (count,), ())
    return records


def evaluate(
    expert: _core.Level, rules: Rules, records: NDArray[np.uint16], job: Job
) -> Evaluation:
    """Values packed positions."""
    shape = (len(records), action_count(rules))
    result = Evaluation(np.empty(shape), np.empty(shape, np.bool_), np.empty(shape[0], np.uint8))
    _core.evaluate(expert, records, *result, job)
    return result


def integers(name: str, values: ArrayLike, low: int, high: int) -> NDArray[Any]:
    """The values as an array of whole numbers from `low` to `high`. Bools count as 0 and 1."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise DiceError(f"{name} must be a rectangular array") from None
    if array.size and array.dtype.kind not in ("iub" if high == 1 else "iu"):
        raise DiceError(f"{name} must hold whole numbers, not {array.dtype}")
    if array.size and not low <= array.min() <= array.max() <= high:
        place = tuple(np.argwhere((array < low) | (array > high))[0].tolist())
        where = f"{name}{list(place)}" if place else name
        raise DiceError(f"{where} must be from {low} to {high}, not {array[place]}")
    return array


def _shaped(
    name: str, array: NDArray[Any], batch: tuple[int], each: tuple[int, ...]
) -> NDArray[Any]:
    if array.shape not in (each, batch + each):
        raise DiceError(f"{name} must have the shape {batch + each}, not {array.shape}")
    return array
