"""Counting a match's games, in whole numbers that add up alike however the games are shared out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from ... import _core

# The units of an adjusted result that make a win, as in the native module.
WIN = 2**32


class Tally(NamedTuple):
    """Some games, as the match's first player sees them."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: int = 0
    opponents_points: int = 0
    # The sum of the results less their luck, and that of their squares.
    adjusted: int = 0
    adjusted_squares: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


# The games that the first player started, and those that the opponent did.
BySeat: TypeAlias = tuple[Tally, Tally]


def combined(tallies: Iterable[Tally]) -> Tally:
    """The tally of all their games."""
    return Tally(*map(sum, zip(*tallies, strict=True)))


def tally_games(
    numbers: range, totals: Sequence[Sequence[int]], luck: Sequence[float] | None
) -> BySeat:
    """Counts games by the two players' totals, and by the first player's luck if that is known."""

    def in_seat(seat: int) -> Tally:
        games = slice((seat - numbers.start) % 2, None, 2)
        return Tally(*_core.tally_games(totals[games], None if luck is None else luck[games]))

    return in_seat(0), in_seat(1)
