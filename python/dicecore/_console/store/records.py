"""Finished games, in SQLite."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ..._errors import DiceError
from ..._text import plain, short_repr
from ...yatzy import Level
from .home import home, make_folder
from .sitting import COMPUTER, Sitting, read_game

SCHEMA_VERSION = 1
LAST = "last"

_HEADER = b"SQLite format 3\0"
_WAIT_SECONDS = 20
_SCHEMA = (
    """CREATE TABLE games (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        finished TEXT NOT NULL,
        kind TEXT NOT NULL,
        rules TEXT NOT NULL,
        unranked TEXT,
        save TEXT NOT NULL
    )""",
    """CREATE TABLE seats (
        game INTEGER NOT NULL REFERENCES games,
        seat INTEGER NOT NULL,
        player TEXT NOT NULL,
        computer TEXT,
        against TEXT NOT NULL,
        outcome TEXT CHECK (outcome IN ('win', 'draw', 'loss')),
        total INTEGER NOT NULL,
        best_round INTEGER,
        PRIMARY KEY (game, seat)
    )""",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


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
    """A finished game."""

    number: int
    finished: str
    kind: str
    rules: str
    unranked: str | None
    players: list[str]
    totals: list[int]


def add(sitting: Sitting, rules: str, best_rounds: Sequence[int | None]) -> int:
    """Records a finished game unless it is there already, and gives its number."""
    game, now = sitting.game, datetime.now(UTC).isoformat(timespec="seconds")
    make_folder(home())
    with _transaction(write=True) as database:
        database.execute(
            "INSERT OR IGNORE INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (sitting.id, now, game._KIND, rules, sitting.unranked, sitting.to_json()),
        )
        (number,) = database.execute(
            "SELECT number FROM games WHERE id = ?", [sitting.id]
        ).fetchone()
        for seat, name in enumerate(game.players):
            who = (plain(name), sitting.computers[seat], opponents(sitting, seat))
            how = (_outcome(sitting, seat), game.totals[seat], best_rounds[seat])
            database.execute(
                "INSERT OR IGNORE INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (number, seat, *who, *how),
            )
    return int(number)


def standings() -> list[Standing]:
    """Every person's records. Games with a chosen seed or typed dice do not count."""
    with _transaction() as database:
        rows = database.execute(
            """SELECT kind, rules, player, against, count(*), sum(outcome IS 'win'),
                sum(outcome IS 'draw'), sum(outcome IS 'loss'), max(total), max(best_round)
            FROM games JOIN seats ON game = number
            WHERE unranked IS NULL AND computer IS NULL
            GROUP BY kind, rules, player, against
            ORDER BY kind DESC, rules, player, against"""
        )
        return [Standing(*row) for row in rows]


def finished() -> list[Finished]:
    """Every finished game, oldest first."""
    with _transaction() as database:
        rows = database.execute(
            """SELECT number, finished, kind, rules, unranked, player, total
            FROM games JOIN seats ON game = number ORDER BY number, seat"""
        ).fetchall()
    games = [list(seats) for _, seats in groupby(rows, lambda row: row[0])]
    return [Finished._make((*g[0][:5], [s[5] for s in g], [s[6] for s in g])) for g in games]


def _is_reference(text: str) -> bool:
    """Whether the text names a finished game: by its number, or as the last."""
    return text == LAST or re.fullmatch(r"\d{1,18}", text) is not None


def game_at(source: str, kind: str | None = None) -> Sitting:
    """The game in a file or, if there is no such file, the finished game of that number."""
    if _is_reference(source) and not Path(source).exists():
        return Sitting.from_json(exported(source, kind))
    return read_game(source)


def exported(reference: str, kind: str | None = None) -> str:
    """A finished game's save. `kind` narrows what the last game is."""
    if not _is_reference(reference):
        raise DiceError(f"expected a game's number or {LAST!r}, not {short_repr(reference)}")
    with _transaction() as database:
        if reference == LAST:
            query = "SELECT save FROM games WHERE kind = ifnull(?, kind) ORDER BY number DESC"
            row = database.execute(query, [kind]).fetchone()
        else:
            query = "SELECT save FROM games WHERE number = ?"
            row = database.execute(query, [int(reference)]).fetchone()
    if row is None:
        which = f"of {kind} yet" if kind else "yet"
        raise DiceError(f"there is no finished game {which if reference == LAST else reference}")
    return str(row[0])


def opponents(sitting: Sitting, seat: int) -> str:
    """Whom a seat plays, for its record: the strongest computer, `people` or `nobody`."""
    others = sitting.computers[:seat] + sitting.computers[seat + 1 :]
    strongest = (level for level in (COMPUTER, *reversed(Level)) if level in others)
    return str(next(strongest, "people" if others else "nobody"))


def _outcome(sitting: Sitting, seat: int) -> str | None:
    winners = sitting.game.winners
    if len(sitting.computers) == 1:
        return None
    return "loss" if seat not in winners else "win" if len(winners) == 1 else "draw"


@contextmanager
def _transaction(*, write: bool = False) -> Iterator[sqlite3.Connection]:
    """A checked database. Reading one that does not exist finds it empty and creates nothing."""
    path = home() / "records.sqlite3"
    try:
        exists = _check_header(path)
        target = path if exists or write else ":memory:"
        with closing(sqlite3.connect(target, _WAIT_SECONDS, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _check_schema(database)
            yield database
            database.execute("COMMIT" if write else "ROLLBACK")
    except (sqlite3.Error, OSError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DiceError(f"cannot use {path}: {reason} (the file is left as it is)") from None


def _check_header(path: Path) -> bool:
    # SQLite would take a very short file for an empty database, and write over it.
    try:
        with path.open("rb") as file:
            header = file.read(len(_HEADER))
    except (FileNotFoundError, NotADirectoryError):
        return False
    if header and header != _HEADER:
        raise sqlite3.DatabaseError("it is damaged, or no database")
    return bool(header)


def _check_schema(database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        raise sqlite3.DatabaseError(f"its schema {version} is from a newer version of dicecore")
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it is damaged")
    if version < SCHEMA_VERSION:
        if database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("dicecore did not make it")
        for statement in _SCHEMA:
            database.execute(statement)
