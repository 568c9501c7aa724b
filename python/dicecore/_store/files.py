"""Writing files so that nothing is lost half-way, even in a power cut."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from .. import DiceError
from .._console.arguments import Arguments, Parser

_Result = TypeVar("_Result")

# The seconds to wait before each further try.
_RETRIES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
# Of a file's name, a draft's keeps this much, so that it stays within any system's limit.
_STEM = 50


def declare_output(parser: Parser, text: str) -> None:
    """Adds `--output` and `--force`."""
    parser.text("--output", "FILE", text)
    parser.flag("--force", "replace the file if it exists")


@contextmanager
def new_file(arguments: Arguments) -> Iterator[BinaryIO]:
    """The `--output` file. One that exists is replaced only under `--force`."""
    path = Path(arguments.output)
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    if path.exists() and not arguments.force:
        raise DiceError(f"{path} exists; --force replaces it", code="file_exists", path=path)
    with replacing(path) as file:
        yield file


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on the disk, or else never.

    A link stays, and its target is replaced. A file that is there keeps its mode and its owner.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:_STEM]}.{os.urandom(4).hex()}.part")
    try:
        with _open_like(draft, target) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        retried(lambda: draft.replace(target))
        sync_folder(target.parent)
    except OSError as error:
        raise OSError(f"cannot write {path} ({error.strerror or error})") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def drafts_of(path: Path) -> Iterator[Path]:
    """What killed runs have left of their attempts to replace a file."""
    return path.parent.glob(f".{path.name[:_STEM]}.*.part")


def retried(action: Callable[[], _Result]) -> _Result:
    """Windows denies a file to others while it is read or replaced, which is soon over."""
    for seconds in _RETRIES:
        try:
            return action()
        except PermissionError:
            time.sleep(seconds)
    return action()


def sync_folder(folder: Path) -> None:
    """Puts the folder's list of names on the disk, on the systems that need it and allow it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _open_like(draft: Path, model: Path) -> BinaryIO:
    """A new file that is never open to more people than `model` is."""
    try:
        old = model.stat()
    except FileNotFoundError:
        return draft.open("xb")
    file = open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600))  # noqa: SIM115
    # Not every system has owners, and not every disk has modes.
    with suppress(OSError, AttributeError):
        os.chown(draft, old.st_uid, old.st_gid)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))
    return file
