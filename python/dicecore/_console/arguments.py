"""Reading the command line.

A command is a module with `declare(parser)`, which adds its flags, and `run(arguments)`. Only the
one that is asked for is imported, so a hint never waits for what other commands need.
"""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from .. import DiceError, __version__
from .refusals import unknown
from .text import quoted

YATZY, DROP_DEAD = GAMES = ("yatzy", "drop-dead")


class Command(NamedTuple):
    """What `--help` says of a command, and its module if that is not in `commands`."""

    summary: str
    example: str
    module: str | None = None


COMMANDS = {
    "play": Command("play Yatzy or Drop Dead", "--level hard --first computer", ".play.start"),
    "hint": Command("the best move at a real table", "11666 --rolls-left 2 --card fours=12"),
    "solve": Command("the mean of best play", "--rules scandinavian"),
    "odds": Command("exact odds and charts", "drop-dead --simulate 1e5"),
    "simulate": Command("play many games", "--level hard --seed 1"),
    "match": Command("one level against another", "champion expert"),
    "review": Command("tell luck from skill in a game", "game.json"),
    "train": Command("practise on your own mistakes", "--count 5"),
    "roll": Command("print or save rolls", "1e6 --output rolls.npy"),
    "audit": Command("test that the dice are fair", "--seed 42"),
    "verify": Command("check every roll of a game", "game.json"),
    "records": Command("your games, records and progress", "--export last"),
    "settings": Command("show or change settings", "level hard"),
    "cache": Command("list or clear the kept tables", "clear"),
}


class Arguments(argparse.Namespace):
    """A command's flags and words. A flag that has no default is None unless it was given."""

    run: Callable[["Arguments"], int | None]
    # For a parameter of the library, the flags that may have been passed as it.
    sources: dict[str, list[str]]

    def given(self, names: Iterable[str]) -> list[str]:
        """Those of the flags that were given, as they are typed."""
        used = (name for name in names if vars(self).get(name) is not None)
        return [f"--{name.replace('_', '-')}" for name in used]

    def refuse(self, names: Iterable[str], reason: str) -> None:
        """Refuses flags that would otherwise be ignored."""
        if flags := self.given(names):
            raise DiceError(f"{flags[0]} {reason}", code="misplaced_flag", flag=flags[0])


class Parser(argparse.ArgumentParser):
    """A parser that refuses with a `DiceError`, and has a short way to add each kind of flag.

    A refusal of the library's parameter is shown as one of the flag of the same name, or of the
    flag that lists it in `passed_as`.
    """

    def __init__(self, **options: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=formatter, allow_abbrev=False, **options)
        self.sources: dict[str, list[str]] = {}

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
        """Adds a flag that takes text. The options are argparse's."""
        self._add(name, passed_as, metavar=metavar, help=text, **options)

    def _add(self, name: str, passed_as: Iterable[str], **options: Any) -> None:
        own = self.add_argument(name, **options).dest
        for parameter in (own, *passed_as):
            self.sources.setdefault(parameter, []).append(own)


def parse_arguments(argv: Sequence[str]) -> Arguments:
    """The command to run, under `run`, and its flags. With no command, it is `play`."""
    name, *rest = argv = _spelt_out(argv)
    if name not in COMMANDS:
        if name.startswith("-"):
            _overview().parse_args(argv)
        raise DiceError(unknown("command", name, COMMANDS), code="unknown_name", name=name)
    summary, example, path = COMMANDS[name]
    module = import_module(path or f".commands.{name}", __package__)
    program = f"dicecore {name}"
    parser = Parser(prog=program, description=summary, epilog=f"example:\n  {program} {example}")
    module.declare(parser)
    arguments = Arguments(run=module.run, sources=parser.sources)
    # Flags may stand before, between or after the words.
    return parser.parse_intermixed_args(rest, arguments)


def whole_number(text: str) -> int:
    """`1000000`, `1,000,000`, `1_000_000`, `1e6` or `0x2a`."""
    text = text.strip()
    if re.fullmatch(r"0x[0-9a-f]{1,80}", text, re.IGNORECASE):
        return int(text, 16)
    if match := re.fullmatch(r"(-?\d{1,90}|\d{1,3}(?:[,_]\d{3}){1,30})(?:[eE](\d\d?))?", text):
        return int(int(match[1].replace(",", "")) * 10 ** int(match[2] or 0))
    raise argparse.ArgumentTypeError(f"expected a whole number, not {quoted(text)}")


def _overview() -> Parser:
    parser = Parser(
        prog="dicecore",
        description="Yatzy and Drop Dead, solved exactly.\nWith no command, play Yatzy.",
        epilog="example:\n  dicecore hint 11666",
    )
    parser.add_argument("--version", action="version", version=f"dicecore {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", parser_class=Parser, prog=parser.prog)
    for name, command in COMMANDS.items():
        commands.add_parser(name, help=command.summary)
    return parser


def _spelt_out(argv: Sequence[str]) -> list[str]:
    """The arguments with the command that people leave out."""
    match argv:
        case ["help", *command]:
            return [*command[:1], "--help"]
        case ["resume", *rest]:
            return ["play", "--resume", *rest]
        case ["--help" | "--version", *_]:
            return list(argv)
        case [first, *_] if not first.startswith("--") and first not in GAMES:
            return list(argv)
    return ["play", *argv]
