"""Yatzy at the prompt."""

from collections import Counter
from collections.abc import Iterable

from ... import IllegalMoveError, yatzy
from ..._store import trend
from ..._store.saves import SaveFile
from ..._store.session import Session
from ..._store.settings import Settings
from ...yatzy import Keep, Write
from ...yatzy.text import VERBS, Command, describe_rules, joker_note, parse, resolve, show_dice
from .. import review_wording
from ..output import width
from ..refusals import within
from ..tables import Tables
from ..text import counted, listed, spaced, when
from ..wording import row_name
from . import results, yatzy_advice as advice, yatzy_guide as guide
from .game_loop import GameLoop, Question
from .terminal import Terminal
from .yatzy_view import draw_dice, draw_sheet

# Tips on what to type are shown for this many of a player's turns.
_TUTORED_TURNS = 2


class YatzyLoop(GameLoop):
    """Nothing rolls until somebody asks, so a write can be undone until then."""

    def __init__(
        self, session: Session, file: SaveFile, terminal: Terminal, chosen: Settings, tables: Tables
    ) -> None:
        super().__init__(session, file, terminal, chosen)
        self._tables = tables
        advice.prepare(session, tables)

    @property
    def game(self) -> yatzy.Game:
        assert isinstance(self.session.game, yatzy.Game)
        return self.session.game

    @property
    def _level(self) -> str | None:
        """The level of the computer whose turn it is."""
        return self.session.computer_to_move

    def words(self) -> Iterable[str]:
        rows = [row_name(row) for row in self.game.rules.rows]
        verbs = (verb for verb in VERBS if verb not in ("yes", "no"))
        return (*verbs, "hint win", "review all", *rows, *(f"write {row}" for row in rows))

    def warn(self, text: str) -> None:
        for row in self.game.rules.rows:
            text = text.replace(row, row_name(row))
        super().warn(text)

    def introduce(self) -> None:
        game, seats = self.game, zip(self.names, self.session.computers, strict=True)
        players = listed(name + when(level, " (computer)") for name, level in seats)
        self.terminal.say(f"Yatzy ({game.rules.name}): {players}.", "bold")
        self.show_commitment()
        if not game.history:
            self.terminal.say(guide.opening(game))

    def go_on(self) -> None:
        self._show_turn()
        if self.game.real_dice and self._level:
            # Going back may have left the cards that the tables were made for.
            advice.prepare(self.session, self._tables)
            self._let_computers_play(())

    def prompt(self) -> str:
        position, player = self.game.position, self.game.position.player
        if self.game.over:
            return f"Type review, {when(self._may_undo(), 'undo, ')}again, or Enter to finish> "
        if self.game.real_dice and (self._level or not position.dice):
            return self.asks(player, "type the dice rolled")
        if self._level:
            or_undo = when(self._may_undo(), ", or undo")
            return f"Press Enter for {self.names[player]}'s turn{or_undo}> "
        if not position.dice:
            return self.asks(player, "press Enter to roll")
        return self.asks(player, f"{counted(position.rolls_left, 'roll')} left")

    def obey(self, line: str) -> None:
        match said := parse(line, self.game.rules):
            case Command("yes" | "no"):
                raise IllegalMoveError("there is no question to answer", code="no_question")
            case Command("quit"):
                self.leaving = True
            case Command("help"):
                self.terminal.show(guide.help_text(self.game))
            case Command("rules"):
                self.terminal.show(describe_rules(self.game.rules, width=width()))
            case Command("card"):
                self._show_table(whole=True)
            case Command("set", words=words):
                self.change_setting(words)
            case Command("review", words=words):
                self._review(in_full=bool(words))
            case Command("undo"):
                self._undo()
            case Command("") if self.game.over:
                self.leaving = True
            case Command("retype", faces):
                self.retype(faces)
            case _ if self.game.over:
                raise IllegalMoveError("the game is over", code="game_over")
            case Command("resign", words=name):
                self.resign(name)
            case Command("" | "roll" | "dice", faces) if self._level and self.game.real_dice:
                self.take_faces(faces)
            case Command("" | "roll" as verb, ()) if self._level:
                self._let_computers_play(())
                if verb and not self.game.over:
                    self._roll(None)
            case _ if self._level:
                whose = self.names.whose(self.game.position.player)
                raise IllegalMoveError(f"it is {whose} turn", code="out_of_turn")
            case _:
                self._take_turn(resolve(said, self.game.position))

    def take_faces(self, faces: tuple[int, ...]) -> None:
        if self._level:
            self._let_computers_play(faces)
        else:
            self._roll_free_dice(faces)

    def deed(self, event: yatzy.Event) -> str:
        if event.row:
            return f"{event.points} in {row_name(event.row)}"
        return f"{event.kind} of {spaced(event.faces) or 'nothing'}"

    def close(self) -> None:
        was_recorded = self.number is not None
        super().close()
        if self.number is not None and not was_recorded:
            advice.note_losses(self.session, self.number, self._tables)

    def _take_turn(self, said: yatzy.Move | Command) -> None:
        position = self.game.position
        match said:
            case Write():
                self._offer_write(said)
            case Keep(faces) if self.game.real_dice:
                self._hold(faces)
                count = counted(self.game.position.dice_to_roll, "die", "dice")
                self.terminal.say(f"Roll {count} and type the faces.")
            case Keep():
                self._roll(said)
            case Command("points") if self.game.real_dice and not position.dice:
                self._offer_points(said)
            case Command("points"):
                self._write_if_it_scores(said)
            case Command("hint" | "why" as verb, words=words):
                answer = (advice.hint if verb == "hint" else advice.why)(
                    position, words, self._tables
                )
                self.note_hint()
                self.terminal.show(answer)
            case Command("hold", faces):
                self._hold(faces)
            case Command("") if position.dice:
                self.terminal.say(guide.next_step(position))
            case Command(faces=faces) if self.game.real_dice or not faces:
                self._roll_free_dice(faces)
            case Command(faces=faces):
                advice.check_rolled(position)
                message = (
                    f"type keep {spaced(faces)} to keep those faces, or reroll {spaced(faces)}"
                )
                raise IllegalMoveError(message, code="needs_real_dice")

    def _roll_free_dice(self, typed: tuple[int, ...]) -> None:
        position = self.game.position
        if not position.dice_to_roll:
            self.game.roll()  # It is refused, with the reason.
        self._roll(Keep(position.held) if position.dice else None, typed)

    def _throw(self, keep: Keep | None, typed: tuple[int, ...]) -> str:
        """Rolls and saves, and says what happened."""
        kept = keep.faces if keep else ()
        faces = _thrown(typed, kept, self.game.rules.dice) if self.game.real_dice else None
        if keep is None:
            self.game.roll(faces)
        else:
            self.game.play(keep, faces)
        self.save()
        position = self.game.position
        if keep is None:
            return f"{self.names.does(position.player, 'roll')} {show_dice(position)}"
        keeps = self.names.does(position.player, "keep")
        return f"{keeps} {spaced(kept) or 'nothing'}: {show_dice(position)}"

    def _roll(self, keep: Keep | None, typed: tuple[int, ...] = ()) -> None:
        before = self.game.position
        told = self._throw(keep, typed)
        if keep is not None:
            self.terminal.say(told)
        self._show_turn()
        if keep is not None:
            self._coach(before, keep)

    def _hold(self, faces: tuple[int, ...]) -> None:
        self.game.hold(faces)
        self.save()
        self.terminal.show(draw_dice(self.game.position))

    def _offer_write(self, move: Write) -> None:
        """Writes the row, but asks first about a zero when another row would score."""

        def take(line: str) -> bool:
            said = parse(line, self.game.rules)
            if said in (move, Command("yes")):
                self._write(move)
            elif said in (Command(""), Command("no")):
                self.terminal.say("Nothing written.")
            else:
                return False
            return True

        options = self.game.position.options
        if options.get(move.row) == 0 and any(options.values()):
            best = max(options, key=options.__getitem__)
            self.warn(f"these dice score 0 in {move.row}, but {options[best]} in {best}")
            self.question = Question("Write the zero? (y/n)> ", take)
        else:
            self._write(move)

    def _write_if_it_scores(self, said: Command) -> None:
        advice.check_rolled(self.game.position)
        scored = self.game.position.options.get(said.row, said.points)
        if scored != said.points:
            remedy = when(self.game.real_dice, "; type the last dice, or undo those typed")
            message = f"these dice score {scored} in {said.row}, not {said.points}{remedy}"
            raise IllegalMoveError(message, code="impossible_points")
        self._write(Write(said.row))

    def _offer_points(self, said: Command) -> None:
        """Writes a whole turn of real dice. Where rolls are saved, it asks how many."""
        before = self.game.position
        most = before.rolls_left - 1

        def write(rolls_left: int | None) -> None:
            self.game.write_points(said.row, said.points, alike=said.alike, rolls_left=rolls_left)
            self._after_write(before)

        def take(line: str) -> bool:
            answer = line.strip()
            if not answer.isdecimal():
                self.terminal.say("Nothing written.")
                return not answer
            write(within("the rolls left over", int(answer), 0, most))
            return True

        if before.rules.saved_rolls:
            self.question = Question(f"Rolls left over (0 to {most})> ", take)
        else:
            write(None)

    def _write(self, move: Write) -> None:
        before = self.game.position
        self.game.write(move.row)
        self._after_write(before, move)

    def _after_write(self, before: yatzy.Position, move: Write | None = None) -> None:
        self.save()
        event, seat = self.game.history[-1], before.player
        card = event.position.cards[seat]
        extras = when(event.extra, f" Extra Yatzy: {event.extra}!")
        extras += when(card.bonus > before.card.bonus, f" Upper bonus: {card.bonus}!")
        wrote = f"{self.names.does(seat, 'write')} {self.deed(event)}"
        self.terminal.say(f"{wrote}.{extras} Total {card.total}.", "bold")
        if move and self.is_person(seat):
            self._coach(before, move)
        if not self._level:
            self._show_turn()

    def _let_computers_play(self, typed: tuple[int, ...]) -> None:
        """Plays until a person must act. With real dice that is at each roll."""
        while level := self._level:
            position = self.game.position
            move = yatzy.computer(level).choose(position) if position.dice else None
            if not isinstance(move, Write) and self.game.real_dice and not typed:
                kept, seat = move.faces if move else (), position.player
                keeps = f"{self.names.does(seat, 'keep')} {spaced(kept) or 'nothing'}. "
                count = counted(position.rules.dice - len(kept), "die", "dice")
                self.terminal.say(f"{when(move, keeps)}Roll {count} for {self.names[seat]}.")
                return
            self.pause()
            if isinstance(move, Write):
                self._write(move)
            else:
                self.terminal.say(self._throw(move, typed))
                typed = ()

    def _may_undo(self) -> bool:
        game = self.game
        if game.real_dice:
            return not game.final
        return self.session.can_undo

    def _undo(self) -> None:
        if self.game.real_dice:
            self.go_back()
            return
        if self.game.can_undo and not self._may_undo():
            raise IllegalMoveError("the computer's moves cannot be undone", code="nothing_to_undo")
        self.game.undo()
        self.save()
        self.terminal.say("Undone.")
        self._show_table()

    def _review(self, *, in_full: bool) -> None:
        game, people = self.game, [level is None for level in self.session.computers]
        if game.over:
            self.close()
        judgement = review_wording.judged(game, self._tables)
        if self.number is not None:
            trend.note_losses(self.number, [verdict.review for verdict in judgement.verdicts])
        elif not game.over:
            self.note_hint()
        if in_full:
            self.terminal.show(review_wording.in_full(game, judgement, people))
        else:
            self.terminal.show(review_wording.summary(game, judgement, people, "review all"))

    def _coach(self, before: yatzy.Position, move: yatzy.Move) -> None:
        session = self.session
        if session.coach and (note := advice.coaching(session, before, move, self._tables)):
            self.note_hint()
            self.terminal.say(note, "magenta")

    def _show_table(self, *, whole: bool = False) -> None:
        position = self.game.position
        self.terminal.show()
        self.terminal.show(draw_sheet(position, self.names, width(), whole=whole))
        if position.dice:
            self.terminal.show(draw_dice(position))

    def _show_turn(self) -> None:
        """The table, and whatever the moment calls for."""
        self._show_table()
        position = self.game.position
        if self.game.over:
            self.terminal.say(results.outcome(self.game, self.names), "bold")
            # The seed would give away the next roll, so it waits while a write can be undone.
            if not self._may_undo():
                self.close()
        elif note := joker_note(position):
            self.terminal.say(note, "cyan")
        elif position.dice and not self._level and position.turn <= _TUTORED_TURNS:
            self.terminal.say(guide.next_step(position), "dim")


def _thrown(typed: tuple[int, ...], held: tuple[int, ...], hand: int) -> tuple[int, ...]:
    """The faces of a roll of real dice, which may be typed with the held ones or without."""
    if len(typed) == hand - len(held):
        return typed
    if len(typed) == hand and Counter(held) <= Counter(typed):
        return tuple((Counter(typed) - Counter(held)).elements())
    wanted = f"type the {counted(hand - len(held), 'face')} rolled"
    message = f"with {spaced(held) or 'nothing'} kept, {wanted}, not {len(typed)}"
    raise IllegalMoveError(
        message if typed else f"roll your own dice and {wanted}", code="needs_faces"
    )
