"""The result of a match."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import NotRequired, TypedDict

from ..._public import public
from ..._stats.statistics import share_interval, student_interval
from .tally import WIN, BySeat, Tally, combined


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
        wins: The games that it won.
        draws: The games that ended level.
        losses: The games that it lost.
        seed: The seed, given or drawn.
        starting: The same for just the games that it started, if there were any.
        second: The same for the games that its opponent started.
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
        data: MatchResultDict = {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "share": self.share,
            "interval": list(self.interval),
            "seed": hex(self.seed),
        }
        if self.adjusted_share is not None:
            bounds = [bound for bound in self.adjusted_interval or () if math.isfinite(bound)]
            data["luck_removed"] = {"share": self.adjusted_share, "interval": bounds or None}
        if self.starting:
            data["starting"] = self.starting.to_dict()
        if self.second:
            data["second"] = self.second.to_dict()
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
    games, share = tally.games, tally.adjusted / (tally.games * WIN)
    spread = games * tally.adjusted_squares - tally.adjusted**2
    variance = spread / (games * max(games - 1, 1) * WIN**2)
    return share, student_interval(share, math.sqrt(variance), games)
