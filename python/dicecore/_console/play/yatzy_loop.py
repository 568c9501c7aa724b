"""Yatzy at the prompt: what is asked, and what each typed line does."""

from collections.abc import Iterable
from functools import cached_property

from ... import IllegalMoveError, yatzy
from ..._store.wording import row_name
from ..._text import counted, listed, spaced, when
from ...yatzy import Keep, Write
from ...yatzy.text import VERBS, Command, describe_rules, parse, resolve
from .. import advice
from ..output import width
from ..progress import progress
from ..reviews import ReviewReport
from . import yatzy_guide as guide
from .game_loop import GameLoop
from .yatzy_moves import YatzyMoves


class YatzyLoop(GameLoop):
    """Nothing is rolled until somebody asks for it, so a write can be undone until then."""

    @cached_property
    def _moves(self) -> YatzyMoves:
        return YatzyMoves(self)

    @property
    def game(self) -> yatzy.Game:
        return self._moves.game

    def run(self) -> None:
        # A computer whose tables do not fit in memory fails now, not in the middle of the game.
        position = self.game.position
        for level, card in zip(self.session.computers, position.cards, strict=True):
            if level and card.open_rows and not position.over:
                with progress(f"Preparing {level.title()}") as update:
                    yatzy.prepare(level, card=card, progress=update)
        super().run()

    def completions(self) -> Iterable[str]:
        rows = [row_name(row) for row in self.game.rules.rows]
        verbs = (verb for verb in VERBS if verb not in ("yes", "no"))
        return (*verbs, "hint win", "review all", *rows, *(f"write {row}" for row in rows))

    def warn(self, message: str) -> None:
        super().warn(advice.with_row_names(message, self.game.rules))

    def introduce(self) -> None:
        seats = zip(self.names, self.session.computers, strict=True)
        players = listed(name + when(level, " (computer)") for name, level in seats)
        self.terminal.say(f"Yatzy ({self.game.rules.name}): {players}.", "bold")
        if not self.game.history:
            self.terminal.say(guide.opening(self.game))

    def show_and_continue(self) -> None:
        self._moves.show_turn()
        if self.game.real_dice:
            self._moves.let_computers_play()

    def prompt(self) -> str:
        position, player = self.game.position, self.game.position.player
        computer, can_undo = self.session.computer_to_move, self._moves.can_undo
        if self.game.over:
            return f"Type review, {when(can_undo, 'undo, ')}again, or Enter to finish> "
        if self.game.real_dice and (computer or not position.dice):
            return self.prompt_for(player, "type the dice rolled")
        if computer:
            return f"Press Enter for {self.names[player]}'s turn{when(can_undo, ', or undo')}> "
        if not position.dice:
            return self.prompt_for(player, "press Enter to roll")
        return self.prompt_for(player, f"{counted(position.rolls_left, 'roll')} left")

    def handle(self, line: str) -> None:
        computer = self.session.computer_to_move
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
                self._moves.show_sheet(whole=True)
            case Command("set", words=words):
                self.change_setting(words)
            case Command("review", words=words):
                self._review(in_full=bool(words))
            case Command("undo") if self.game.real_dice:
                self.undo_typed()
            case Command("undo"):
                self._moves.undo()
            case Command("") if self.game.over:
                self.leaving = True
            case Command("retype", faces):
                self.retype(faces)
            case _ if self.game.over:
                raise IllegalMoveError("the game is over", code="game_over")
            case Command("resign", words=name):
                self.resign(name)
            case Command("" | "roll" | "dice", faces) if computer and self.game.real_dice:
                self.play_faces(faces)
            case Command("" | "roll" as verb, ()) if computer:
                self._moves.let_computers_play()
                if verb and not self.game.over:
                    self._moves.roll()
            case _ if computer:
                whose = self.names.whose(self.game.position.player)
                raise IllegalMoveError(f"it is {whose} turn", code="out_of_turn")
            case _:
                self._handle_on_own_turn(resolve(said, self.game.position))

    def _handle_on_own_turn(self, said: yatzy.Move | Command) -> None:
        position, real_dice = self.game.position, self.game.real_dice
        match said:
            case Write(row) if real_dice and not position.dice and row in position.card.open_rows:
                example = f"{row} {guide.typical_points(row, position.rules)}"
                message = f"type the dice first, or the row with its points, as in {example}"
                raise IllegalMoveError(message, code="not_rolled")
            case Write():
                self._moves.write_unless_wasteful(said)
            case Keep(faces) if real_dice:
                self._moves.hold(faces)
                count = counted(self.game.position.dice_to_roll, "die", "dice")
                self.terminal.say(f"Roll {count} and type the faces.")
            case Keep():
                self._moves.roll(keep=said)
            case Command("points") if real_dice and not position.dice:
                self._moves.write_whole_turn(said)
            case Command("points"):
                remedy = when(real_dice, "; type the last dice, or undo those typed")
                self._moves.write(advice.write_for(said, position, remedy))
            case Command("hint" | "why" as verb, words=words):
                answer = (advice.hint if verb == "hint" else advice.why)(position, words)
                self.mark_hinted()
                self.terminal.show(answer)
            case Command("hold", faces):
                self._moves.hold(faces)
            case Command("") if position.dice:
                self.terminal.say(guide.next_step(position))
            case Command(faces=faces) if real_dice or not faces:
                self._moves.roll(faces)
            case Command(faces=faces):
                advice.check_rolled(position)
                typed = spaced(faces)
                message = f"type keep {typed} to keep those faces, or reroll {typed}"
                raise IllegalMoveError(message, code="needs_real_dice")

    def play_faces(self, faces: tuple[int, ...]) -> None:
        if self.session.computer_to_move:
            self._moves.let_computers_play(faces)
        else:
            self._moves.roll(faces)

    def describe(self, event: yatzy.Event) -> str:
        if event.row:
            return f"{event.points} in {row_name(event.row)}"
        return f"{event.kind} of {spaced(event.faces) or 'nothing'}"

    def _review(self, *, in_full: bool) -> None:
        if self.game.over:
            self.close()
        review = ReviewReport(self.session)
        if not self.game.over:
            self.mark_hinted()
        self.terminal.show(review.in_full() if in_full else review.summary("review all"))
