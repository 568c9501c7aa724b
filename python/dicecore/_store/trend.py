"""Whether a person's Yatzy is getting better: the mean total and the loss a game, over time.

A game's loss is the expected points that its moves gave up. Computing it needs a solved table, so
it is not done when the game ends, but later by `store_losses`.
"""

import math
import sqlite3
import time
from collections.abc import Callable, Sequence
from itertools import count, groupby
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from .. import yatzy
from .database import reading, writing
from .session import YATZY

_MOST_PERIODS = 6
# Only complete, ranked games without hints show how well a person plays.
_SEATS = f"""games JOIN seats ON game = number WHERE kind = '{YATZY}' AND unranked IS NULL
    AND computer IS NULL AND NOT hinted AND NOT cut_short"""


class Period(NamedTuple):
    """A run of games. `mean_loss` is over those of them that have been judged."""

    since: str
    until: str
    games: int
    mean_total: float
    judged: int
    mean_loss: float | None


class Trend(NamedTuple):
    """One person's games under one set of rules, oldest first."""

    rules: str
    player: str
    periods: list[Period]
    # False under large rules, where losses are estimated.
    exact: bool


def trends_in(database: sqlite3.Connection) -> list[Trend]:
    """Every person's trend."""
    rows = database.execute(
        f"SELECT rules, player, finished, total, loss FROM {_SEATS} ORDER BY rules, player, number"
    )
    return [
        Trend(rules, player, _periods([row[2:] for row in games]), _is_exact(database, rules))
        for (rules, player), games in groupby(rows, itemgetter(0, 1))
    ]


def _is_exact(database: sqlite3.Connection, rules_name: str) -> bool:
    query = f"SELECT save FROM games WHERE kind = '{YATZY}' AND rules = ?"
    rules = yatzy.Game.from_json(database.execute(query, [rules_name]).fetchone()[0]).rules
    # A review is exact where Expert plays from the exact table.
    return yatzy.table_bytes(rules, level="expert") == yatzy.table_bytes(rules)


def store_losses(
    most: int = -1, *, seconds: float = math.inf, progress: Callable[[float], object] | None = None
) -> None:
    """Computes and stores the losses that are not known yet, newest game first.

    It stops after `most` games, if that is given, and starts no new game after `seconds`.
    """
    # The saves are fetched now, so that the database is not locked while they are judged.
    with reading(check_pages=False) as database:
        games = database.execute(
            f"""SELECT number, save FROM {_SEATS} AND loss IS NULL
            GROUP BY number ORDER BY number DESC LIMIT ?""",
            [most],
        ).fetchall()
    deadline = time.monotonic() + seconds
    losses = []
    try:
        for done, (number, save) in enumerate(games):
            if time.monotonic() > deadline:
                break
            reviews = yatzy.review(yatzy.Game.from_json(save))
            losses += [(review.loss, number, seat) for seat, review in enumerate(reviews)]
            if progress:
                progress(done / len(games))
    finally:
        # After Ctrl-C, the work done so far is kept.
        if losses:
            with writing() as database:
                for row in losses:
                    database.execute("UPDATE seats SET loss = ? WHERE game = ? AND seat = ?", row)


def _periods(games: Sequence[tuple[str, int, float | None]]) -> list[Period]:
    """Splits the games into a few periods of 5, 10, 20, 50... games each."""
    lengths = (digit * 10**power for power in count() for digit in (5, 10, 20))
    length = next(length for length in lengths if len(games) <= length * _MOST_PERIODS)
    periods = []
    for start in range(0, len(games), length):
        dates, totals, losses = zip(*games[start : start + length], strict=True)
        known = [loss for loss in losses if loss is not None]
        mean_loss = fmean(known) if known else None
        periods.append(
            Period(dates[0], dates[-1], len(totals), fmean(totals), len(known), mean_loss)
        )
    return periods
