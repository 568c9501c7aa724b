"""The records' SQLite file: opening it safely, and bringing its schema up to date."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from .. import DiceError
from .._files import exists
from .home import home, make_folder

# Step `n` migrates the schema from version `n` to `n + 1`. A released step never changes.
MIGRATIONS = (
    (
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
    ),
    (
        "ALTER TABLE seats ADD COLUMN hinted INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE seats ADD COLUMN resigned INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE seats ADD COLUMN cut_short INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE seats ADD COLUMN loss REAL",
    ),
)

_WAIT_SECONDS = 20
_POLL_SECONDS = 0.1
_DAMAGED = "it is damaged, or no database"


class _Connection(sqlite3.Connection):
    """Polls for a lock, because Ctrl-C has no effect while SQLite itself waits for one."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise


@contextmanager
def reading(*, check_pages: bool = True) -> Iterator[sqlite3.Connection]:
    """Opens the records for reading. A missing or older file is neither created nor migrated.

    `check_pages` finds damage that a query would miss, at the cost of reading the whole file.
    """
    with _clear_errors() as path, ExitStack() as stack:
        database = stack.enter_context(_connect(path if exists(path) else ":memory:"))
        database.execute("BEGIN")
        if _checked_version(database, path) < len(MIGRATIONS):
            copy = stack.enter_context(_connect(":memory:"))
            database.backup(copy)
            _migrate(database := copy)
        if check_pages:
            _check_pages(database)
        yield database


@contextmanager
def writing() -> Iterator[sqlite3.Connection]:
    """Opens the records for one transaction, which also migrates an older schema."""
    make_folder(home())
    with _clear_errors() as path, _connect(path) as database:
        # Check the file before locking it: a write lock overwrites one that SQLite thinks empty.
        database.execute("BEGIN")
        _checked_version(database, path)
        database.execute("ROLLBACK")
        # A game's save is deleted straight afterwards, so the folder has to be synced too.
        database.execute("PRAGMA synchronous = EXTRA")
        # On macOS, a plain sync leaves the data in the drive's own cache.
        database.execute("PRAGMA fullfsync = ON")
        database.execute("BEGIN IMMEDIATE")
        _check_pages(database)
        _migrate(database)
        yield database
        database.execute("COMMIT")


def _connect(path: Path | str) -> "closing[_Connection]":
    return closing(
        sqlite3.connect(path, timeout=_POLL_SECONDS, isolation_level=None, factory=_Connection)
    )


@contextmanager
def _clear_errors() -> Iterator[Path]:
    """Yields the file's path, and turns any error in using the file into a `DiceError`."""
    path = home() / "records.sqlite3"
    try:
        yield path
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        message = f"cannot use {path}: {_reason(error)} (the file is left as it is)"
        raise DiceError(message, code="unusable_records", path=path) from None


def _reason(error: Exception) -> str:
    # SQLite's own message may quote the damaged text, which Python then cannot decode.
    undecodable = isinstance(error, UnicodeDecodeError) or "decode to UTF-8" in str(error)
    if undecodable or _code(error) == sqlite3.SQLITE_NOTADB:
        return _DAMAGED
    if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
        return f"it is damaged: {error}"
    return str(getattr(error, "strerror", None) or error)


def _code(error: Exception) -> int:
    """SQLite's primary result code, or 0."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _checked_version(database: sqlite3.Connection, path: Path) -> int:
    # This first read makes SQLite roll back any transaction that a crash interrupted.
    version = _version(database)
    if version > len(MIGRATIONS):
        raise sqlite3.DatabaseError(f"its schema {version} is from a newer version of dicecore")
    # Fetching the schema's text also shows that it can be decoded.
    schema = database.execute("SELECT * FROM sqlite_master").fetchall()
    if version < 0 or (schema and not version):
        raise sqlite3.DatabaseError("dicecore did not make it")
    # SQLite takes a file of one byte for an empty database, and would write over it.
    if not schema and exists(path) and path.stat().st_size == 1:
        raise sqlite3.DatabaseError(_DAMAGED)
    return version


def _check_pages(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it is damaged")


def _migrate(database: sqlite3.Connection) -> None:
    for version in range(_version(database), len(MIGRATIONS)):
        for statement in MIGRATIONS[version]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version + 1}")
