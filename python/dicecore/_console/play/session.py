"""What playing either game shares: the prompt's loop, saving, settings and the end of a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from ... import DiceError, IllegalMoveError
from ..._checks import Dice
from ..._game import BaseGame
from ..output import width
from ..store import records, settings
from ..store.saves import SaveFile
from ..store.sitting import Sitting
from ..text import counted, listed, plain, table, when
from .terminal import Terminal

YOU = "You"
_PROMPT_NAME = 14


class Session(ABC):
    """A game at the prompt. Every action is saved before it is shown."""

    def __init__(self, sitting: Sitting, file: SaveFile, terminal: Terminal, pace: str) -> None:
        self.sitting = sitting
        self.terminal = terminal
        self.names = [plain(name) for name in sitting.game.players]
        self.leaving = False
        self.closed = False
        self._file = file
        self._pace = pace
        self._saved = True
        # The game before the last typed dice, what played them, and the actions that it came to.
        self._typed: tuple[BaseGame, Callable[[Dice], None], list[str]] | None = None

    @abstractmethod
    def begin(self) -> None:
        """Shows the game as it stands, and plays whatever needs no answer."""

    @abstractmethod
    def prompt(self) -> str:
        """The prompt for the next line."""

    @abstractmethod
    def obey(self, line: str) -> None:
        """Does what a line says, or raises a `DiceError` and changes nothing."""

    @abstractmethod
    def words(self) -> Iterable[str]:
        """The lines that the tab key completes."""

    @abstractmethod
    def rules_name(self) -> str:
        """The name under which the records group these rules."""

    def best_rounds(self) -> Sequence[int | None]:
        """Each player's best single round, in a game that has rounds."""
        return [None] * len(self.names)

    def run(self) -> None:
        """Plays until the player leaves."""
        self.terminal.offer([*self.words(), *(f"set {rest}" for rest in settings.phrases())])
        try:
            self.save()
            self.begin()
            while not self.leaving and (line := self.terminal.ask(self.prompt())) is not None:
                try:
                    self.obey(line)
                except (DiceError, OSError) as error:
                    self.warn(str(error))
            if self.sitting.game.over:
                self.close()
        except KeyboardInterrupt:
            self.terminal.show()
            raise
        finally:
            self._file.release()
            if not self.closed and self._saved:
                self.terminal.say("Saved. To go on: dicecore play --resume")

    def save(self) -> None:
        """Saves the game, or says once that it cannot."""
        try:
            self._file.write(self.sitting)
            self._saved = True
        except OSError as error:
            if self._saved:
                self.warn(f"The game is not being saved: {error}. It goes on all the same.")
            self._saved = False

    def note_hint(self) -> None:
        """Marks the game as one with hints, before the hint is shown."""
        if not self.sitting.hinted:
            self.sitting.hinted = True
            self.save()

    def play_typed(self, play: Callable[[Dice], None], faces: Dice) -> None:
        """Plays the faces of real dice, so that `retype` can correct them."""
        before = self.sitting.game.copy()
        play(faces)
        self._typed = before, play, list(self.sitting.game._actions)

    def retype(self, faces: Dice) -> None:
        """Plays other faces in place of the last typed, and of whatever a computer made of them."""
        game = self.sitting.game
        if self._typed is None or self._typed[2] != game._actions or game.final:
            raise IllegalMoveError("retype corrects real dice, straight after you have typed them")
        before, play, _ = self._typed
        self.sitting.game = before.copy()
        try:
            self.play_typed(play, faces)
        except DiceError:
            self.sitting.game = game
            raise

    def warn(self, text: str) -> None:
        """Shows a refusal or a problem."""
        capital = text[:1].upper() if text.split(" ")[0].isalpha() else text[:1]
        self.terminal.say(capital + text[1:] + when(text[-1] not in ".?", "."), "yellow")

    def pause(self) -> None:
        """Waits before one of the computer's steps."""
        self.terminal.pause(settings.PACES[self._pace])

    def does(self, player: int, verb: str) -> str:
        """`You roll`, `Ada rolls`."""
        return f"{self.names[player]} {verb}{when(self.names[player] != YOU, 's')}"

    def whose(self, player: int) -> str:
        """`Your`, `Ada's`."""
        return "Your" if self.names[player] == YOU else f"{self.names[player]}'s"

    def asks(self, player: int, what: str) -> str:
        """A prompt for one player."""
        return f"{self.names[player][:_PROMPT_NAME]}, {what}> "

    def show_commitment(self) -> None:
        """Shows the hash that fixes the dice, before any is rolled."""
        if commitment := self.sitting.game.commitment:
            self._show_digits("Dice commitment", commitment)

    def announce(self) -> None:
        """Says who won."""
        game = self.sitting.game
        best = game.totals[game.winners[0]]
        others = [total for seat, total in enumerate(game.totals) if seat not in game.winners]
        if len(game.players) == 1:
            result = f"{self.does(0, 'score')} {best}"
        elif len(game.winners) > 1:
            result = f"a draw at {best} between {listed(self.names[seat] for seat in game.winners)}"
        else:
            how = f"{best} to {max(others)}" if best > max(others) else "the roll-off"
            result = f"{self.does(game.winners[0], 'win')} {how}"
        self.terminal.say(f"Game over: {result}.", "bold")

    def close(self) -> None:
        """Makes a finished game final, shows its seed and records it."""
        if self.closed:
            return
        seed = self.sitting.game.reveal()
        self.save()
        if seed is not None:
            self._show_digits("Seed", str(seed) if seed < 2**64 else hex(seed))
        try:
            kept = records.add(self.sitting, self.rules_name(), self.best_rounds())
        except (DiceError, OSError) as error:
            self.closed = True
            again = when(self._saved, " It is saved, and dicecore play --resume will try again.")
            self.warn(f"The result is not recorded: {error}.{again}")
        else:
            self.closed = True
            self._file.delete()
            self._show_records(kept)

    def change_setting(self, words: str) -> None:
        """Shows the settings, after changing one if the words name it."""
        current = settings.load()
        if words:
            name, _, value = words.partition(" ")
            value = value.strip("\"'")
            if name.lower() == "pace":
                self._pace = current.changed(name, value).pace
            current = settings.change(name, value)
        self.terminal.show(table(current.shown(), "ll"))
        self.terminal.say("These are remembered. A new pace applies at once, the rest next game.")

    def _show_digits(self, label: str, digits: str) -> None:
        """Keeps the digits on one line, so that they can be copied whole."""
        fits = len(label) + len(digits) + 2 <= width()
        self.terminal.show(f"{label}: {digits}" if fits else f"{label}:\n{digits}", "dim")

    def _show_records(self, kept: records.Kept) -> None:
        unranked = self.sitting.unranked
        note = f" It is marked {unranked!r}, and sets no records." if unranked else ""
        self.terminal.say(
            f"{'Kept' if kept.is_new else 'Already kept'} as game {kept.number}.{note}"
        )
        standings = {standing[:4]: standing for standing in records.standings()}
        for seat, name in enumerate(self.names):
            if self.sitting.computers[seat] is not None:
                continue
            against = records.opponents(self.sitting, seat)
            key = (self.sitting.game.kind, self.rules_name(), name, against)
            record = standings.get(key, records.Standing(*key, 0, 0, 0, 0, 0, None))
            results = f"against {against}: won {record.wins}, drew {record.draws}"
            results += f", lost {record.losses}"
            if len(self.names) == 1:
                results = f"alone: {counted(record.games, 'game')}"
            bests = [("total", record.games and record.best_total), ("round", record.best_round)]
            best = "".join(f"; best {what} {points}" for what, points in bests if points)
            self.terminal.say(
                f"{self.whose(seat)} record{when(unranked, ' stays as it was,')} {results}{best}."
            )
