"""A list that a notebook draws as one table."""

from typing import Any, TypeVar

_T = TypeVar("_T")


class DrawnList(list[_T]):
    """A list that a notebook shows with its items' static method `_html_table(items)`."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        # The list is the caller's, who may have put anything in it.
        kinds = set(map(type, self))
        draw = getattr(kinds.pop(), "_html_table", None) if len(kinds) == 1 else None
        return draw(self) if draw else None

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return list, (list(self),)


class EstimatedList(DrawnList[_T]):
    """A `DrawnList` of estimates, which says so below its table."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()
        return table and f"{table}<p>These figures are estimates.</p>"
