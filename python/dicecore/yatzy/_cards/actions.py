"""Moves as numbers.

An *action* numbers a position's moves densely. With `n` dice, actions 0 to `2**n - 2` hold the dice
whose bits are set, bit 0 for the first die, and roll the rest. The rows follow, in order.
"""

from ..._checks import Dice, DiceLike, check_dice, check_int
from .._rules import Rules, RulesLike, as_rules
from .moves import Keep, Move, Write


def action_move(action: int, dice: DiceLike, rules: RulesLike) -> Move:
    """The move that an action stands for. A batch's own `move` knows its dice and its rules.

    >>> action_move(0b10100, (1, 2, 6, 3, 6), "standard")
    Keep(faces=(6, 6))

    Args:
        action: With `n` dice, 0 to `2**n - 2` for the holds, and `2**n - 1 + i` for row `i`.
        dice: The faces, in the order that the action's bits refer to.
        rules: The rules that the action was numbered under.

    Returns:
        A `Keep` or a `Write`, which need not be legal.

    Raises:
        DiceError: The rules have no such action, or another number of dice.
    """
    rules = as_rules(rules)
    faces, holds = check_dice(dice, rules.dice), hold_count(rules)
    action = check_int("action", action, 0, action_count(rules) - 1)
    if action >= holds:
        return Write(rules.rows[action - holds])
    return Keep(face for die, face in enumerate(faces) if action >> die & 1)


def move_action(move: Move, dice: Dice, rules: Rules) -> int:
    """The first action that makes a legal move."""
    if isinstance(move, Write):
        return hold_count(rules) + rules.rows.index(move.row)
    return sum(
        1 << die for die, face in enumerate(dice) if dice[:die].count(face) < move.faces.count(face)
    )


def hold_count(rules: Rules) -> int:
    """The actions that hold dice, which come before those that write."""
    return (1 << rules.dice) - 1


def action_count(rules: Rules) -> int:
    """All the actions."""
    return hold_count(rules) + len(rules.rows)
