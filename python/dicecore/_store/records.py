"""Finished games, and the records that they set."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from .. import DiceError, yatzy
from .._console.arguments import YATZY
from .._console.text import plain, quoted
from .database import reading, writing
from .session import COMPUTER, Sitting, read_game

LAST = "last"


class Kept(NamedTuple):
    """A game's number in the records, and whether it has only now been added."""

    number: int
    is_new: bool


class Standing(NamedTuple):
    """One person's record against one kind of opponent under one set of rules."""

    kind: str
    rules: str
    player: str
    against: str
    games: int
    wins: int
    draws: int
    losses: int
    best_total: int
    best_round: int | None


class Finished(NamedTuple):
    """A finished game. `resigned` has the seats of those who did."""

    number: int
    finished: str
    kind: str
    rules: str
    unranked: str | None
    hinted: bool
    players: tuple[str, ...]
    totals: tuple[int, ...]
    resigned: list[int]


def add(sitting: Sitting, rules: str, best_rounds: Sequence[int | None]) -> Kept:
    """Records a finished game, unless it is there already.

    Another ending of a recorded game is kept beside it, and the sitting is marked as replayed.
    """
    with writing() as database:
        query = "SELECT number, save FROM games WHERE id = ?"
        while row := database.execute(query, [sitting.id]).fetchone():
            if (recorded := Sitting.from_json(row[1])).game.to_json() == sitting.game.to_json():
                sitting.replayed = recorded.replayed
                return Kept(row[0], is_new=False)
            sitting.branch_off()
        return Kept(_insert(database, sitting, rules, best_rounds), is_new=True)


def standings() -> list[Standing]:
    """Every person's records."""
    with reading() as database:
        return standings_in(database)


def standings_in(database: sqlite3.Connection) -> list[Standing]:
    """Every person's records, from the games that are ranked."""
    rows = database.execute(
        """SELECT kind, rules, player, against, count(*), sum(outcome IS 'win'),
            sum(outcome IS 'draw'), sum(outcome IS 'loss'), max(total), max(best_round)
        FROM games JOIN seats ON game = number
        WHERE unranked IS NULL AND computer IS NULL
        GROUP BY kind, rules, player, against
        ORDER BY kind DESC, rules, player, against"""
    )
    return [Standing(*row) for row in rows]


def finished_in(database: sqlite3.Connection, most: int = -1) -> list[Finished]:
    """The latest finished games, oldest first; by default all of them."""
    rows = database.execute(
        """SELECT number, finished, kind, rules, unranked, hinted, player, total, resigned
        FROM games JOIN seats ON game = number
        WHERE number IN (SELECT number FROM games ORDER BY number DESC LIMIT ?)
        ORDER BY number, seat""",
        [most],
    )
    games = []
    for heading, seats in groupby(rows, itemgetter(0, 1, 2, 3, 4)):
        hinted, players, totals, out = list(zip(*seats, strict=True))[len(heading) :]
        resigned = [seat for seat, is_out in enumerate(out) if is_out]
        games.append(Finished._make((*heading, any(hinted), players, totals, resigned)))
    return games


def latest_of_yatzy(count: int) -> Iterator[Sitting]:
    """The last games of Yatzy, newest first."""
    with reading() as database:
        query = "SELECT save FROM games WHERE kind = ? ORDER BY number DESC LIMIT ?"
        saves = database.execute(query, [YATZY, count]).fetchall()
    return (Sitting.from_json(save) for (save,) in saves)


def game_at(source: str, kind: str | None = None) -> Sitting:
    """The game in a file or, if there is no such file, the finished game of that number."""
    if _is_reference(source) and not Path(source).exists():
        return Sitting.from_json(exported(source, kind))
    return read_game(source)


def exported(reference: str, kind: str | None = None) -> str:
    """A finished game's save. `kind` narrows what the last game is."""
    if not _is_reference(reference):
        message = f"expected a game's number or {LAST!r}, not {quoted(reference)}"
        raise DiceError(message, code="usage")
    with reading() as database:
        if reference == LAST:
            query = "SELECT save FROM games WHERE kind = ifnull(?, kind) ORDER BY number DESC"
            row = database.execute(query, [kind]).fetchone()
        else:
            query = "SELECT save FROM games WHERE number = ?"
            row = database.execute(query, [int(reference)]).fetchone()
    if row is None:
        which = reference if reference != LAST else f"of {kind} yet" if kind else "yet"
        raise DiceError(f"there is no finished game {which}", code="no_such_game")
    return str(row[0])


def opponents(sitting: Sitting, seat: int) -> str:
    """Whom a seat plays, for its record: the strongest computer, `people` or `nobody`."""
    others = sitting.computers[:seat] + sitting.computers[seat + 1 :]
    strongest = (level for level in (COMPUTER, *reversed(yatzy.Level)) if level in others)
    return str(next(strongest, "people" if others else "nobody"))


def _is_reference(text: str) -> bool:
    """Whether the text names a finished game: by its number, or as the last."""
    return text == LAST or re.fullmatch(r"\d{1,18}", text) is not None


def _insert(
    database: sqlite3.Connection, sitting: Sitting, rules: str, best_rounds: Sequence[int | None]
) -> int:
    game, now = sitting.game, datetime.now(UTC).isoformat(timespec="seconds")
    number = database.execute(
        "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (sitting.id, now, game.kind, rules, sitting.unranked, sitting.to_json()),
    ).lastrowid
    assert number is not None
    for seat, name in enumerate(game.players):
        who = (plain(name), sitting.computers[seat], opponents(sitting, seat))
        result = (_outcome(sitting, seat), game.totals[seat], best_rounds[seat])
        cut_short = isinstance(game, yatzy.Game) and bool(game.position.cards[seat].open_rows)
        marks = (sitting.hinted, seat in game.position.out, cut_short)
        database.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            (number, seat, *who, *result, *marks),
        )
    return number


def _outcome(sitting: Sitting, seat: int) -> str | None:
    winners = sitting.game.winners
    if len(sitting.computers) == 1:
        return None
    return "loss" if seat not in winners else "win" if len(winners) == 1 else "draw"
