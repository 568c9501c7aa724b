"""Reading lines and printing text, at a terminal or through pipes."""

import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from rich.console import Console
from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from ..._display.layout import text_width
from ..._text import plain, when
from ..output import prose

# Piped input is shown after its prompt, up to this many characters.
_ECHOED = 40
# No command is nearly this long, so the rest of such a line is dropped.
_LONGEST_LINE = 2**12


class Terminal:
    """Uses colour and pauses only where they are welcome. Text is never read as markup."""

    def __init__(self) -> None:
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        colour = colour and os.environ.get("TERM") not in ("dumb", "unknown")
        self._animated = colour and self.interactive and sys.stdout.encoding.lower() != "ascii"
        # The width of the last line on the screen if it is a prompt and its answer, and else 0.
        self._prompt_width = 0
        self._console = Console(
            color_system="auto" if colour else None, markup=False, highlight=False, emoji=False
        )

    def show(self, text: str | Text = "", style: str = "") -> None:
        """Prints lines that are already laid out."""
        self._prompt_width = 0
        self._console.print(text, style=style or None, soft_wrap=True)

    def say(self, text: str, style: str = "") -> None:
        """Prints a paragraph, which may contain users' text."""
        self.show(prose(plain(text)), style)

    def warn(self, message: str) -> None:
        """Prints an error's message as a sentence."""
        # A message may start with a file's name or a quotation, which must keep its case.
        first = message[:1].upper() if message.split(" ")[0].isalpha() else message[:1]
        self.say(first + message[1:] + when(message[-1] not in ".?", "."), "yellow")

    def erase_prompt(self) -> None:
        """Takes the line that was just answered off the screen, if the terminal can."""
        if self._animated and 0 < self._prompt_width < shutil.get_terminal_size().columns:
            # On the classic Windows console, rich turns these into system calls.
            self._console.control(Control.move(y=-1), Control((ControlType.ERASE_IN_LINE, 2)))

    def pause(self, seconds: float) -> None:
        """Waits, if somebody is watching."""
        if self._animated:
            time.sleep(seconds)

    def complete_from(self, phrases: Iterable[str]) -> None:
        """Turns on history and tab completion, where Python has them."""
        lines = sorted(phrases)

        def complete(start: str, index: int) -> str | None:
            start = start.lower().lstrip()
            matches = [line for line in lines if line.startswith(start)]
            # Until `set` has been typed in full, offer it without `set level` and the rest.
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
        encoding = sys.stdout.encoding
        prompt = plain(prompt).encode(encoding, "backslashreplace").decode(encoding)
        if self.interactive:
            try:
                answer = input(prompt)
            except EOFError:
                self.show()
                return None
            self._prompt_width = text_width(prompt + answer)
            return answer
        print(prompt, end="", flush=True)
        line = _read_line()
        # A terminal would have shown the line as it was typed.
        self.show(plain((line or "").strip()[:_ECHOED])[:_ECHOED])
        return line


def _read_line() -> str | None:
    line = rest = sys.stdin.readline(_LONGEST_LINE)
    while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_LINE)
    return line.rstrip("\n") if line else None
