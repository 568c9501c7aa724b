"""Finished games, and the records that they set."""

import os
import re
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from .. import DiceError, yatzy
from .._text import plain, short_repr
from .database import reading, writing
from .rule_names import rules_name
from .session import COMPUTER, YATZY, Session, read_game

LAST = "last"


class Added(NamedTuple):
    """A game's number in the records, and whether it was not there before."""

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
    """A finished game. `resigned` lists the seats of the players who resigned."""

    number: int
    finished: str
    kind: str
    rules: str
    unranked: str | None
    hinted: bool
    players: tuple[str, ...]
    totals: tuple[int, ...]
    resigned: list[int]


def add(session: Session) -> Added:
    """Records a finished game, unless it is there already.

    If its id is recorded with another ending, both are kept and this one is marked as replayed.
    """
    with writing() as database:
        query = "SELECT number, save FROM games WHERE id = ?"
        while row := database.execute(query, [session.id]).fetchone():
            if (recorded := Session.from_json(row[1])).game.to_json() == session.game.to_json():
                session.replayed = recorded.replayed
                return Added(row[0], is_new=False)
            session.branch_off()
        return Added(_insert(database, session), is_new=True)


def standings_of(session: Session) -> dict[int, Standing]:
    """By seat, the record of each person in a game, under its rules and against its opponents."""
    with reading() as database:
        by_key = {(s.kind, s.rules, s.player, s.against): s for s in standings_in(database)}
    game = session.game
    keys = {
        seat: (game.kind, rules_name(game), plain(name), _opponents(session, seat))
        for seat, name in enumerate(game.players)
        if session.computers[seat] is None
    }
    return {seat: by_key[key] for seat, key in keys.items() if key in by_key}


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


def latest_of_yatzy(count: int) -> Iterator[Session]:
    """The last games of Yatzy, newest first."""
    with reading() as database:
        query = "SELECT save FROM games WHERE kind = ? ORDER BY number DESC LIMIT ?"
        saves = database.execute(query, [YATZY, count]).fetchall()
    return (Session.from_json(save) for (save,) in saves)


def find(game_id: str) -> Session | None:
    """The finished game with this id, if there is one."""
    with reading(check_pages=False) as database:
        row = database.execute("SELECT save FROM games WHERE id = ?", [game_id]).fetchone()
    return Session.from_json(row[0]) if row else None


def game_at(source: str, kind: str | None = None) -> Session:
    """The game in a file or, if there is no such file, the finished game of that number."""
    if _is_reference(source) and not os.path.lexists(source):
        return Session.from_json(exported(source, kind))
    return read_game(source)


def exported(reference: str, kind: str | None = None) -> str:
    """A finished game's save. With `kind`, `last` is the last game of that kind."""
    if not _is_reference(reference):
        message = f"expected a game's number or {LAST!r}, not {short_repr(reference)}"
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


def _opponents(session: Session, seat: int) -> str:
    """Whom a seat's record is against: the strongest computer, or else `people` or `nobody`."""
    others = session.computers[:seat] + session.computers[seat + 1 :]
    strongest = (level for level in (COMPUTER, *reversed(yatzy.Level)) if level in others)
    return str(next(strongest, "people" if others else "nobody"))


def _is_reference(text: str) -> bool:
    """Whether the text names a finished game: by its number, or as the last."""
    return text == LAST or re.fullmatch(r"\d{1,18}", text) is not None


def _insert(database: sqlite3.Connection, session: Session) -> int:
    game, now = session.game, datetime.now(UTC).isoformat(timespec="seconds")
    number = database.execute(
        "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (session.id, now, game.kind, rules_name(game), session.unranked, session.to_json()),
    ).lastrowid
    assert number is not None
    for seat, name in enumerate(game.players):
        who = (plain(name), session.computers[seat], _opponents(session, seat))
        result = (_outcome(session, seat), game.totals[seat], session.best_rounds[seat])
        cut_short = isinstance(game, yatzy.Game) and bool(game.position.cards[seat].open_rows)
        marks = (session.hinted, seat in game.position.out, cut_short)
        database.execute(
            "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
            (number, seat, *who, *result, *marks),
        )
    return number


def _outcome(session: Session, seat: int) -> str | None:
    winners = session.game.winners
    if len(session.computers) == 1:
        return None
    return "loss" if seat not in winners else "win" if len(winners) == 1 else "draw"
