"""Writing files so that a crash or a power cut leaves the old contents or the new, never a mix.

The new contents go to a temporary file beside the old one, called a draft, which is renamed over
it once it is complete.
"""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

_Result = TypeVar("_Result")

_RETRY_DELAYS_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
# A draft's name holds only the start of the file's, to stay within every system's limit.
_NAME_LENGTH = 50
# No write pauses for this long, so an older draft was left by a process that was killed.
_ABANDONED_SECONDS = 3600


@contextmanager
def replacing(path: Path, *, sync_new: bool = True) -> Iterator[BinaryIO]:
    """Opens a draft that replaces `path` if the block ends without an error.

    A symbolic link stays, and its target is replaced. An existing file keeps its mode and owner,
    and is refused if it is read-only. A device or a pipe is written directly.

    Args:
        sync_new: Whether to wait for the disk even when there is no old file to lose.

    Raises:
        OSError: With `path` as its `filename`.
    """
    try:
        old = path.stat() if exists(path) else None
        if old and not stat.S_ISREG(old.st_mode):
            with path.open("wb") as device:
                yield device
        else:
            with _draft(Path(os.path.realpath(path)), old, sync=sync_new or bool(old)) as file:
                yield file
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def _draft(target: Path, old: os.stat_result | None, *, sync: bool) -> Iterator[BinaryIO]:
    if old:
        # Renaming would replace a read-only file without complaint, but opening it fails.
        retried(lambda: target.open("r+b")).close()
    draft = target.with_name(f".{target.name[:_NAME_LENGTH]}.{os.urandom(4).hex()}.part")
    # Until it has the old file's mode, nobody else may open the draft.
    mode = 0o600 if old else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_permissions(old, draft)
            yield file
            if sync:
                file.flush()
                _sync(file.fileno())
        retried(lambda: draft.replace(target))
        if sync:
            sync_folder(target.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    # Not every file system has owners and modes.
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def remove_abandoned_drafts(folder: Path) -> None:
    """Deletes the drafts that killed processes left. Those still being written are kept."""
    for draft in folder.glob(".*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def exists(path: Path) -> bool:
    """Like `Path.exists`, but raises `OSError` if it cannot tell, as in an unreadable folder."""
    try:
        path.stat()
    except FileNotFoundError:
        return False
    return True


def error_text(error: Exception) -> str:
    """An error's message, without the `[Errno 13]` that Python puts in an `OSError`'s."""
    if not (isinstance(error, OSError) and error.strerror):
        return str(error)
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror


def retried(action: Callable[[], _Result]) -> _Result:
    """Retries a denied action, since Windows locks a file briefly while it is read or replaced."""
    for seconds in _RETRY_DELAYS_SECONDS if sys.platform == "win32" else ():
        try:
            return action()
        except PermissionError:
            time.sleep(seconds)
    return action()


def sync_folder(folder: Path) -> None:
    """Writes the folder's list of names to the disk, on the systems that allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # On macOS, `fsync` leaves the data in the drive's own cache. Some network file systems
        # lack the stronger call, and then `fsync` is the best there is.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
