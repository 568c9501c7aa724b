"""JSON and TOML, read as people and their editors really save them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from .._checks import check_size
from .._errors import AmbiguousInputError, DiceError, UnreadableInputError
from .._text import fold, plain, short_repr, unknown
from .encodings import decode_text

PathLike: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = dict[str, Any]

MAX_FILE_BYTES = 256 * 1024
MAX_NESTING = 8

_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,18}(\.0*)?")
# In many countries `1.000` means a thousand, and in others `1,000` does.
_THOUSANDS = re.compile(r"\+?[1-9][.,]000")
# How JSON can start and TOML cannot: a brace, a comment, or a list that is not a [heading].
_JSON_START = re.compile(r'\s*+(\{|//|/\*|\[[\[\s]*+([{\]]|(\d+|"[^"]*")\s*,))')
_NESTED = (dict, list)
_BOOLS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@contextmanager
def naming(source: PathLike, **details: Any) -> Iterator[None]:
    """Prefixes any `DiceError`'s message with the name of a file or key, and adds `details`."""
    try:
        yield
    except DiceError as error:
        raise type(error)(f"{plain(os.fspath(source))}: {error}", **vars(error) | details) from None


@contextmanager
def opened(path: PathLike, **details: Any) -> Iterator[BinaryIO]:
    """Opens a file for reading. A failure to open or read it is an `UnreadableInputError`."""
    try:
        with Path(path).open("rb") as file:
            yield file
    except DiceError:
        raise
    except (OSError, ValueError) as error:
        message = f"cannot read the file ({getattr(error, 'strerror', error)})"
        raise UnreadableInputError(message, code="unreadable_file", **details) from None


def read_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file of at most `limit` bytes."""
    with opened(path) as file:
        data = file.read(limit + 1)
    check_size("the file", len(data), limit, "bytes")
    return decode_text(data)


def parse_table(text: str, *, toml: bool = True) -> Table:
    """Parses a document that holds one table. It is JSON, or with `toml` either JSON or TOML."""
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    # Text pasted from a chat may still have its code fence.
    if fenced := re.fullmatch(r"\s*```\w*\s(.*)```\s*", text, re.DOTALL):
        text = fenced[1]
    if not text.strip():
        raise UnreadableInputError("it is empty", code="empty")
    is_json = not toml or _JSON_START.match(text) is not None
    too_deep = UnreadableInputError(
        f"it is nested past the limit of {MAX_NESTING} levels", code="too_large", limit=MAX_NESTING
    )
    try:
        if is_json:
            table = _parse_json(text, _typed_float if toml else float)
        else:
            from .toml import parse

            table = parse(text, _typed_float)
    except RecursionError:
        raise too_deep from None
    except DiceError:
        raise
    except ValueError as error:
        kind, form = ("JSON", '{"key": "word"}') if is_json else ("TOML", 'key = "word"')
        message = f"not valid {kind}: {plain(str(error))[:160]} (the form is {form})"
        raise UnreadableInputError(message, code="bad_syntax") from None
    if not isinstance(table, dict):
        raise UnreadableInputError(
            f"expected a table of keys and values, not {short_repr(table)}", code="wrong_type"
        )
    level: list[Any] = [table]
    for _ in range(MAX_NESTING):
        inner = (item.values() if type(item) is dict else item for item in level)
        level = [item for items in inner for item in items if type(item) in _NESTED]
    if level:
        raise too_deep
    return table


def _parse_json(text: str, parse_float: Callable[[str], object]) -> object:
    import json

    try:
        return json.loads(text, object_pairs_hook=unique, parse_float=parse_float)
    except json.JSONDecodeError as error:
        near = short_repr(text[max(error.pos - 8, 0) : error.pos + 24].strip())
        raise ValueError(f"line {error.lineno}, near {near}: {error.msg}") from None


def _typed_float(text: str) -> float | str:
    """Parses a decimal, but leaves one such as `1.000` as text, which `as_number` refuses."""
    return text if _THOUSANDS.fullmatch(text) else float(text)


def unique(pairs: Iterable[tuple[str, Any]]) -> Table:
    """The pairs as a table. A repeated key is refused, since either value might be meant."""
    table: Table = {}
    for key, value in pairs:
        if key in table:
            raise UnreadableInputError(f"{short_repr(key)} is given twice", code="repeated_key")
        table[key] = value
    return table


def known_name(kind: str, name: object, known: Iterable[str], error: type[DiceError]) -> str:
    """The known name that matches `name`, ignoring letter case, spacing and punctuation."""
    by_folded = {fold(candidate): candidate for candidate in known}
    if not isinstance(name, str) or len(name) > 80 or fold(name) not in by_folded:
        raise error(
            unknown(kind, name, by_folded.values()),
            code=f"unknown_{kind.replace(' ', '_')}",
            parameter=kind,
            choices=tuple(by_folded.values()),
        )
    return by_folded[fold(name)]


def known_keys(table: Mapping[str, Any], known: Iterable[str], error: type[DiceError]) -> Table:
    """The table with each key replaced by its `known_name`."""
    known = list(known)
    return unique((known_name("key", key, known, error), value) for key, value in table.items())


def as_number(value: Any, name: str = "a number") -> Any:
    """Converts `"12"` or `12.0` to an int. Any other value is returned unchanged."""
    if not isinstance(value, str | float):
        return value
    text = str(value).strip()
    if _THOUSANDS.fullmatch(text):
        small = int(text[:-4])
        raise AmbiguousInputError(
            f"{plain(name[:80])}: {text} is ambiguous: write {small} or {small}000",
            code="ambiguous_number",
        )
    return int(text.partition(".")[0]) if _WHOLE_NUMBER.fullmatch(text) else value


def as_bool(value: Any) -> Any:
    """Converts `"yes"`, `"False"` and the like to a bool. Any other value is unchanged."""
    return _BOOLS.get(value.strip().lower(), value) if isinstance(value, str) else value
