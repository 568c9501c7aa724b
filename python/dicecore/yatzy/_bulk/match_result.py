"""The result of a match."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple, NotRequired, TypeAlias, TypedDict

from ..._display.json_data import fields_dict
from ..._public import public
from ..._stats.statistics import share_interval, student_interval

# Results without their luck are counted in fixed point, in which a win is this much.
_WIN = 2**32


class Tally(NamedTuple):
    """Some games, as the match's first player sees them.

    Every field is an integer, so the sums do not depend on how the games were split up.
    """

    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: int = 0
    opponents_points: int = 0
    # The sum of the results minus their luck, and the sum of the squares of those.
    adjusted: int = 0
    adjusted_squares: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


# The games that the first player started, and those that the opponent did.
BySeat: TypeAlias = tuple[Tally, Tally]


def combined(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


class ShareDict(TypedDict):
    """A share and its 95% interval as plain JSON data. One game gives no interval."""

    share: float
    interval: list[float] | None


class MatchResultDict(TypedDict):
    """A `MatchResult` as plain JSON data. The seed is hexadecimal text."""

    games: int
    wins: int
    draws: int
    losses: int
    share: float
    interval: list[float]
    seed: str
    luck_removed: NotRequired[ShareDict]
    starting: NotRequired["MatchResultDict"]
    second: NotRequired["MatchResultDict"]


@public
@dataclass(frozen=True)
class MatchResult:
    """A match as its first player sees it.

    Attributes:
        seed: The seed that was given, or else the one that was drawn.
        starting: The result of just the games that it started, if there were any.
        second: The result of the games that its opponent started.
        adjusted_share: With `remove_luck`, the share with the luck taken out: it estimates the same
            thing with far less noise. From very few games it may fall outside 0 to 1.
        adjusted_interval: With `remove_luck`, its 95% interval; unbounded for a single game.
    """

    wins: int
    draws: int
    losses: int
    seed: int = field(repr=False)
    _: KW_ONLY
    starting: "MatchResult | None" = field(default=None, repr=False, compare=False)
    second: "MatchResult | None" = field(default=None, repr=False, compare=False)
    adjusted_share: float | None = field(default=None, repr=False)
    adjusted_interval: tuple[float, float] | None = field(default=None, repr=False)

    @property
    def games(self) -> int:
        """The games played."""
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        """The share of the games won, a draw counting half."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share."""
        return share_interval(self.share, self.games)

    def to_dict(self) -> MatchResultDict:
        """The tally, the shares and their intervals, also by seat, as plain JSON data."""
        data = fields_dict(self, MatchResultDict, seed=hex(self.seed))
        if self.adjusted_share is not None:
            bounds = [bound for bound in self.adjusted_interval or () if math.isfinite(bound)]
            data["luck_removed"] = {"share": self.adjusted_share, "interval": bounds or None}
        return data


def match_result(tallies: BySeat, seed: int, remove_luck: bool) -> MatchResult:
    """The result of the games in both seats."""

    def result(tally: Tally, seats: list[MatchResult | None]) -> MatchResult:
        share, interval = _adjusted(tally) if remove_luck else (None, None)
        return MatchResult(
            *tally[:3],
            seed,
            starting=seats[0],
            second=seats[1],
            adjusted_share=share,
            adjusted_interval=interval,
        )

    seats = [result(tally, [None, None]) if tally.games else None for tally in tallies]
    return result(combined(tallies), seats)


def _adjusted(tally: Tally) -> tuple[float, tuple[float, float]]:
    games, share = tally.games, tally.adjusted / (tally.games * _WIN)
    sum_of_squares = games * tally.adjusted_squares - tally.adjusted**2
    variance = sum_of_squares / (games * max(games - 1, 1) * _WIN**2)
    return share, student_interval(share, math.sqrt(variance), games)
