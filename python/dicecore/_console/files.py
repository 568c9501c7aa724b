"""Writing files so that nothing is lost half-way."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .._errors import DiceError
from .arguments import Arguments


@contextmanager
def new_file(arguments: Arguments) -> Iterator[BinaryIO]:
    """The `--output` file. One that exists is replaced only under `--force`."""
    path = Path(arguments.output)
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    if path.exists() and not arguments.force:
        raise DiceError(f"{path} exists; --force replaces it")
    with replacing(path) as file:
        yield file


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on the disk, or else never."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path} ({error.strerror})") from None
    finally:
        with suppress(OSError):
            draft.unlink()
