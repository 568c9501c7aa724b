"""The exact chance of scoring in each row within one turn."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypedDict

from ..._checks import FACES, Dice, DiceLike, check_dice, check_int
from ..._public import public
from .._cards.moves import Keep
from .._rules import Rules, RulesLike, as_rules
from .._rules.rows import keeps_of, keeps_within, rolls_of


class RowOddsDict(TypedDict):
    """A `RowOdds` as plain JSON data, with its chance both rounded and exact."""

    chance: float
    fraction: str
    keep: list[int] | None


@public
class RowOdds(NamedTuple):
    """The chance of scoring in a row, and the dice to keep for it.

    `keep` is None if the dice score already, or if no roll is left.
    """

    chance: Fraction
    keep: Keep | None

    def to_dict(self) -> RowOddsDict:
        """The odds as plain JSON data."""
        keep = None if self.keep is None else list(self.keep.faces)
        return {"chance": float(self.chance), "fraction": str(self.chance), "keep": keep}


def odds(
    dice: DiceLike = (), rolls_left: int = 1, rules: RulesLike = "standard"
) -> dict[str, RowOdds]:
    """Each row's chance of scoring any points, if the rolls left are spent on that row alone.

    >>> odds((2, 3, 4, 5, 5), rolls_left=2)["large_straight"]
    RowOdds(chance=Fraction(5, 9), keep=Keep(faces=(2, 3, 4, 5)))

    Args:
        dice: All the dice on the table, or fewer: the dice that are kept for the next roll.
        rolls_left: The rolls left in the turn, saved ones included.

    Returns:
        The odds of each row, in the card's order. Jokers are ignored, as they depend on a card.

    Raises:
        DiceError: There are too many dice, or more rolls than a turn can have.
    """
    rules = as_rules(rules)
    faces = tuple(sorted(check_dice(dice, rules.dice, or_fewer=True)))
    is_hand = len(faces) == rules.dice
    fewest, most = int(not is_hand), _most_rolls(rules) - bool(faces)
    rolls_left = check_int("rolls_left", rolls_left, fewest, max(most, fewest))
    # To stay in integers, a chance is a count out of all the ways that the rolls could fall.
    ways = len(FACES) ** (rules.dice * rolls_left)
    result = {}
    for row in rules.rows:
        final = [ways if points else 0 for points in rules._by_roll(row)]
        counts = _count_ways(final, rules.dice, rolls_left)
        best: Dice | None = None if is_hand else faces
        if is_hand and rolls_left and not rules._points(row, faces):
            best = max(reversed(keeps_within(faces)), key=counts.__getitem__)
        result[row] = RowOdds(Fraction(counts[faces], ways), None if best is None else Keep(best))
    return result


def _most_rolls(rules: Rules) -> int:
    """The most rolls that a turn can have: the last turn's, if all the others saved theirs."""
    return rules.rolls + rules.saved_rolls * (rules.rolls - 1) * (len(rules.rows) - 1)


def _count_ways(final: list[int], dice: int, rolls_left: int) -> dict[Dice, int]:
    """The number of ways to score from each set of dice, given those of each final roll.

    This is expectimax. The value of some kept dice is the mean over the sets with one more die,
    and the value of a roll is the best among its subsets.
    """
    hands, larger, smaller = _lattice(dice)
    counts = [0] * len(larger) + final
    for _ in range(rolls_left):
        for keep in reversed(range(len(larger))):
            counts[keep] = sum(map(counts.__getitem__, larger[keep])) // len(FACES)
        best = counts[: len(larger)] + final
        for hand in range(1, len(hands)):
            best[hand] = max(best[hand], *map(best.__getitem__, smaller[hand]))
        counts[len(larger) :] = best[len(larger) :]
    return dict(zip(hands, counts, strict=True))


@cache
def _lattice(dice: int) -> tuple[tuple[Dice, ...], list[list[int]], list[set[int]]]:
    """Every set of dice, smallest first, with the indices of those one die larger and smaller."""
    hands = keeps_of(dice) + rolls_of(dice)
    index = {hand: place for place, hand in enumerate(hands)}
    larger = [[index[tuple(sorted((*keep, face)))] for face in FACES] for keep in keeps_of(dice)]
    smaller = [{index[hand[:n] + hand[n + 1 :]] for n in range(len(hand))} for hand in hands]
    return hands, larger, smaller
