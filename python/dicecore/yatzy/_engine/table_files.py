"""A solved table in a file. docs/tables.md defines the format."""

import json
import os
import zlib
from pathlib import Path
from typing import BinaryIO

from ... import _core
from ..._errors import DiceError, InvalidSaveError, UnreadableInputError
from ..._files import replacing
from ..._reading.documents import PathLike, naming, parse_table
from ..._reading.plain_data import check_format, expect_keys
from ..._tables.cache import CACHE
from .._cards.card import Card
from .compiling import native_rules
from .solutions import solution_bytes, solution_key

FORMAT = 1

_MAGIC = b"dicecore table\n"
_MAX_HEADER = 2**20
_CHECK_BYTES = 4


def save_table(path: PathLike, root: Card, solved: _core.Solution) -> None:
    """Writes a solution of just what can follow `root`."""
    header = {"format": FORMAT, "card": root.to_dict(), "fingerprint": root.rules.fingerprint}
    check = 0
    # A new file need not wait for the disk: a table that a power cut damages fails its checksum.
    with replacing(Path(path), sync_new=False) as file:

        def write(data: bytes) -> None:
            nonlocal check
            check = zlib.crc32(data, check)
            file.write(data)

        write(_MAGIC + json.dumps(header).encode() + b"\n")
        solved.dump(write)
        file.write(check.to_bytes(_CHECK_BYTES, "little"))


def load_table(path: PathLike) -> tuple[Card, _core.Solution]:
    """The card that a file was solved from, and its table, which the cache then holds."""
    with naming(path):
        try:
            with Path(path).open("rb") as file:
                return _read(file)
        except DiceError:
            raise
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            message = f"cannot read the file ({reason})"
            raise UnreadableInputError(message, code="unreadable_file", parameter="path") from None


def _read(file: BinaryIO) -> tuple[Card, _core.Solution]:
    if file.read(len(_MAGIC)) != _MAGIC:
        raise InvalidSaveError("this is no table that dicecore saved", code="not_a_table")
    line = file.readline(_MAX_HEADER)
    root = _read_header(line)
    rules, state = root.rules, root._state
    size = solution_bytes(rules, state)
    if missing := file.tell() + size + _CHECK_BYTES - os.fstat(file.fileno()).st_size:
        raise _damaged(
            f"it is cut off, {missing:,} bytes short" if missing > 0 else "it is too long"
        )
    check = zlib.crc32(_MAGIC + line)

    def read(count: int) -> bytes:
        nonlocal check
        data = file.read(count)
        check = zlib.crc32(data, check)
        return data

    def load() -> _core.Solution:
        try:
            solved = _core.Solution.load(native_rules(rules), state, read)
        except EOFError:
            raise _damaged("it is cut off") from None
        if file.read() != check.to_bytes(_CHECK_BYTES, "little"):
            raise _damaged("its checksum does not match")
        return solved

    # No table in memory will do instead: a damaged file is to be noticed.
    return root, CACHE.get(solution_key(rules), lambda _: False, lambda: size, load)


def _read_header(line: bytes) -> Card:
    if not line.endswith(b"\n"):
        raise _damaged("it is cut off")
    try:
        header = parse_table(line.decode(errors="replace"), toml=False)
        check_format(header, FORMAT)
        root = Card.from_dict(expect_keys(header, ("format", "card", "fingerprint"))["card"])
    except DiceError as error:
        raise InvalidSaveError(f"cannot read the table: {error}", code="damaged_table") from None
    if header["fingerprint"] != root.rules.fingerprint:
        raise _damaged("it was solved under other rules than it names")
    return root


def _damaged(reason: str) -> InvalidSaveError:
    return InvalidSaveError(f"the table is damaged: {reason}", code="damaged_table")
