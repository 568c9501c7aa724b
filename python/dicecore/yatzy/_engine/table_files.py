"""A solved table in a file. docs/tables.md defines the format."""

import json
import os
import zlib
from pathlib import Path
from typing import Any, BinaryIO

from ... import _core
from ..._checks import job
from ..._errors import DiceError, InvalidSaveError
from ..._files import replacing
from ..._reading.documents import PathLike, naming, opened, parse_table
from ..._reading.plain_data import check_format, expect_keys
from ..._tables.cache import CACHE
from .._cards.card import Card
from .compiling import native_rules
from .tables import EstimatedTable, ExactTable

FORMAT = 1

_MAGIC = b"dicecore table\n"
_MAX_HEADER = 2**20
_CHECK_BYTES = 4


def save_table(path: PathLike, root: Card, solution: _core.Solution) -> None:
    """Writes an estimate, or an exact table that was solved from `root`."""
    header = {"format": FORMAT, "card": root.to_dict(), "fingerprint": root.rules.fingerprint}
    if not solution.is_exact():
        header["estimate"] = _core.Solution.ESTIMATE_FORMAT
    check = 0
    # A new file need not wait for the disk: a table that a power cut damages fails its checksum.
    with replacing(Path(path), sync_new=False) as file:

        def write(data: bytes) -> None:
            nonlocal check
            check = zlib.crc32(data, check)
            file.write(data)

        write(_MAGIC + json.dumps(header).encode() + b"\n")
        solution.dump(write)
        file.write(check.to_bytes(_CHECK_BYTES, "little"))


def load_table(path: PathLike) -> tuple[Card, _core.Solution]:
    """The card that a file was solved from, and its table, which the cache then holds."""
    with naming(path), opened(path, parameter="path") as file:
        return _read(file)


def _read(file: BinaryIO) -> tuple[Card, _core.Solution]:
    if file.read(len(_MAGIC)) != _MAGIC:
        raise InvalidSaveError("this is not a table that dicecore saved", code="not_a_table")
    line = file.readline(_MAX_HEADER)
    root, header = _read_header(line)
    rules, is_exact = native_rules(root.rules), "estimate" not in header
    table = ExactTable(root.rules, root._state) if is_exact else EstimatedTable(root.rules)
    if not is_exact and header["estimate"] != _core.Solution.ESTIMATE_FORMAT:
        # Another version estimated in another way. Rules have only one estimate, so make today's.
        return root, table.get(job())
    size = table.bytes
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
            if is_exact:
                solution = _core.Solution.load(rules, table.root, read)
            else:
                solution = _core.Solution.load_estimate(rules, read)
        except EOFError:
            raise _damaged("it is cut off") from None
        if file.read() != check.to_bytes(_CHECK_BYTES, "little"):
            raise _damaged("its checksum does not match")
        return solution

    # The file is read even if the table is in memory, so that damage is always reported.
    return root, CACHE.get(table.key, lambda _: False, lambda: size, load)


def _read_header(line: bytes) -> tuple[Card, dict[str, Any]]:
    if not line.endswith(b"\n"):
        raise _damaged("it is cut off")
    try:
        header = parse_table(line.decode(errors="replace"), toml=False)
        check_format(header, FORMAT)
        expect_keys(header, ("format", "card", "fingerprint"), ["estimate"])
        root = Card.from_dict(header["card"])
    except DiceError as error:
        raise InvalidSaveError(f"cannot read the table: {error}", code="damaged_table") from None
    if header["fingerprint"] not in root.rules._fingerprints():
        raise _damaged("it was solved under other rules than it names")
    return root, header


def _damaged(reason: str) -> InvalidSaveError:
    return InvalidSaveError(f"the table is damaged: {reason}", code="damaged_table")
