"""Yatzy at the prompt: making each move, saving it and showing the result."""

from collections import Counter

from ... import IllegalMoveError, yatzy
from ..._checks import check_int
from ..._store.wording import outcome
from ..._text import counted, spaced, when
from ...yatzy import Keep, Write
from ...yatzy.text import Command, joker_note, parse, show_dice
from .. import advice
from ..output import width
from ..progress import progress
from . import yatzy_guide as guide
from .game_loop import GameLoop, Question
from .yatzy_view import draw_dice, draw_sheet

# Tips on what to type are shown for this many of a player's turns.
_TURNS_WITH_TIPS = 2


class YatzyMoves:
    """The moves of people and computers. In its methods, `typed` is the faces of real dice."""

    def __init__(self, loop: GameLoop) -> None:
        self._loop, self._session = loop, loop.session
        self._terminal, self._names = loop.terminal, loop.names

    @property
    def game(self) -> yatzy.Game:
        assert isinstance(self._session.game, yatzy.Game)
        return self._session.game

    @property
    def can_undo(self) -> bool:
        return not self.game.final if self.game.real_dice else self._session.can_undo

    def roll(self, typed: tuple[int, ...] = (), keep: Keep | None = None) -> None:
        """Rolls for a person: the dice not in `keep`, or by default those that are not held."""
        before = self.game.position
        if keep is None and before.dice:
            if not before.dice_to_roll:
                self.game.roll()  # This raises the error that says why there can be no roll.
            keep = Keep(before.held)
        description = self._roll_and_save(keep, typed)
        if keep is not None:
            self._terminal.say(description)
            self._coach(before, keep)
        self.show_turn()

    def hold(self, faces: tuple[int, ...]) -> None:
        self.game.hold(faces)
        self._loop.save()
        self._terminal.show(draw_dice(self.game.position))

    def write(self, move: Write) -> None:
        before = self.game.position
        self.game.write(move.row)
        self._after_write(before, move)

    def write_unless_wasteful(self, move: Write) -> None:
        """Writes the row, but asks first if it scores 0 and another row would score."""

        def answer(line: str) -> bool:
            said = parse(line, self.game.rules)
            if said in (move, Command("yes")):
                self.write(move)
            elif said in (Command(""), Command("no")):
                self._terminal.say("Nothing written.")
            else:
                return False
            return True

        options = self.game.position.options
        if options.get(move.row) == 0 and any(options.values()):
            best = max(options, key=options.__getitem__)
            self._loop.warn(f"these dice score 0 in {move.row}, but {options[best]} in {best}")
            self._loop.question = Question("Write the zero? (y/n)> ", answer)
        else:
            self.write(move)

    def write_whole_turn(self, said: Command) -> None:
        """Handles `fours 12` as a turn of real dice. If rolls can be saved, it asks how many."""
        before = self.game.position
        most = before.rolls_left - 1

        def write(rolls_left: int | None) -> None:
            self.game.write_points(said.row, said.points, alike=said.alike, rolls_left=rolls_left)
            self._after_write(before)

        def answer(line: str) -> bool:
            if not line.strip().isdecimal():
                self._terminal.say("Nothing written.")
                return not line.strip()
            write(check_int("the rolls left over", int(line), 0, most))
            return True

        if before.rules.saved_rolls:
            self._loop.question = Question(f"Rolls left over (0 to {most})> ", answer)
        else:
            write(None)

    def let_computers_play(self, typed: tuple[int, ...] = ()) -> None:
        """Plays until a person must act. With real dice, a person makes each computer's roll."""
        while level := self._session.computer_to_move:
            position, move = self.game.position, None
            if position.dice:
                with progress("Thinking"):
                    move = yatzy.computer(level).choose(position)
            if not isinstance(move, Write) and self.game.real_dice and not typed:
                kept, seat = move.faces if move else (), position.player
                keeps = f"{self._names.does(seat, 'keep')} {spaced(kept) or 'nothing'}. "
                count = counted(position.rules.dice - len(kept), "die", "dice")
                self._terminal.say(f"{when(move, keeps)}Roll {count} for {self._names[seat]}.")
                return
            self._loop.pause()
            if isinstance(move, Write):
                self.write(move)
            else:
                self._terminal.say(self._roll_and_save(move, typed))
                typed = ()

    def undo(self) -> None:
        """Takes back a person's last hold or write."""
        if self.game.can_undo and not self.can_undo:
            raise IllegalMoveError("the computer's moves cannot be undone", code="nothing_to_undo")
        self.game.undo()
        self._loop.save()
        self._terminal.say("Undone.")
        self.show_sheet()

    def show_sheet(self, *, whole: bool = False) -> None:
        position = self.game.position
        self._terminal.show()
        self._terminal.show(draw_sheet(position, self._names, width(), whole=whole))
        if position.dice:
            self._terminal.show(draw_dice(position))

    def show_turn(self) -> None:
        """Shows the sheet, and then the result, a note on a joker, or a tip."""
        self.show_sheet()
        position = self.game.position
        is_choosing = position.dice and self._loop.is_person(position.player)
        if self.game.over:
            self._terminal.say(f"Game over: {outcome(self.game)}.", "bold")
            # Closing shows the seed, which gives away the next roll, so undo must be over first.
            if not self.can_undo:
                self._loop.close()
        elif note := joker_note(position):
            self._terminal.say(note, "cyan")
        elif is_choosing and position.turn <= _TURNS_WITH_TIPS:
            self._terminal.say(guide.next_step(position), "dim")

    def _roll_and_save(self, keep: Keep | None, typed: tuple[int, ...]) -> str:
        """Makes a turn's first roll if `keep` is None. Returns a description of the roll."""
        kept, seat = keep.faces if keep else (), self.game.position.player
        faces = _new_faces(typed, kept, self.game.rules.dice) if self.game.real_dice else None
        if keep is None:
            self.game.roll(faces)
            action = self._names.does(seat, "roll")
        else:
            self.game.play(keep, faces)
            action = f"{self._names.does(seat, 'keep')} {spaced(kept) or 'nothing'}:"
        self._loop.save()
        return f"{action} {show_dice(self.game.position)}"

    def _after_write(self, before: yatzy.Position, move: Write | None = None) -> None:
        self._loop.save()
        event, seat = self.game.history[-1], before.player
        card = event.position.cards[seat]
        extras = when(event.extra, f" Extra Yatzy: {event.extra}!")
        extras += when(card.bonus > before.card.bonus, f" Upper bonus: {card.bonus}!")
        wrote = f"{self._names.does(seat, 'write')} {self._loop.describe(event)}"
        self._terminal.say(f"{wrote}.{extras} Total {card.total}.", "bold")
        if move and self._loop.is_person(seat):
            self._coach(before, move)
        if not self._session.computer_to_move:
            self.show_turn()

    def _coach(self, before: yatzy.Position, move: yatzy.Move) -> None:
        if self._session.coach and (comment := advice.coach(before, move)):
            self._loop.mark_hinted()
            self._terminal.say(comment, "magenta")


def _new_faces(typed: tuple[int, ...], kept: tuple[int, ...], dice: int) -> tuple[int, ...]:
    """The faces just rolled. People may type them with the kept dice or without."""
    if len(typed) == dice - len(kept):
        return typed
    if len(typed) == dice and Counter(kept) <= Counter(typed):
        return tuple((Counter(typed) - Counter(kept)).elements())
    wanted = f"type the {counted(dice - len(kept), 'face')} rolled"
    if not typed:
        raise IllegalMoveError(f"roll your own dice and {wanted}", code="needs_faces")
    message = f"with {spaced(kept) or 'nothing'} kept, {wanted}, not {len(typed)}"
    raise IllegalMoveError(message, code="needs_faces")
