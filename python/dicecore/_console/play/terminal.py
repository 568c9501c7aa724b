"""The keyboard and the screen, whatever they turn out to be."""

import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from rich.console import Console, RenderableType
from rich.text import Text

from ..output import width
from ..text import columns, plain

_ECHOED = 40
_UP_AND_CLEAR = "\x1b[A\x1b[2K"
# No command is nearly this long, so the rest of such a line is not kept.
_LONGEST_LINE = 2**12


class Terminal:
    """Colour and pauses only where they are welcome. Text is never read as markup."""

    def __init__(self) -> None:
        self.interactive = bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        colour = colour and os.environ.get("TERM") not in ("dumb", "unknown")
        self._lively = colour and self.interactive and sys.stdout.encoding.lower() != "ascii"
        # The columns that the last prompt and its answer took.
        self._asked = 0
        self._console = Console(
            color_system="auto" if colour else None, markup=False, highlight=False, emoji=False
        )

    def show(self, text: RenderableType = "", style: str = "") -> None:
        """Prints lines that are laid out already."""
        self._console.width, self._asked = width(), 0
        self._console.print(text, style=style or None, soft_wrap=isinstance(text, str | Text))

    def say(self, text: str, style: str = "") -> None:
        """Prints a paragraph, which may hold users' text."""
        for line in Text(plain(text)).wrap(self._console, width()):
            line.rstrip()
            self.show(line, style)

    def show_digits(self, label: str, digits: str) -> None:
        """Prints digits on one line, so that they can be copied whole."""
        if len(label) + len(digits) + 2 <= width():
            self.show(f"{label}: {digits}", "dim")
        else:
            self.say(f"{label}:", "dim")
            self.show(digits, "dim")

    def wipe_prompt(self) -> None:
        """Takes the line that was just answered off the screen, where the terminal can."""
        if self._lively and 0 < self._asked < shutil.get_terminal_size().columns:
            print(_UP_AND_CLEAR, end="", flush=True)

    def pause(self, seconds: float) -> None:
        """Waits, if somebody is watching."""
        if self._lively:
            time.sleep(seconds)

    def offer(self, phrases: Iterable[str]) -> None:
        """Turns on history and tab completion, where Python has them."""
        lines = sorted(phrases)

        def complete(start: str, index: int) -> str | None:
            start = start.lower().lstrip()
            matches = [line for line in lines if line.startswith(start)]
            # A command's first word stands for all of its lines until it has been typed.
            heads = tuple(f"{line} " for line in matches if line != start)
            matches = [line for line in matches if not line.startswith(heads)]
            return matches[index] if index < len(matches) else None

        if self.interactive:
            with suppress(ImportError):
                import readline

                readline.set_completer(complete)
                readline.set_completer_delims("")
                is_libedit = "libedit" in (readline.__doc__ or "")
                readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")

    def ask(self, prompt: str) -> str | None:
        """The next line, or None at the end of the input."""
        prompt = (
            plain(prompt)
            .encode(sys.stdout.encoding, "backslashreplace")
            .decode(sys.stdout.encoding)
        )
        if self.interactive:
            try:
                answer = input(prompt)
            except EOFError:
                self.show()
                return None
            self._asked = columns(prompt + answer)
            return answer
        print(prompt, end="", flush=True)
        line = self._read_line()
        # Nobody saw piped input being typed, so the transcript shows it.
        self.show(plain((line or "").strip()[:_ECHOED])[:_ECHOED])
        return line

    def _read_line(self) -> str | None:
        """One line, of which no more is kept than shows that it is too long."""
        line = rest = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(_LONGEST_LINE)
        return line.rstrip("\n") if line else None
