"""JSON and TOML, read as people and their editors really save them."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from ._errors import DiceError, UnreadableInputError
from ._text import fold, plain, short_repr, unknown

PathLike: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = dict[str, Any]

MAX_FILE_BYTES = 256 * 1024
MAX_NESTING = 8
# The TOML parser takes quadratic time in the length of a dotted key.
MAX_TOML_LINE = 2000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,18}(\.0*)?")
_TOML_ENTRY = re.compile(r"\s*+(\w[\w -]*+)\s*+[=:]\s*+(?:#.*|(.*))")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@contextmanager
def naming(source: PathLike, **particulars: Any) -> Iterator[None]:
    """Puts the name of the file, or of the part of it, before any refusal, and adds to it."""
    try:
        yield
    except DiceError as error:
        raise type(error)(
            f"{plain(os.fspath(source))}: {error}", **vars(error) | particulars
        ) from None


def read_text(path: PathLike, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a file of at most `limit` bytes."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise UnreadableInputError(f"cannot read the file ({reason})") from None
    if len(data) > limit:
        raise UnreadableInputError(f"the file is past the limit of {limit:,} bytes")
    return decode(data)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32 as text, falling back on the Windows code page."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and 0 in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise UnreadableInputError("this is not text in UTF-8 or UTF-16")


def parse_table(text: str, *, toml: bool = True) -> Table:
    """The table in a JSON document, or with `toml` in a JSON or TOML one."""
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    # Text pasted from a chat may still have its code fence.
    if fenced := re.fullmatch(r"\s*```\w*\s(.*)```\s*", text, re.DOTALL):
        text = fenced[1]
    if not text.strip():
        raise UnreadableInputError("it is empty")
    is_json = not toml or re.match(r'\s*(\{|\[\s*[\[{\]"\d]|//|/\*)', text) is not None
    too_deep = UnreadableInputError(f"it is nested past the limit of {MAX_NESTING} levels")
    try:
        table = _parse_json(text) if is_json else _parse_toml(text)
    except RecursionError:
        raise too_deep from None
    except DiceError:
        raise
    except ValueError as error:
        kind = "JSON" if is_json else "TOML"
        raise UnreadableInputError(f"not valid {kind}: {plain(str(error))[:160]}") from None
    if not isinstance(table, dict):
        raise UnreadableInputError(f"expected a table of keys and values, not {short_repr(table)}")
    level: list[Any] = [table]
    for _ in range(MAX_NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return table


def _parse_json(text: str) -> object:
    import json

    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        near = short_repr(text[max(error.pos - 8, 0) : error.pos + 24].strip())
        raise ValueError(f"line {error.lineno}, near {near}: {error.msg}") from None


def _parse_toml(text: str) -> object:
    import tomllib

    lines = re.split(r"\r\n?|\n", text.replace("\xa0", " "))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_TOML_LINE:
            raise UnreadableInputError(f"line {number} is past {MAX_TOML_LINE:,} characters")
    try:
        return tomllib.loads("\n".join(map(_as_toml, lines)))
    except tomllib.TOMLDecodeError as error:
        if place := re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error)):
            near = short_repr(lines[int(place[2]) - 1].strip())
            raise ValueError(f"line {place[2]}, near {near}: {place[1]}") from None
        raise


def _as_toml(line: str) -> str:
    """A line in TOML's form, though people write `Full House = 25`, `fours: 12` and `ones =`."""
    if not (entry := _TOML_ENTRY.fullmatch(line)):
        return line
    key, value = entry[1].rstrip(), entry[2] or "''"
    return f"'{key}' = {value}"


def unique(pairs: Iterable[tuple[str, Any]]) -> Table:
    """The pairs as a table. A repeated key is refused, since either value might be meant."""
    table: Table = {}
    for key, value in pairs:
        if key in table:
            raise UnreadableInputError(f"{short_repr(key)} is given twice")
        table[key] = value
    return table


def known_name(kind: str, name: object, known: Iterable[str], error: type[DiceError]) -> str:
    """The known name that `name` spells, in any letter case and spacing."""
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
    """The table under the known spellings of its keys."""
    known = list(known)
    return unique((known_name("key", key, known, error), value) for key, value in table.items())


def as_number(value: Any) -> Any:
    """A whole number that was saved as `"12"` or `12.0`, as an int. Anything else is left."""
    if isinstance(value, str | float) and _WHOLE_NUMBER.fullmatch(text := str(value).strip()):
        digits, _, decimals = text.partition(".")
        # "1.000" may be one or a thousand.
        return value if len(decimals) == 3 else int(digits)
    return value


def as_truth(value: Any) -> Any:
    """A truth that was saved as `"yes"` or `"False"`, as a bool. Anything else is left."""
    return _TRUTHS.get(value.strip().lower(), value) if isinstance(value, str) else value
