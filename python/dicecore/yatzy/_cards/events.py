"""What has happened in a game, and all that a spectator may see of it."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

from ..._checks import Dice
from ..._play.game import GameDict
from ..._public import public
from .card import CardDict
from .moves import MoveDict
from .position import Position, PositionDict


class EventDict(TypedDict):
    """An `Event` as plain data, from which a client can draw that moment without the rules."""

    kind: Literal["roll", "hold", "write", "resign"]
    player: int
    turn: int
    stand_in: bool
    faces: NotRequired[list[int]]
    """All but a resignation: the faces thrown, held or written."""
    dice: NotRequired[list[int]]
    """A roll or a hold: the table after it, as are `is_held` and `rolls_left`."""
    is_held: NotRequired[list[bool]]
    rolls_left: NotRequired[int]
    row: NotRequired[str]
    """A write: the row, its `points`, any `extra` payment, and the player's `card` after it."""
    points: NotRequired[int]
    extra: NotRequired[int]
    card: NotRequired[CardDict]


@public
class Event(NamedTuple):
    """One thing that happened in a game. It holds nothing of the seed.

    Attributes:
        kind: What happened.
        player: The index of the player who acted.
        turn: The `Position.turn` in which it happened.
        position: The game's position just after it.
        faces: The faces thrown, held or written. A turn given by `write_points` has none.
        stand_in: Whether somebody else acted for the player, as after a time-out.
        row: The row that a write filled.
        points: The points written there.
        extra: What the write was paid on top, for a further five alike.
    """

    kind: Literal["roll", "hold", "write", "resign"]
    player: int
    turn: int
    position: Position
    faces: Dice = ()
    stand_in: bool = False
    row: str | None = None
    points: int = 0
    extra: int = 0

    def to_dict(self) -> EventDict:
        """The event as plain JSON data."""
        after = self.position
        data: EventDict = {
            "kind": self.kind,
            "player": self.player,
            "turn": self.turn,
            "stand_in": self.stand_in,
        }
        if self.kind != "resign":
            data["faces"] = list(self.faces)
        if self.row is not None:
            data["row"], data["points"], data["extra"] = self.row, self.points, self.extra
            data["card"] = after.cards[self.player].to_dict()
        elif self.kind != "resign":
            data["dice"], data["is_held"] = list(after.dice), list(after.is_held)
            data["rolls_left"] = after.rolls_left
        return data


class LegalMoveDict(MoveDict, total=False):
    """A legal move in a view. A write has the `points` that it would score."""

    points: int


class ViewDict(GameDict, PositionDict):
    """All that a spectator may see: the keys of the position, and these."""

    rows: list[str]
    turn: int
    is_held: list[bool]
    dice_to_roll: int
    moves: list[LegalMoveDict]
    can_undo: bool
    totals: list[int]
    winners: list[int]
    position_code: str
    opening: PositionDict
    """The position before the first of the `events`."""
    events: list[EventDict]
