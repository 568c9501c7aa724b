"""`--output FILE` and `--force`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from .. import DiceError
from .._files import exists, replacing
from .arguments import Arguments, Parser


def declare_output(parser: Parser, text: str) -> None:
    """Adds `--output` and `--force`."""
    parser.text("--output", "FILE", text)
    parser.flag("--force", "replace the file if it exists")


def new_file(arguments: Arguments) -> AbstractContextManager[BinaryIO]:
    """Opens the `--output` file. An existing file is replaced only with `--force`."""
    path = Path(arguments.output)
    if exists(path) and path.is_file() and not arguments.force:
        raise DiceError(f"{path} exists; --force replaces it", code="file_exists", path=path)
    return replacing(path)
