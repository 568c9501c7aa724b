"""The joker: where five alike may go once their own row is filled, and what they score there."""

from collections.abc import Mapping
from typing import NamedTuple

from .patterns import UPPER_ROWS
from .presets import Joker
from .rows import Scoring


class Tier(NamedTuple):
    """One step of a joker rule: if any row in `when_open` is open, `points` lists the choices.

    A rule is a list of tiers, and the first that applies is used.
    """

    when_open: tuple[str, ...]
    points: dict[str, int]


def tiers(joker: Joker, scoring: Mapping[str, Scoring], face: int, roll: int) -> list[Tier]:
    """The rule for a joker that shows `face`. `roll` is that roll's index in `rolls_of`."""
    rows = tuple(scoring)
    upper = tuple(row for row in rows if row in UPPER_ROWS)
    own = tuple(row for row in upper if row == UPPER_ROWS[face - 1])
    lower = rows[len(upper) :]
    ordinary = {row: scoring[row].by_roll[roll] for row in rows}
    wild = ordinary | {row: scoring[row].as_joker[face - 1] for row in lower}
    match joker:
        case Joker.NONE:
            return [Tier(rows, ordinary)]
        case Joker.ALWAYS:
            return [Tier(rows, wild)]
        case Joker.FREE_CHOICE:
            return [Tier(own, ordinary), Tier(rows, wild)]
        case Joker.FORCED:
            return [Tier(some, {row: wild[row] for row in some}) for some in (own, lower, upper)]
        case Joker.KNIFFEL:
            pay = {row: n for row, n in ordinary.items() if n and not scoring[row].is_shape}
            zeros = {row: 0 for row in rows if row not in pay}
            return [Tier(tuple(pay), pay), Tier(tuple(zeros), zeros)]
