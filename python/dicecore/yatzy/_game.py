"""A game of Yatzy: the one thing in the package that changes."""

import math
from collections.abc import Iterable
from typing import Any, Self

from .._checks import DICE, DiceLike, check_bool, check_dice, check_int, check_type
from .._errors import DiceError, IllegalMoveError, InvalidSaveError
from .._play.game import ROLLS_A_TURN, BaseGame
from .._play.saves import MAX_YATZY_ACTIONS
from .._play.standings import impossible
from .._public import public
from .._reading.documents import Table, naming
from .._text import short_repr
from ._cards.card import Card, start_card
from ._cards.events import Event, LegalMoveDict, ViewDict
from ._cards.moves import Keep, Move, Write
from ._cards.position import MAX_PLAYERS, Position, turn_of
from ._players.player import PlayerLike, as_player
from ._rules import Rules, RulesLike, as_rules


@public
class Game(BaseGame[Position, Event]):
    """One to eight players, the dice, and every event so far.

    Args:
        players: The players' names.
        rules: A preset's name, or house rules. By default those of `start`, or the standard ones.
        seed: What fixes the dice. By default the operating system draws one.
        game: Which of the seed's independent games this is.
        first: The index of the player who starts. By default the one to move in `start`, or 0.
        real_dice: Whether each roll is given its faces.
        start: A position to play on from.
        duplicate: Whether rolls go by turn, so that everybody who plays a seed alone meets the
            same throws in each turn, whatever they did before.

    Raises:
        DiceError: An argument is out of range, or contradicts another.

    >>> game = Game(["Ada", "Bo"], seed=42)
    >>> game.roll()
    (1, 4, 4, 4, 3)
    >>> game.write("fours")
    12
    >>> [event.kind for event in game.history]
    ['roll', 'write']
    """

    kind = "yatzy"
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
        if start is not None:
            check_type(start, Position)
        super().__init__(players, seed, game, real_dice, duplicate, start)
        if first is not None:
            first = check_int("first", first, 0, len(self.players) - 1)
        if start is None:
            self._opening = turn_of((start_card(rules, None),) * len(self.players), first or 0)
        else:
            self._opening = _check_start(start, rules, first)
        if duplicate:
            _check_turns_fit(self._opening)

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
        options = position.options
        moves: list[LegalMoveDict] = [
            {"keep": list(move.faces)}
            if isinstance(move, Keep)
            else {"write": move.row, "points": options[move.row]}
            for move in position.moves
        ]
        return {
            **self._view(),
            **position.to_dict(),
            "rows": list(self.rules.rows),
            "turn": position.turn,
            "is_held": list(position.is_held),
            "dice_to_roll": position.dice_to_roll,
            "moves": moves,
            "can_undo": self.can_undo,
            "totals": list(position.totals),
            "winners": list(position.winners),
            "position_code": position.code,
            "opening": self._opening.to_dict(),
            "events": [step.event.to_dict() for step in self._steps],
        }

    def roll(self, faces: DiceLike | None = None) -> tuple[int, ...]:
        """Rolls the dice that are not held.

        Args:
            faces: With real dice, the faces of those that were thrown.

        Returns:
            All the dice on the table.

        Raises:
            IllegalMoveError: No rolls are left, all the dice are held, or the game is over.
            InvalidDiceError: `faces` are not those of the dice thrown.
        """
        return self._roll(self.position, faces).dice

    def hold(self, faces: DiceLike) -> None:
        """Holds just the dice with these faces, until they are changed or the turn ends.

        Args:
            faces: The faces to hold; none releases all the dice.

        Raises:
            IllegalMoveError: The dice do not show them, or no roll can follow.
        """
        # Only holds can be repeated without end. The other half is room to finish the game, so
        # that its save always loads.
        if len(self._steps) >= (limit := MAX_YATZY_ACTIONS // 2):
            message = f"the game is past {limit:,} events, so roll or write instead of holding"
            raise IllegalMoveError(message, code="too_large", limit=limit)
        self._hold(faces)

    def write(self, row: str) -> int:
        """Ends the turn by writing the dice in a row.

        Args:
            row: The row's name, as in `rules.rows`.

        Returns:
            The points written there.

        Raises:
            IllegalMoveError: The dice have not been rolled, or may not go in that row.
        """
        return self._write(row)

    def write_points(
        self, row: str, points: int, *, alike: bool = False, rolls_left: int | None = None
    ) -> None:
        """Plays a whole turn of real dice as just its row and points. A review does not judge it.

        If dice are already on the table, they must give the points, and this is an ordinary write.

        Args:
            row: The row's name, as in `rules.rows`.
            points: The points to write there.
            alike: Whether the dice were all alike, which may earn an extra payment. It goes
                without saying where no other dice give the points.
            rolls_left: The rolls that the turn left unused, under rules that save them.

        Raises:
            IllegalMoveError: The game rolls its own dice, or the row cannot take the points.
        """
        self._check_on()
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
        """Holds and rolls for a `Keep`, or writes for a `Write`.

        Args:
            move: One of `position.moves`.
            faces: With real dice, the faces of those that a `Keep` throws.

        Raises:
            IllegalMoveError: The move is not legal now.
        """
        self._play(move, faces)

    def play_turn(
        self, player: PlayerLike = "expert", *, stand_in: bool = False
    ) -> tuple[Event, ...]:
        """Plays what is left of the current turn.

        Args:
            player: A level, or any player, to choose the moves.
            stand_in: Whether it plays for somebody else, as after a time-out. The events say so,
                and a review does not count the moves as that player's.

        Returns:
            The events that this added to the history.

        Raises:
            IllegalMoveError: The game is over or uses real dice, or the player chose an illegal
                move. Any rolls made by then stand.
        """
        choose, stand_in = as_player(player).choose, check_bool("stand_in", stand_in)
        self._check_on()
        if self.real_dice:
            raise IllegalMoveError(
                "this game uses real dice, so a turn cannot play itself", code="needs_faces"
            )
        before = self._steps[self._settled() :]
        first = len(self._steps) - len(before)
        if not self.position.dice:
            self._roll(self.position, None, stand_in)
        while self.position.dice:
            self._play(choose(self.position), None, stand_in)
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
        """Rolls from the current position, or from that with other dice held."""
        if not ready.dice:
            self._check_on()
        thrown, spent = self._draw(ready._check_can_roll(), faces)
        after, player, turn = ready._after_roll(thrown), ready.player, ready.turn
        roll = Event("roll", player, turn, after, thrown, stand_in)
        step = self._step(roll, after, spent)
        # No undo crosses a roll, so of the holds before it only the outcome is worth keeping.
        steps, settled = self._steps, self._settled()
        if ready.held == (steps[settled - 1].position if settled else self._opening).held:
            steps[settled:] = (step,)
        elif steps and steps[-1].position is ready and steps[-1].event.stand_in == stand_in:
            steps[settled:] = steps[-1], step
        else:
            hold = Event("hold", player, turn, ready, ready.held, stand_in)
            steps[settled:] = self._step(hold, ready), step
        return after

    def _settled(self) -> int:
        """The number of steps before the holds that the history ends with."""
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
        self._steps.append(self._step(event, after))

    def _write(self, row: str, stand_in: bool = False) -> int:
        before = self.position
        before._check_rolled()
        written = before.card._write(row, tuple(sorted(before.dice)), before.rolls_left)
        return self._fill(row, written, stand_in)

    def _fill(self, row: str, written: Card, stand_in: bool = False) -> int:
        """Ends the turn with the mover's new card, and gives the points in the row."""
        now, points = self.position, written._points[row]
        extra = (written.extra_yatzys - now.card.extra_yatzys) * written.rules.extra_yatzy
        after = now._after_write(written)
        event = Event("write", now.player, now.turn, after, now.dice, stand_in, row, points, extra)
        self._steps.append(self._step(event, after, ends_turn=True))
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
        if options.get("start") is not None:
            with naming("start"):
                options["start"] = Position.from_dict(options["start"])
        return cls(players, rules, first=setup["first"], **options)

    @staticmethod
    def _action(event: Event) -> Table:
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


def _check_start(start: Position, rules: RulesLike | None, first: int | None) -> Position:
    """The position, which `rules` and `first` must agree with unless they were left out."""
    for parameter, agrees in [
        ("rules", rules is None or as_rules(rules) == start.rules),
        ("first", first in (None, start.player)),
    ]:
        if not agrees:
            raise DiceError(
                f"{parameter} contradicts the position to start from",
                code="conflicting_arguments",
                parameter=parameter,
            )
    if not start.card.open_rows and (start.dice or not start.over):
        raise impossible("start", "the player to move has no row left to write")
    return start


def _check_turns_fit(opening: Position) -> None:
    """Refuses duplicate dice where one turn could run on into the rolls of the next."""
    rules = opening.rules
    most = max(card.saved_rolls + rules.rolls * len(card.open_rows) for card in opening.cards)
    if rules.saved_rolls and most * math.ceil(rules.dice / DICE) > ROLLS_A_TURN:
        raise DiceError(
            f"duplicate dice give a turn {ROLLS_A_TURN} rolls, and these rules can save up more",
            code="conflicting_arguments",
            parameter="duplicate",
        )
