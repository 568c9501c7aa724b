"""What playing either game shares: the prompt's loop, saving, going back and leaving."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ... import DiceError, IllegalMoveError, OverBudgetError
from ..._files import error_text
from ..._store import settings
from ..._store.saves import SaveFile
from ..._store.session import Session
from ..refusals import over_budget, unknown
from ..setting_words import setting_phrases, settings_table, typed_setting
from ..text import fold, when
from . import results
from .names import Names
from .terminal import Terminal

_PROMPT_NAME = 14
_OF_DICE = ("roll", "throw")


class Question(NamedTuple):
    """A prompt in place of the usual one. A line that `take` declines is obeyed as usual."""

    prompt: str
    take: Callable[[str], bool]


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
        # The game's number in the records, once it is there.
        self.number: int | None = None
        self._file = file
        self._saved = True
        self._closed = False

    @abstractmethod
    def introduce(self) -> None:
        """Says what is played, and by whom."""

    @abstractmethod
    def go_on(self) -> None:
        """Shows the game as it stands, and plays whatever needs no answer."""

    @abstractmethod
    def prompt(self) -> str:
        """The prompt for the next line."""

    @abstractmethod
    def obey(self, line: str) -> None:
        """Does what a line says, or raises a `DiceError` and changes nothing."""

    @abstractmethod
    def take_faces(self, faces: tuple[int, ...]) -> None:
        """Plays the faces of real dice."""

    @abstractmethod
    def deed(self, event: Any) -> str:
        """An event of the game's own, in words that can follow `your`."""

    @abstractmethod
    def words(self) -> Iterable[str]:
        """The lines that the tab key completes."""

    def run(self) -> None:
        """Plays until the player leaves."""
        self.terminal.offer([*self.words(), *(f"set {rest}" for rest in setting_phrases())])
        try:
            self.save()
            self.introduce()
            self.go_on()
            while not self.leaving:
                self._converse()
            if self.session.game.over:
                self.close()
        except KeyboardInterrupt:
            self.terminal.show()
            raise
        finally:
            self._file.release()
            if not self._closed and self._saved:
                self.terminal.say("Saved. To go on: dicecore play --resume")

    def _converse(self) -> None:
        question, self.question = self.question, None
        line = self.terminal.ask(question.prompt if question else self.prompt())
        try:
            if line is None:
                self.leaving = True
            elif self.session.game.over and fold(line) == "again":
                self.leaving = self.wants_another = True
            elif not (question and question.take(line)):
                self.obey(line)
        except OverBudgetError as error:
            self.warn(over_budget(error))
        except (DiceError, OSError) as error:
            self.warn(error_text(error))

    def save(self) -> None:
        """Saves the game, or says once that it cannot."""
        try:
            self._file.write(self.session)
            self._saved = True
        except OSError as error:
            if self._saved:
                self.warn(
                    f"The game is not being saved: {error_text(error)}. It goes on all the same."
                )
            self._saved = False

    def note_hint(self) -> None:
        """Marks the game as one with hints, before the hint is shown."""
        if not self.session.hinted:
            self.session.hinted = True
            self.save()

    def is_person(self, seat: int) -> bool:
        """Whether a person plays that seat."""
        return self.session.computers[seat] is None

    def go_back(self) -> None:
        """With real dice: takes back the last thing typed, and what a computer made of it."""
        place = self._last_typed()
        if place is None:
            raise IllegalMoveError("there is nothing to undo yet", code="nothing_to_undo")
        event = self.session.game.history[place]
        self.session.game = self.session.game.rewound(place)
        self.save()
        deed = "resignation" if event.kind == "resign" else self.deed(event)
        self.terminal.say(f"Undone: {self.names.whose(event.player, starts=False)} {deed}.")
        self.go_on()

    def retype(self, faces: tuple[int, ...]) -> None:
        """Plays other faces in place of the last typed, and of whatever a computer made of them."""
        game, place = self.session.game, self._last_typed()
        if not game.real_dice or place is None or game.history[place].kind not in _OF_DICE:
            message = "retype corrects real dice, straight after you have typed them"
            raise IllegalMoveError(message, code="nothing_to_undo")
        self.session.game = game.rewound(place)
        try:
            self.take_faces(faces)
        except DiceError:
            self.session.game = game
            raise

    def _last_typed(self) -> int | None:
        """The place in the history of the last event that no computer chose."""
        if self.session.game.final:
            raise IllegalMoveError("the game is final, so nothing can be undone", code="game_final")
        typed = (
            place
            for place, event in enumerate(self.session.game.history)
            if event.kind in _OF_DICE or self.is_person(event.player)
        )
        return max(typed, default=None)

    def resign(self, name: str) -> None:
        """Takes a person out of the game. At a keyboard, where slips happen, it asks first."""
        seat = self._resigner(name)

        def leave() -> None:
            self.session.game.resign(seat)
            self.save()
            self.terminal.say(f"{self.names.does(seat, 'resign')}.", "bold")
            self.go_on()

        def take(line: str) -> bool:
            if fold(line) in ("y", "yes"):
                leave()
            return fold(line) in ("y", "yes", "n", "no", "")

        if self.terminal.interactive:
            self.question = Question(self.asks(seat, "really resign? (y/n)"), take)
        else:
            leave()

    def _resigner(self, name: str) -> int:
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

    def warn(self, text: str) -> None:
        """Shows a refusal or a problem."""
        capital = text[:1].upper() if text.split(" ")[0].isalpha() else text[:1]
        self.terminal.say(capital + text[1:] + when(text[-1] not in ".?", "."), "yellow")

    def pause(self) -> None:
        """Waits before one of the computer's steps."""
        self.terminal.pause(settings.PACES[self.settings.pace])

    def asks(self, player: int, what: str) -> str:
        """A prompt for one player."""
        return f"{self.names.cut(_PROMPT_NAME)[player]}, {what}> "

    def show_commitment(self) -> None:
        """Shows the hash that fixes the dice, before any is rolled."""
        if commitment := self.session.game.commitment:
            label = "Proof that no roll is changed later. Dice commitment"
            self.terminal.show_digits(label, commitment)

    def close(self) -> None:
        """Makes a finished game final, shows its seed and records it."""
        if self._closed:
            return
        seed = self.session.game.reveal()
        self.save()
        if seed is not None:
            self.terminal.show_digits("Seed", str(seed) if seed < 2**64 else hex(seed))
        try:
            kept = self._file.record(self.session)
        except (DiceError, OSError) as error:
            self._closed = True
            again = when(self._saved, " It is saved, and dicecore play --resume will try again.")
            self.warn(f"The result is not recorded: {error_text(error)}.{again}")
        else:
            self._closed, self.number = True, kept.number
            for line in results.recorded(self.session, self.names, kept):
                self.terminal.say(line)

    def change_setting(self, words: str) -> None:
        """Shows the settings, after changing one if the words name it."""
        current = settings.load()
        if words:
            name, _, value = words.partition(" ")
            typed = typed_setting(name, value.strip("\"'"))
            # It holds for this session even if it cannot be stored.
            self.settings = self.settings.changed(**typed)
            current = settings.change(**typed)
        self.terminal.show(settings_table(current))
        self.terminal.say("These are remembered. A new pace applies at once, the rest next game.")
