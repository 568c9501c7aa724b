"""The events of a game, and the plain data that views and saves hold."""

from typing import Literal, NamedTuple, NotRequired, TypedDict

from ..._checks import Dice
from ..._play.game import GameDict
from ..._public import public
from ..._reading.documents import Table
from .card import CardDict
from .moves import Keep, MoveDict
from .position import Position, PositionDict


class EventDict(TypedDict):
    """An `Event` as plain data. A client can draw the moment from it without knowing the rules."""

    kind: Literal["roll", "hold", "write", "resign"]
    player: int
    turn: int
    stand_in: bool
    faces: NotRequired[list[int]]
    """Except in a resignation: the faces thrown, held or written."""
    dice: NotRequired[list[int]]
    """In a roll or a hold: the dice afterwards. With them come `is_held` and `rolls_left`."""
    is_held: NotRequired[list[bool]]
    rolls_left: NotRequired[int]
    row: NotRequired[str]
    """In a write: the row. With it come its `points`, `extra` and the new `card`."""
    points: NotRequired[int]
    extra: NotRequired[int]
    card: NotRequired[CardDict]


@public
class Event(NamedTuple):
    """One thing that happened in a game. It reveals nothing about the seed.

    Attributes:
        kind: What happened.
        player: The index of the player who acted.
        turn: The `Position.turn` in which it happened.
        position: The game's position just after it.
        faces: The faces thrown, held or written. A turn given by `write_points` has none.
        stand_in: Whether somebody else acted for the player, as after a time-out.
        row: The row that a write filled.
        points: The points written there.
        extra: The extra payment for a further five alike.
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


def saved_action(event: Event) -> Table:
    """An event as a save records it. `Game._perform` plays it again."""
    action: Table
    if event.kind == "resign":
        action = {"resign": event.player}
    elif event.row is None:
        action = {event.kind: list(event.faces)}
    elif event.faces:
        action = {"write": event.row, "points": event.points}
    else:
        card = event.position.cards[event.player]
        action = {"write_points": event.row, "points": event.points}
        if event.extra:
            action["alike"] = True
        if card.rules.saved_rolls:
            action["rolls_left"] = card.saved_rolls
    if event.stand_in:
        action["stand_in"] = True
    return action


def legal_moves(position: Position) -> list[LegalMoveDict]:
    """The legal moves as a view lists them."""
    options = position.options
    return [
        {"keep": list(move.faces)}
        if isinstance(move, Keep)
        else {"write": move.row, "points": options[move.row]}
        for move in position.moves
    ]
