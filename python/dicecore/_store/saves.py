"""Unfinished games: a file each, replaced whole, and locked by the console that plays it."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from .. import DiceError
from .._console.text import plain, quoted
from .files import drafts_of, replacing, retried
from .home import home, make_folder
from .session import Sitting, read_game

Warn = Callable[[str], object]

# A save that play has left behind is dated 2 January 1980. Unlike anything written, a date can be
# set on a full disk and in a read-only folder.
_STALE_DATE = 315_619_200


class SaveFile:
    """One game's place in the data folder."""

    def __init__(self, path: Path) -> None:
        # It is slow to import, and listing the saves needs no lock.
        from filelock import FileLock

        self.path = path
        self._lock = FileLock(path.with_suffix(".lock"), blocking=False)
        # The game that the file holds, as far as this console knows.
        self._held: str | None = None

    @classmethod
    def new(cls, sitting: Sitting) -> "SaveFile":
        """The place for a game that has none yet."""
        return cls(_folder() / f"{sitting.game.kind}-{sitting.id}.json")

    def claim(self) -> bool:
        """Takes the lock, unless another console has it. A folder that allows none needs none."""
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
        except TimeoutError:
            return False
        except (OSError, NotImplementedError):
            pass
        return True

    def read(self) -> Sitting:
        """The game, marked as replayed if play went on without being saved."""
        sitting = read_game(self.path)
        sitting.replayed |= self.path.stat().st_mtime == _STALE_DATE
        self._held = sitting.game.to_json()
        return sitting

    def write(self, sitting: Sitting) -> None:
        """Saves the game, so that a crash at any moment leaves the old save or the new."""
        game = sitting.game.to_json()
        try:
            make_folder(self.path.parent)
            self.claim()
            with replacing(self.path) as file:
                file.write(sitting.to_json().encode())
        except OSError:
            if game != self._held:
                with suppress(OSError):
                    os.utime(self.path, (_STALE_DATE, _STALE_DATE))
            raise
        self._held = game

    def release(self) -> None:
        """Lets another console resume the game."""
        self._lock.release()

    def delete(self) -> None:
        """Removes the save of a game that is safely in the records, and what killed runs left."""
        with suppress(OSError):
            for path in [self.path, *drafts_of(self.path)]:
                retried(path.unlink)
            self.release()
            self.path.with_suffix(".lock").unlink()


def unfinished(warn: Warn) -> Iterator[Sitting]:
    """The saved games, newest first. A damaged one is named and passed over."""
    for path in _newest_first():
        try:
            yield read_game(path)
        except DiceError as error:
            warn(_left_alone(error))


def resume(kind: str | None, identity: str | None, warn: Warn) -> tuple[Sitting, SaveFile]:
    """Claims the latest game that fits. One in which nobody has rolled yet comes last."""
    problems, untouched = [], None
    for path in _newest_first():
        saved_kind, _, saved_identity = path.stem.rpartition("-")
        if kind not in (None, saved_kind) or not saved_identity.startswith(identity or ""):
            continue
        file = SaveFile(path)
        if not file.claim():
            problems.append(f"the game {saved_identity[:6]} is open in another console")
            continue
        try:
            found = file.read(), file
        except DiceError as error:
            problems.append(_left_alone(error))
            continue
        if found[0].game.history:
            break
        untouched = untouched or found
    else:
        if untouched is None:
            wanted = (
                f" with the id {quoted(identity)}" if identity else f" of {kind}" if kind else ""
            )
            raise DiceError(
                "; ".join(problems) or f"there is no unfinished game{wanted} to resume",
                code="no_such_game",
            )
        found = untouched
    if found[0].replayed:
        problems.append("This game went on after its last save, so it sets no records.")
    for problem in problems:
        warn(problem)
    return found


def _left_alone(error: DiceError) -> str:
    return f"{plain(str(error))} (the file is left as it is)"


def _folder() -> Path:
    return home() / "saves"


def _newest_first() -> list[Path]:
    dated = []
    for path in _folder().glob("*.json"):
        # Another console may finish a game, and remove its save, at any moment.
        with suppress(FileNotFoundError):
            dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]
