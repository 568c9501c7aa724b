"""What both games share at the prompt: reading commands, saving, undoing, resigning and ending."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ... import DiceError, IllegalMoveError
from ..._store import records, settings
from ..._store.saves import SaveFile
from ..._store.session import Session
from ..._text import counted, fold, unknown, when
from ..names import Names
from ..output import error_message
from ..setting_words import setting_phrases, settings_table, typed_setting
from .terminal import Terminal

_DICE_EVENTS = ("roll", "throw")


class Question(NamedTuple):
    """A prompt in place of the usual one. If `answer` returns False, the line is a command."""

    prompt: str
    answer: Callable[[str], bool]


class GameLoop(ABC):
    """A game at the prompt. Every action is saved before it is shown."""

    def __init__(
        self, session: Session, file: SaveFile, terminal: Terminal, chosen: settings.Settings
    ) -> None:
        self.session = session
        self.terminal = terminal
        self.settings = chosen
        self.names = Names(session.game.players)
        self.question: Question | None = None
        self.leaving = False
        self.wants_another = False
        self._file = file
        self._saved = True
        self._closed = False

    @abstractmethod
    def introduce(self) -> None:
        """Says what is played, and by whom."""

    @abstractmethod
    def show_and_continue(self) -> None:
        """Shows the game as it stands, and makes any moves that need no input."""

    @abstractmethod
    def prompt(self) -> str:
        """The prompt for the next line."""

    @abstractmethod
    def handle(self, line: str) -> None:
        """Does what a line says, or raises a `DiceError` and changes nothing."""

    @abstractmethod
    def play_faces(self, faces: tuple[int, ...]) -> None:
        """Plays the faces of real dice."""

    @abstractmethod
    def describe(self, event: Any) -> str:
        """An event in words that can follow "your", such as "roll of 1 2 3"."""

    @abstractmethod
    def completions(self) -> Iterable[str]:
        """The lines that the tab key completes."""

    def run(self) -> None:
        """Plays until the player leaves."""
        phrases = (f"set {phrase}" for phrase in setting_phrases())
        self.terminal.complete_from([*self.completions(), "commitment", *phrases])
        try:
            self.save()
            self.introduce()
            self.show_and_continue()
            while not self.leaving:
                self._read_and_handle()
            if self.session.game.over:
                self.close()
        except KeyboardInterrupt:
            self.terminal.show()
            raise
        finally:
            self._file.release()
            if not self._closed and self._saved:
                self.terminal.say("Saved. To go on: dicecore play --resume")

    def _read_and_handle(self) -> None:
        question, self.question = self.question, None
        line = self.terminal.ask(question.prompt if question else self.prompt())
        try:
            if line is None:
                self.leaving = True
            elif fold(line) == "again":
                self._play_again()
            elif fold(line) == "commitment":
                self._show_commitment()
            elif not (question and question.answer(line)):
                self.handle(line)
        except (DiceError, OSError) as error:
            self.warn(error_message(error))

    def _play_again(self) -> None:
        if not self.session.game.over:
            message = "this game is not over; to start another, finish it or resign"
            raise IllegalMoveError(message, code="game_not_over")
        self.leaving = self.wants_another = True

    def warn(self, message: str) -> None:
        self.terminal.warn(message)

    def pause(self) -> None:
        """Waits before one of the computer's steps."""
        self.terminal.pause(settings.PACES[self.settings.pace])

    def prompt_for(self, seat: int, what: str) -> str:
        return f"{self.names.cut()[seat]}, {what}> "

    def is_person(self, seat: int) -> bool:
        return self.session.computers[seat] is None

    def save(self) -> None:
        """Saves the game, or says once that it cannot."""
        try:
            self._file.write(self.session)
            self._saved = True
        except OSError as error:
            if self._saved:
                self.warn(f"The game is not being saved: {error_message(error)}. You can play on.")
            self._saved = False

    def mark_hinted(self) -> None:
        """Call this before showing a hint, so that killing the program cannot hide it."""
        if not self.session.hinted:
            self.session.hinted = True
            self.save()

    def undo_typed(self) -> None:
        """With real dice: takes back the last thing typed, and any computer's moves after it."""
        index = self._last_typed()
        if index is None:
            raise IllegalMoveError("there is nothing to undo yet", code="nothing_to_undo")
        event = self.session.game.history[index]
        self.session.game = self.session.game.rewound(index)
        self.save()
        what = "resignation" if event.kind == "resign" else self.describe(event)
        self.terminal.say(f"Undone: {self.names.whose(event.player, starts=False)} {what}.")
        self.show_and_continue()

    def retype(self, faces: tuple[int, ...]) -> None:
        """With real dice: replaces the last faces typed, and any computer's moves after them."""
        game, index = self.session.game, self._last_typed()
        if not game.real_dice or index is None or game.history[index].kind not in _DICE_EVENTS:
            message = "retype corrects real dice, straight after you have typed them"
            raise IllegalMoveError(message, code="nothing_to_undo")
        self.session.game = game.rewound(index)
        try:
            self.play_faces(faces)
        except DiceError:
            self.session.game = game
            raise

    def _last_typed(self) -> int | None:
        """The index in the history of the last event that was not a computer's choice."""
        if self.session.game.final:
            raise IllegalMoveError("the game is final, so nothing can be undone", code="game_final")
        typed = (
            index
            for index, event in enumerate(self.session.game.history)
            if event.kind in _DICE_EVENTS or self.is_person(event.player)
        )
        return max(typed, default=None)

    def resign(self, name: str) -> None:
        """Takes a person out of the game. At a keyboard, where slips happen, it asks first."""
        seat = self._who_resigns(name)

        def answer(line: str) -> bool:
            if fold(line) in ("y", "yes"):
                self.session.game.resign(seat)
                self.save()
                self.terminal.say(f"{self.names.does(seat, 'resign')}.", "bold")
                self.show_and_continue()
            return fold(line) in ("y", "yes", "n", "no", "")

        if self.terminal.interactive:
            self.question = Question(self.prompt_for(seat, "really resign? (y/n)"), answer)
        else:
            answer("yes")

    def _who_resigns(self, name: str) -> int:
        position, names = self.session.game.position, self.names
        people = [n for n in range(len(names)) if self.is_person(n) and n not in position.out]
        if position.over or not people:
            raise IllegalMoveError("nobody is left to resign", code="player_out")
        if name:
            exact = [seat for seat in people if names[seat] == name]
            found = exact or [seat for seat in people if fold(names[seat]) == fold(name)]
            if not found:
                message = unknown("player", name, (names[seat] for seat in people))
                raise DiceError(message, code="unknown_player")
        else:
            found = [position.player] if position.player in people else people
        if len(found) > 1:
            raise DiceError(f"say who, as in: resign {names[found[0]]}", code="ambiguous_player")
        return found[0]

    def _show_commitment(self) -> None:
        if (commitment := self.session.game.commitment) is None:
            raise DiceError("real dice have no commitment", code="no_commitment")
        self.terminal.say(
            "This hash of the game's seed fixes every roll. Keep it, and after the game check it"
            f" with: dicecore verify last --commitment {commitment}"
        )

    def close(self) -> None:
        """Makes a finished game final, shows its seed and records it."""
        if self._closed:
            return
        seed = self.session.game.reveal()
        self.save()
        if seed is not None:
            self.terminal.say(f"Seed: {seed if seed < 2**64 else hex(seed)}", "dim")
        try:
            added = self._file.record(self.session)
        except (DiceError, OSError) as error:
            self._closed = True
            again = when(self._saved, " It is saved, and dicecore play --resume will try again.")
            self.warn(f"The result is not recorded: {error_message(error)}.{again}")
        else:
            self._closed = True
            self._show_records(added)

    def _show_records(self, added: records.Added) -> None:
        unranked = self.session.unranked
        note = when(self.session.hinted, "It had hints, so your progress over time leaves it out.")
        if unranked:
            note = f"It is marked {unranked!r}, and sets no records."
        kept = "Kept" if added.is_new else "Already kept"
        self.terminal.say(f"{kept} as game {added.number}. {note}")
        for seat, record in records.standings_of(self.session).items():
            tally = f"alone: {counted(record.games, 'game')}"
            if len(self.names) > 1:
                results = f"won {record.wins}, drew {record.draws}, lost {record.losses}"
                tally = f"against {record.against}: {results}"
            bests = [("total", record.best_total), ("round", record.best_round)]
            best = "".join(f"; best {what} {points}" for what, points in bests if points)
            unchanged = when(unranked, " stays as it was,")
            self.terminal.say(f"{self.names.whose(seat)} record{unchanged} {tally}{best}.")

    def change_setting(self, words: str) -> None:
        """Shows the settings, after changing one if the words name it."""
        current = settings.load()
        if words:
            name, _, value = words.partition(" ")
            typed = typed_setting(name, value.strip("\"'"))
            # The change applies to this run even if it cannot be stored.
            self.settings = self.settings.changed(**typed)
            current = settings.change(**typed)
        self.terminal.show(settings_table(current))
        self.terminal.say("These are remembered. A new pace applies at once, the rest next game.")
