"""Turning results into plain JSON data, for their `to_dict` methods."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from enum import Enum
from typing import Any


def fields_dict(report: Any, *properties: str, without: Collection[str] = ()) -> Any:
    """The public fields of a dataclass or named tuple, then its `properties`, as plain data.

    It is typed `Any` so that a `to_dict` can return it as its own `TypedDict`.
    """
    names = getattr(report, "_fields", None) or [field.name for field in fields(report)]
    public_names = [name for name in names if name[0] != "_" and name not in without]
    return {name: _as_data(getattr(report, name)) for name in (*public_names, *properties)}


def _as_data(value: object) -> object:
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    return value
