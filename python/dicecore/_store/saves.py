"""Unfinished games. Each has a file, which is locked by the program that is playing it."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self

from .. import DiceError
from .._files import remove_abandoned_drafts, replacing, retried
from .._text import short_repr, when
from . import records
from .home import home, make_folder
from .rule_names import rules_name
from .session import Session, read_game

Warn = Callable[[str], object]

# If a move cannot be saved, the outdated save is marked by dating it 2 January 1980. Unlike a
# write, changing a date works on a full disk and in a read-only folder.
_OUTDATED = 315_619_200
# The web board holds a lock only while it saves one move, so a short wait outlasts it.
_LOCK_WAIT_SECONDS = 0.5


class SaveFile:
    """The file of one unfinished game. Claim and release it on the same thread."""

    def __init__(self, path: Path) -> None:
        # filelock is slow to import, and listing the saves needs no lock.
        from filelock import FileLock

        self.path = path
        self._lock = FileLock(path.with_suffix(".lock"), timeout=_LOCK_WAIT_SECONDS)
        # The game as this object last read or wrote it.
        self._saved_game: str | None = None

    @classmethod
    def new(cls, session: Session) -> Self:
        """The file for a game that has not been saved yet."""
        return cls(_folder() / f"{session.game.kind}-{session.id}.json")

    @classmethod
    def find(cls, game_id: str) -> Self | None:
        """The file of the unfinished game with this id, if there is one."""
        return next((cls(path) for path in _paths() if _kind_and_id(path)[1] == game_id), None)

    def claim(self) -> bool:
        """Takes the lock, and returns False if another program has it."""
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except TimeoutError:
            return False
        except (OSError, NotImplementedError):
            pass  # The folder is read-only or has no locks. The game can still be played.
        return True

    def release(self) -> None:
        """Lets another program play the game."""
        self._lock.release()

    def read(self) -> Session:
        """The saved game, marked as replayed if the save is outdated."""
        session = read_game(self.path)
        session.replayed |= self.path.stat().st_mtime == _OUTDATED
        self._saved_game = session.game.to_json()
        return session

    def write(self, session: Session, *, plays_on: bool = True) -> None:
        """Claims the file and saves the game. A crash leaves either the old save or the new.

        `plays_on` says whether the players see the move even if it cannot be saved.
        """
        game = session.game.to_json()
        make_folder(self.path.parent)
        if not self.claim():
            raise OSError(errno.EBUSY, "another program has this game open", str(self.path))
        try:
            with replacing(self.path) as file:
                file.write(session.to_json().encode())
        except OSError:
            if plays_on and game != self._saved_game:
                with suppress(OSError):
                    os.utime(self.path, (_OUTDATED, _OUTDATED))
            raise
        self._saved_game = game

    def record(self, session: Session) -> records.Added:
        """Moves a finished game to the records. If that fails, the save stays."""
        added = records.add(session)
        with suppress(OSError):
            retried(self.path.unlink)
            self.release()
            self.path.with_suffix(".lock").unlink()
        remove_abandoned_drafts(self.path.parent)
        return added


class Unfinished(NamedTuple):
    """A saved game as the records list it. `saved` is the time of its last move, in UTC."""

    id: str
    kind: str
    rules: str
    saved: str
    players: tuple[str, ...]
    totals: tuple[int, ...]


def unfinished(warn: Warn) -> Iterator[Unfinished]:
    """The saved games in which somebody has rolled, newest first. `warn` gets any damaged one."""
    for modified, path in _newest_first():
        try:
            session = read_game(path)
        except DiceError as error:
            warn(_left_alone(error))
            continue
        if (game := session.game).history:
            saved = datetime.fromtimestamp(modified / 1e9, UTC).isoformat(timespec="seconds")
            rules = rules_name(game)
            yield Unfinished(session.id, game.kind, rules, saved, game.players, game.totals)


def resume(kind: str | None, id_start: str | None, warn: Warn) -> tuple[Session, SaveFile]:
    """Claims the latest game of this kind and id, preferring one in which somebody has rolled.

    `warn` is told of each matching save that had to be skipped.
    """
    problems: list[str] = []
    # The newest unplayed game stays claimed, until an older one turns up that has been played.
    found: tuple[Session, SaveFile] | None = None
    for _, path in _newest_first():
        saved_kind, saved_id = _kind_and_id(path)
        if kind not in (None, saved_kind) or not saved_id.startswith(id_start or ""):
            continue
        file = SaveFile(path)
        if not file.claim():
            problems.append(f"the game {saved_id[:6]} is open in another console")
            continue
        try:
            session = file.read()
        except DiceError as error:
            problems.append(_left_alone(error))
            file.release()
            continue
        if found and not session.game.history:
            file.release()
            continue
        if found:
            found[1].release()
        found = session, file
        if session.game.history:
            break
    if found is None:
        which = when(kind, f" of {kind}")
        if id_start:
            which = f" with the id {short_repr(id_start)}"
        message = "; ".join(problems) or f"there is no unfinished game{which} to resume"
        raise DiceError(message, code="no_such_game")
    for problem in problems:
        warn(problem)
    return found


def _left_alone(error: DiceError) -> str:
    return f"{error} (the file is left as it is)"


def _folder() -> Path:
    return home() / "saves"


def _kind_and_id(path: Path) -> tuple[str, str]:
    kind, _, game_id = path.stem.rpartition("-")
    return kind, game_id


def _paths() -> list[Path]:
    # `glob` would report a folder that cannot be read as empty.
    try:
        return [path for path in _folder().iterdir() if path.suffix == ".json"]
    except FileNotFoundError:
        return []


def _newest_first() -> list[tuple[int, Path]]:
    """Each save's modification time in nanoseconds, and its path."""
    dated = []
    for path in _paths():
        # Another program may finish a game, and remove its save, at any moment.
        with suppress(FileNotFoundError):
            dated.append((path.stat().st_mtime_ns, path))
    return sorted(dated, reverse=True)
