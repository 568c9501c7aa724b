"""The chance of scoring in each row, by counting."""

from fractions import Fraction
from typing import NamedTuple

from .._checks import DICE, FACES, Dice, DiceLike, check_dice, check_int
from ._moves import Keep
from ._rules import RulesLike, as_rules
from ._rules.rows import KEEPS, ROLLS, keeps_within


class RowOdds(NamedTuple):
    """The chance of scoring in a row, and what to keep for it: None if no roll is called for."""

    chance: Fraction
    keep: Keep | None


def odds(
    dice: DiceLike = (), rolls_left: int = 1, rules: RulesLike = "standard"
) -> dict[str, RowOdds]:
    """Each row's chance of scoring any points, if the rolls left are spent on that row alone.

    Five dice are the dice on the table. Fewer are kept for the next roll.

    >>> odds((2, 3, 4, 5, 5), rolls_left=2)["large_straight"]
    RowOdds(chance=Fraction(5, 9), keep=Keep(faces=(2, 3, 4, 5)))
    """
    rules = as_rules(rules)
    faces = tuple(sorted(check_dice(dice, or_fewer=True)))
    fewest, most = int(len(faces) < DICE), rules.rolls - bool(faces)
    rolls_left = check_int("rolls_left", rolls_left, fewest, max(most, fewest))
    within = {roll: keeps_within(roll) for roll in ROLLS}
    # Counted in whole ways out of all the ways that the rolls left could fall.
    ways = len(FACES) ** (DICE * rolls_left)
    result = {}
    for row in rules.rows:
        made = {roll: ways if rules._points(row, roll) else 0 for roll in ROLLS}
        counts = dict(made)
        for _ in range(rolls_left):
            for keep in reversed(KEEPS):
                larger = (tuple(sorted((*keep, face))) for face in FACES)
                counts[keep] = sum(map(counts.__getitem__, larger)) // len(FACES)
            for roll, keeps in within.items():
                counts[roll] = max(made[roll], *map(counts.__getitem__, keeps))
        best: Dice | None = faces if len(faces) < DICE else None
        if best is None and rolls_left and not made[faces]:
            best = max(reversed(within[faces]), key=counts.__getitem__)
        result[row] = RowOdds(Fraction(counts[faces], ways), None if best is None else Keep(best))
    return result
