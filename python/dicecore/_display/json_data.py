"""Turning results into plain JSON data, for their `to_dict` methods."""

from collections.abc import Mapping
from enum import Enum
from typing import TypeVar, cast

_Dict = TypeVar("_Dict", bound=Mapping[str, object])


def fields_dict(report: object, kind: type[_Dict], **given: object) -> _Dict:
    """A report as the `TypedDict` `kind`, whose keys are the names of the report's attributes.

    `given` has the other values, which are plain data already. An optional key that has no value
    is left out.
    """
    optional: frozenset[str] = kind.__optional_keys__  # type: ignore[attr-defined]
    data = {}
    for key in kind.__annotations__:
        if key in given:
            data[key] = given[key]
        elif key not in optional or getattr(report, key, None) is not None:
            data[key] = _as_data(getattr(report, key))
    return cast(_Dict, data)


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
