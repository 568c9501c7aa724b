"""A game's log: a list of steps, each of which knows where the next dice come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from .._checks import Dice, DiceLike, check_dice
from .._dice.stream import DiceStream
from .._errors import IllegalMoveError

# With duplicate dice, turn `n` starts at roll `n * ROLLS_A_TURN` of the stream.
ROLLS_A_TURN = 256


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


_NO_STEP: Step[Any, Any] = Step(None, None, next_roll=0, turns_ended=0)


def next_step(log: list[Step[P, E]], event: E, after: P, spent: int = 0) -> Step[P, E]:
    """A step that used `spent` rolls. The game changes only when the caller adds it to the log."""
    last = log[-1] if log else _NO_STEP
    return Step(event, after, last.next_roll + spent, last.turns_ended)


def draw(
    log: list[Step[P, E]], stream: DiceStream | None, count: int, faces: DiceLike | None
) -> tuple[Dice, int]:
    """The next `count` dice, and how many rolls they used. Without a stream they are `faces`."""
    if stream is None:
        if faces is None:
            message = "this game uses real dice: give the faces that were thrown"
            raise IllegalMoveError(message, code="needs_faces", count=count)
        return check_dice(faces, count), 0
    if faces is not None:
        message = "this game rolls its own dice; real_dice=True takes faces"
        raise IllegalMoveError(message, code="needs_real_dice")
    return stream._throw(count, log[-1].next_roll if log else 0)
