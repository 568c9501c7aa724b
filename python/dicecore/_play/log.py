"""The entries of a game's log, and what the shared code needs to know about a position."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar


class AnyPosition(Protocol):
    """What the position of either game has."""

    @property
    def player(self) -> int: ...
    @property
    def out(self) -> tuple[int, ...]: ...
    @property
    def over(self) -> bool: ...
    @property
    def totals(self) -> tuple[int, ...]: ...
    @property
    def winners(self) -> tuple[int, ...]: ...
    def to_dict(self) -> Mapping[str, object]: ...


if TYPE_CHECKING:
    # The position and event types. Their defaults let a plain `BaseGame` stand for either
    # game; `typing` supports defaults only from Python 3.13.
    import typing_extensions

    P = typing_extensions.TypeVar("P", bound=AnyPosition, default=Any)
    E = typing_extensions.TypeVar("E", default=Any)
else:
    P, E = TypeVar("P"), TypeVar("E")


@dataclass(slots=True)
class Step(Generic[P, E]):
    """An event, and the whole state of the game after it."""

    event: E
    position: P
    next_roll: int
    turns_ended: int
    # The event as a line of a save. It is cached, since front ends save after every action.
    line: str | None = None
