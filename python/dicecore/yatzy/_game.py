"""`Game`: a game of Yatzy in progress. Cards and positions never change, but a game does."""

from collections.abc import Iterable
from typing import Any, Self

from .._checks import DiceLike, check_bool, check_dice
from .._errors import IllegalMoveError, InvalidSaveError
from .._play.game import BaseGame
from .._play.log import draw, next_step
from .._play.saves import MAX_YATZY_ACTIONS
from .._public import public
from .._reading.documents import Table, naming
from .._text import short_repr
from ._cards.card import Card
from ._cards.events import Event, ViewDict, legal_moves, saved_action
from ._cards.moves import Keep, Move, Write
from ._cards.position import MAX_PLAYERS, Position
from ._opening import opening
from ._players.player import PlayerLike, as_player, start_for
from ._rules import Rules, RulesLike


@public
class Game(BaseGame[Position, Event]):
    """A game for one to eight players, who are given by name.

    Args:
        rules: A preset's name, or house rules. By default those of `start`, or the standard ones.
        seed: The same seed gives the same dice. By default the operating system picks one.
        game: Which of the seed's independent games this is.
        first: The index of the player who starts. By default the one to move in `start`, or 0.
        real_dice: Whether you roll real dice, and pass their faces to `roll`.
        start: A position to play on from.
        duplicate: Gives each turn its own rolls, however many the earlier turns used. People who
            play one seed separately then get the same dice in every turn.

    >>> game = Game(["Ada", "Bo"], seed=42)
    >>> game.roll()
    (1, 4, 4, 4, 3)
    >>> game.write("fours")
    12
    >>> [event.kind for event in game.history]
    ['roll', 'write']
    """

    kind = "yatzy"
    _POSITION = Position
    _MAX_PLAYERS = MAX_PLAYERS
    _MAX_ACTIONS = MAX_YATZY_ACTIONS
    _SETUP_KEYS = ("rules", "first")

    def __init__(
        self,
        players: Iterable[str],
        rules: RulesLike | None = None,
        seed: int | None = None,
        game: int = 0,
        first: int | None = None,
        *,
        real_dice: bool = False,
        start: Position | None = None,
        duplicate: bool = False,
    ) -> None:
        super().__init__(players, seed, game, real_dice, duplicate, start)
        self._opening = opening(len(self.players), rules, first, start, duplicate)

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._opening.rules

    @property
    def can_undo(self) -> bool:
        """Whether `undo` has something to take back."""
        last = self._steps[-1].event.kind if self._steps else None
        return last in ("hold", "write") and not self._final

    def view(self) -> ViewDict:
        """All that a spectator may see, as plain JSON data. Nothing in it depends on the seed."""
        position = self.position
        return {
            **self._view(),
            **position.to_dict(),
            "rows": list(self.rules.rows),
            "turn": position.turn,
            "is_held": list(position.is_held),
            "dice_to_roll": position.dice_to_roll,
            "moves": legal_moves(position),
            "can_undo": self.can_undo,
            "totals": list(position.totals),
            "winners": list(position.winners),
            "position_code": position.code,
            "opening": self._opening.to_dict(),
            "events": [step.event.to_dict() for step in self._steps],
        }

    def roll(self, faces: DiceLike | None = None) -> tuple[int, ...]:
        """Rolls the dice that are not held, and returns all the dice on the table.

        With real dice, `faces` are those of the dice just thrown.

        Raises:
            IllegalMoveError: No rolls are left, all the dice are held, or the game is over.
        """
        return self._roll(self.position, faces).dice

    def hold(self, faces: DiceLike) -> None:
        """Holds exactly these faces, until the next `hold` or the end of the turn.

        Raises:
            IllegalMoveError: The dice do not show them, or no roll can follow.
        """
        # Only holds can be repeated without end. Stopping them at half of a save's limit leaves
        # room to finish the game, so that its save always loads.
        if len(self._steps) >= (limit := MAX_YATZY_ACTIONS // 2):
            message = f"the game is past {limit:,} events, so roll or write instead of holding"
            raise IllegalMoveError(message, code="too_large", limit=limit)
        self._hold(faces)

    def write(self, row: str) -> int:
        """Ends the turn by writing the dice in a row, and returns the points written.

        Raises:
            IllegalMoveError: The dice have not been rolled, or may not go in that row.
        """
        return self._write(row)

    def write_points(
        self, row: str, points: int, *, alike: bool = False, rolls_left: int | None = None
    ) -> None:
        """Records a whole turn of real dice as just its row and points. Reviews skip such a turn.

        The arguments are those of `Card.write_points`. If dice are already on the table, they must
        give these points, and this is an ordinary write.

        Raises:
            IllegalMoveError: The game rolls its own dice, or the row cannot take the points.
        """
        self._check_not_over()
        if not self.real_dice:
            raise IllegalMoveError(
                "only a game with real dice takes a row's points", code="needs_real_dice"
            )
        now = self.position
        if not now.dice:
            written = now.card.write_points(row, points, alike=alike, rolls_left=rolls_left)
        else:
            written = now.card.write(row, now.dice, rolls_left=now.rolls_left)
            if (scored := written.points[row]) != points:
                raise IllegalMoveError(
                    f"these dice score {scored} in {row}, not {short_repr(points)}",
                    code="impossible_points",
                    row=row,
                    points=points,
                )
        self._fill(row, written)

    def play(self, move: Move, faces: DiceLike | None = None) -> None:
        """Plays one of `position.moves`: holds and rolls for a `Keep`, or writes for a `Write`.

        With real dice, `faces` are those of the dice that a `Keep` throws.
        """
        self._play(move, faces)

    def play_turn(
        self, player: PlayerLike = "expert", *, stand_in: bool = False
    ) -> tuple[Event, ...]:
        """Lets a level, or any player, finish the current turn. Returns the new events.

        `stand_in` marks the moves as made for somebody else, as after a time-out, so that a review
        does not count them as that person's.

        Raises:
            IllegalMoveError: The game is over or uses real dice, or the player chose an illegal
                move. Any rolls made by then stand.
        """
        chooser, stand_in = as_player(player), check_bool("stand_in", stand_in)
        self._check_not_over()
        # A solver for other rules is refused before any die is rolled.
        start_for([chooser], None, self.position.card)
        self._check_own_dice()
        before = self._steps[self._steps_before_holds() :]
        first = len(self._steps) - len(before)
        if not self.position.dice:
            self._roll(self.position, None, stand_in)
        while self.position.dice:
            self._play(chooser.choose(self.position), None, stand_in)
        added = (step for step in self._steps[first:] if not any(step is old for old in before))
        return tuple(step.event for step in added)

    def undo(self) -> None:
        """Takes back the last hold or write. A roll or a resignation is never taken back.

        Raises:
            IllegalMoveError: The last event is neither, or the game is final.
        """
        if self._final:
            raise IllegalMoveError("the game is final, so nothing can be undone", code="game_final")
        if not self.can_undo:
            reason = " yet"
            if self._steps:
                last = "roll" if self._steps[-1].event.kind == "roll" else "resignation"
                reason = f": a {last} is never taken back"
            raise IllegalMoveError(f"there is nothing to undo{reason}", code="nothing_to_undo")
        self._steps.pop()

    def _play(self, move: Move, faces: DiceLike | None, stand_in: bool = False) -> None:
        if isinstance(move, Keep):
            self._roll(self.position._after_hold(move.faces), faces, stand_in)
        elif not isinstance(move, Write):
            raise TypeError(f"a move is a Keep or a Write, not {short_repr(move)}")
        elif faces is not None:
            raise IllegalMoveError(
                "a write throws no dice, so it takes no faces",
                code="conflicting_arguments",
                parameter="faces",
            )
        else:
            self._write(move.row, stand_in)

    def _roll(self, ready: Position, faces: DiceLike | None, stand_in: bool = False) -> Position:
        """Rolls from `ready`, which is the current position, perhaps with other dice held."""
        if not ready.dice:
            self._check_not_over()
        thrown, spent = draw(self._steps, self._stream, ready._check_can_roll(), faces)
        after, player, turn = ready._after_roll(thrown), ready.player, ready.turn
        roll = Event("roll", player, turn, after, thrown, stand_in)
        step = next_step(self._steps, roll, after, spent)
        # A roll cannot be undone, so the holds before it collapse into one, or into none if they
        # changed nothing.
        steps, kept = self._steps, self._steps_before_holds()
        if ready.held == (steps[kept - 1].position if kept else self._opening).held:
            steps[kept:] = (step,)
        elif steps and steps[-1].position is ready and steps[-1].event.stand_in == stand_in:
            steps[kept:] = steps[-1], step
        else:
            hold = Event("hold", player, turn, ready, ready.held, stand_in)
            steps[kept:] = next_step(self._steps, hold, ready), step
        return after

    def _steps_before_holds(self) -> int:
        """The number of steps, not counting any holds at the end of the history."""
        count = len(self._steps)
        while count and self._steps[count - 1].event.kind == "hold":
            count -= 1
        return count

    def _hold(self, faces: DiceLike, stand_in: bool = False) -> None:
        before = self.position
        before._check_rolled()
        held = tuple(sorted(check_dice(faces, len(before.dice), or_fewer=True)))
        after = before._after_hold(held)
        event = Event("hold", before.player, before.turn, after, held, stand_in)
        self._steps.append(next_step(self._steps, event, after))

    def _write(self, row: str, stand_in: bool = False) -> int:
        before = self.position
        before._check_rolled()
        written = before.card._write(row, tuple(sorted(before.dice)), before.rolls_left)
        return self._fill(row, written, stand_in)

    def _fill(self, row: str, written: Card, stand_in: bool = False) -> int:
        """Ends the turn with the mover's new card, and returns the points in the row."""
        now, points = self.position, written._points[row]
        extra = (written.extra_yatzys - now.card.extra_yatzys) * written.rules.extra_yatzy
        after = now._after_write(written)
        event = Event("write", now.player, now.turn, after, now.dice, stand_in, row, points, extra)
        self._end_turn(event, after)
        return points

    def _resignation(self, player: int) -> tuple[Event, Position]:
        after = self.position._after_resignation(player)
        return Event("resign", player, self.position.turn, after), after

    def _setup(self) -> Table:
        return {"rules": self.rules.to_dict(), "first": self._opening.player}

    @classmethod
    def _from_setup(cls, players: list[str], setup: Table, **options: Any) -> Self:
        with naming("rules"):
            rules = Rules.from_dict(setup["rules"])
        return cls(players, rules, first=setup["first"], **options)

    _action = staticmethod(saved_action)

    def _perform(self, action: Table) -> None:
        stand_in = "stand_in" in action
        if "roll" in action:
            self._roll(self.position, None if self._stream else action["roll"], stand_in)
        elif "hold" in action:
            self._hold(action["hold"], stand_in)
        elif "write" in action:
            self._write(action["write"], stand_in)
        elif "write_points" in action:
            known = {key: action[key] for key in ("alike", "rolls_left") if key in action}
            self.write_points(action["write_points"], action.get("points", ""), **known)
        else:
            raise InvalidSaveError(
                f"expected a roll, a hold or a write, not {short_repr(action)}",
                code="unknown_action",
            )
