"""Checks of plain data that comes back from a client or from storage."""

from collections.abc import Collection
from typing import Any

from .._checks import check_int, check_size
from .._errors import InvalidSaveError, UnreadableInputError
from .._text import short_repr, unknown
from .documents import Table


def expect_keys(table: object, keys: Collection[str], optional: Collection[str] = ()) -> Table:
    """A table, which must have these keys, may have the optional ones, and has no others."""
    if not isinstance(table, dict):
        raise UnreadableInputError(
            f"expected a table with the keys {list(keys)}, not {short_repr(table)}",
            code="wrong_type",
        )
    for key in table:
        if key not in keys and key not in optional:
            raise UnreadableInputError(
                unknown("key", key, [*keys, *optional]), code="unknown_key", key=key
            )
    for key in keys:
        if key not in table:
            raise UnreadableInputError(f"the key {key!r} is missing", code="missing_key", key=key)
    return table


def expect_list(table: Table, key: str, most: int | None = None) -> list[Any]:
    """The list under a key, of at most `most` items. One that is left out is empty."""
    items = table.get(key, [])
    if not isinstance(items, list | tuple):
        raise UnreadableInputError(
            f"{key} must be a list, not {short_repr(items)}", code="wrong_type", key=key
        )
    if most is not None:
        check_size(key, len(items), most, "items", key=key)
    return list(items)


def check_format(table: Table, newest: int) -> None:
    """Refuses a stored table with no format version, or with one from the future."""
    if "format" not in table:
        raise InvalidSaveError(
            "dicecore did not save this: it has no key 'format'", code="missing_key", key="format"
        )
    version = check_int("format", table["format"], 1, 10**6)
    if version > newest:
        raise InvalidSaveError(
            f"format {version} is from a newer version of dicecore; this one reads up to {newest}",
            code="newer_format",
            format=version,
        )
