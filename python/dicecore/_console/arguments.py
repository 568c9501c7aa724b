"""The parser that each command adds its flags to, and the arguments that it gives."""

import argparse
import re
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from .. import DiceError
from .._text import short_repr

YATZY, DROP_DEAD = GAMES = ("yatzy", "drop-dead")


class Arguments(argparse.Namespace):
    """A command's arguments. A flag without a default is None unless it was given."""

    run: Callable[["Arguments"], int | None]
    flags_by_parameter: dict[str, list[str]]

    def given(self, names: Iterable[str]) -> list[str]:
        """Those of the named flags that were given, spelt as on the command line."""
        used = (name for name in names if vars(self).get(name) is not None)
        return [f"--{name.replace('_', '-')}" for name in used]

    def reject(self, names: Iterable[str], reason: str) -> None:
        """Raises an error if any of the named flags was given, rather than ignore it."""
        if flags := self.given(names):
            raise DiceError(f"{flags[0]} {reason}", code="misplaced_flag", flag=flags[0])


class Parser(argparse.ArgumentParser):
    """A parser that raises `DiceError`, with a method to add each kind of flag.

    The library's errors name its parameters, but users know only the flags. So the parser records
    which parameter each flag is passed as: the one of the same name, and any in `passed_as`.
    """

    def __init__(self, **options: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=formatter, allow_abbrev=False, **options)
        self.flags_by_parameter: dict[str, list[str]] = {}

    def error(self, message: str) -> NoReturn:
        raise DiceError(f"{message[:300]} (see {self.prog} --help)", code="usage")

    def flag(self, name: str, text: str) -> None:
        """Adds a flag that takes no value."""
        self._add(name, (), action="store_true", default=None, help=text)

    def number(
        self, name: str, text: str, default: int | None = None, *, passed_as: Iterable[str] = ()
    ) -> None:
        """Adds a flag that takes a whole number."""
        text += "" if default is None else f" (default: {default:,})"
        self._add(name, passed_as, type=whole_number, default=default, metavar="N", help=text)

    def text(
        self, name: str, metavar: str, text: str, *, passed_as: Iterable[str] = (), **options: Any
    ) -> None:
        """Adds a flag that takes text. The options go to `add_argument`."""
        self._add(name, passed_as, metavar=metavar, help=text, **options)

    def _add(self, name: str, passed_as: Iterable[str], **options: Any) -> None:
        flag = self.add_argument(name, **options).dest
        for parameter in (flag, *passed_as):
            self.flags_by_parameter.setdefault(parameter, []).append(flag)


def whole_number(text: str) -> int:
    """Reads `1000000`, `1,000,000`, `1_000_000`, `1e6` or `0x2a`."""
    text = text.strip()
    if re.fullmatch(r"0x[0-9a-f]{1,80}", text, re.IGNORECASE):
        return int(text, 16)
    if match := re.fullmatch(r"(-?\d{1,90}|\d{1,3}(?:[,_]\d{3}){1,30})(?:[eE](\d\d?))?", text):
        return int(int(match[1].replace(",", "")) * 10 ** int(match[2] or 0))
    raise argparse.ArgumentTypeError(f"expected a whole number, not {short_repr(text)}")
