"""What has happened in a match, and all that a spectator may see of it."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

from .._play.game import GameDict
from .._public import public
from ._position import Position, PositionDict
from ._rules import Throw


class EventDict(TypedDict):
    """An `Event` as plain data, from which a client can draw that moment without the rules."""

    kind: Literal["throw", "bank", "resign"]
    player: int
    turn: int
    scored: int | None
    totals: list[int]
    faces: NotRequired[list[int]]
    """Only a throw has this, `points` and `dead`."""
    points: NotRequired[int]
    dead: NotRequired[list[int]]
    turn_score: NotRequired[int]
    """A throw or a bank has this and `dice_left`, as they were before the turn passed on."""
    dice_left: NotRequired[int]


@public
class Event(NamedTuple):
    """One thing that happened in a match. It holds nothing of the seed.

    Attributes:
        kind: What happened.
        player: The index of the player who acted.
        turn: The round in which it happened.
        position: The match's position just after it.
        before_passing: If it ended the turn, the position before the turn was scored and passed
            on; otherwise the same as `position`.
        throw: For a throw, its faces, points and dead dice.
        scored: If a throw or a bank ended the turn, the turn's points with any bonus.
    """

    kind: Literal["throw", "bank", "resign"]
    player: int
    turn: int
    position: Position
    before_passing: Position
    throw: Throw | None = None
    scored: int | None = None

    def to_dict(self) -> EventDict:
        """The event as plain JSON data."""
        data: EventDict = {
            "kind": self.kind,
            "player": self.player,
            "turn": self.turn,
            "scored": self.scored,
            "totals": list(self.position.totals),
        }
        if self.throw is not None:
            data["faces"], data["dead"] = list(self.throw.faces), list(self.throw.dead)
            data["points"] = self.throw.points
        if self.kind != "resign":
            data["turn_score"] = self.before_passing.turn_score
            data["dice_left"] = self.before_passing.dice_left
        return data


class ViewDict(GameDict, PositionDict):
    """All that a spectator may see: the keys of the position, and these."""

    turn: int
    dice_left: int
    moves: list[Literal["throw", "bank"]]
    scores: list[list[int]]
    opening: PositionDict
    """The position before the first of the `events`."""
    events: list[EventDict]
