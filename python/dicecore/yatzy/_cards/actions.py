"""Actions: moves as numbers, for batches and environments.

With `n` dice, actions 0 to `2**n - 2` hold the dice whose bits are set (bit 0 is the first die) and
roll the rest. Action `2**n - 1 + i` writes row `i`.
"""

from ..._checks import Dice, DiceLike, check_dice, check_int
from .._rules import Rules, RulesLike, as_rules
from .moves import Keep, Move, Write


def action_move(action: int, dice: DiceLike, rules: RulesLike) -> Move:
    """The move that an action stands for. It need not be legal.

    `dice` must be in the order that the action's bits refer to. A batch's own `move` method is
    simpler, since it knows its dice and rules.

    >>> action_move(0b10100, (1, 2, 6, 3, 6), "standard")
    Keep(faces=(6, 6))
    """
    rules = as_rules(rules)
    faces, holds = check_dice(dice, rules.dice), hold_count(rules)
    action = check_int("action", action, 0, action_count(rules) - 1)
    if action >= holds:
        return Write(rules.rows[action - holds])
    return Keep(face for die, face in enumerate(faces) if action >> die & 1)


def move_action(move: Move, dice: Dice, rules: Rules) -> int:
    """The lowest action that makes a legal move."""
    if isinstance(move, Write):
        return hold_count(rules) + rules.rows.index(move.row)
    return sum(
        1 << die for die, face in enumerate(dice) if dice[:die].count(face) < move.faces.count(face)
    )


def hold_count(rules: Rules) -> int:
    """The number of actions that hold dice. They come before those that write."""
    return (1 << rules.dice) - 1


def action_count(rules: Rules) -> int:
    return hold_count(rules) + len(rules.rows)
