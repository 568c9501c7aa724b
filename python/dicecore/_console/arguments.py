"""The commands and their flags."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeAlias

from .. import __version__
from .._errors import DiceError
from .._text import short_repr, unknown
from ..yatzy import PRESETS, Level

Arguments: TypeAlias = argparse.Namespace

YATZY, DROP_DEAD = GAMES = ("yatzy", "drop-dead")
# The flags that only Drop Dead has. All are None unless given.
VARIANT_FLAGS = ("dice", "killers", "mud", "hold", "rounds", "target", "ante", "tie")

_LEVELS = ", ".join(Level)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: object) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=formatter, allow_abbrev=False, **options)  # type: ignore[arg-type]

    def error(self, message: str) -> NoReturn:
        raise DiceError(f"{message[:300]} (see {self.prog} --help)")

    def flag(self, name: str, text: str) -> None:
        self.add_argument(name, action="store_true", default=None, help=text)

    def number(self, name: str, text: str, default: int | None = None) -> None:
        text += "" if default is None else f" (default: {default:,})"
        self.add_argument(name, type=_number, default=default, metavar="N", help=text)

    def text(self, name: str, metavar: str, text: str) -> None:
        self.add_argument(name, metavar=metavar, help=text)


def parse_arguments(argv: Sequence[str]) -> Arguments:
    """The command to run, under `run`, and its flags. With no command, it is `play`."""
    parser = _Parser(
        prog="dicecore",
        description="Yatzy and Drop Dead, solved exactly. With no command, play Yatzy.",
        epilog="example:\n  dicecore hint 11666",
    )
    parser.add_argument("--version", action="version", version=f"dicecore {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", parser_class=_Parser, prog=parser.prog)
    argv = _spelt_out(argv)
    if not argv[0].startswith("-") and argv[0] not in _COMMANDS:
        raise DiceError(unknown("command", argv[0], _COMMANDS))
    for name, (run, declare, summary, example) in _COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=f"example:\n  dicecore {name} {example}"
        )
        if name == argv[0]:
            declare(command)
            if name != "play":
                command.flag("--json", "print one JSON document and nothing else")
            # Unlike the top level, a command can take its flags before, between or after words.
            return command.parse_intermixed_args(argv[1:], Arguments(run=run))
    parser.parse_args(argv)
    raise DiceError(f"expected a command, not {short_repr(argv[0])}")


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


def _number(text: str) -> int:
    """`1000000`, `1,000,000`, `1_000_000`, `1e6` or `0x2a`."""
    text = text.strip()
    if re.fullmatch(r"0x[0-9a-f]{1,80}", text, re.IGNORECASE):
        return int(text, 16)
    if match := re.fullmatch(r"(-?\d{1,90}|\d{1,3}(?:[,_]\d{3}){1,30})(?:[eE](\d\d?))?", text):
        return int(int(match[1].replace(",", "")) * 10 ** int(match[2] or 0))
    raise argparse.ArgumentTypeError(f"expected a whole number, not {short_repr(text)}")


def _rules(parser: _Parser) -> None:
    parser.text("--rules", "NAME|FILE", f"{', '.join(PRESETS)}, or a file of house rules")


def _seed(parser: _Parser) -> None:
    parser.number("--seed", "fixes the dice (default: drawn by the system)")


def _threads(parser: _Parser) -> None:
    parser.number("--threads", "how many threads to use (default: every core)")


def _variant(parser: _Parser) -> None:
    parser.number("--dice", "Drop Dead: 1 to 10 dice")
    parser.text("--killers", "FACES", "Drop Dead: the faces that die, such as 1,6")
    parser.flag("--mud", "Drop Dead: Stuck in the Mud, where survivors always score")
    parser.flag("--hold", "Drop Dead: bank after a clean throw, or risk the turn")


def _match_length(parser: _Parser) -> None:
    parser.number("--rounds", "Drop Dead: the rounds in a match")
    parser.number("--target", "Drop Dead: race to this total instead")


def _output(parser: _Parser, what: str) -> None:
    parser.text("--output", "FILE", what)
    parser.flag("--force", "replace the file if it exists")


def _many_games(parser: _Parser) -> None:
    parser.number("--games", "how many to play", 100_000)
    parser.number("--start", "the first game's number", 0)
    for declare in (_rules, _seed, _threads):
        declare(parser)


def _play(parser: _Parser) -> None:
    parser.add_argument("game", nargs="?", help="yatzy (the default) or drop-dead")
    parser.text("--level", "LEVEL", f"the computer's level: {_LEVELS}")
    _rules(parser)
    _seed(parser)
    parser.text("--first", "you|computer", "who starts")
    parser.text("--pace", "PACE", "the computer's pace: instant, fast, normal or slow")
    parser.text("--players", "A,B,...", "names; a level or 'computer' seats a computer")
    parser.flag("--solo", "play alone")
    parser.flag("--real-dice", "roll your own dice and type them in")
    parser.flag("--coach", "Yatzy: flag a costly move as you make it")
    parser.flag("--resume", "go on with the latest unfinished game")
    parser.text("--id", "ID", "with --resume: another game, as dicecore records lists them")
    _variant(parser)
    _match_length(parser)
    parser.number("--ante", "Drop Dead: what each player puts in the pot")
    parser.text("--tie", "split|roll-off", "Drop Dead: how a tie is settled")
    parser.add_argument(
        "--handicap",
        action="append",
        metavar="NAME[=N]",
        help="Drop Dead: one more die for a player, or N points each round",
    )


def _hint(parser: _Parser) -> None:
    parser.add_argument("faces", nargs="+", metavar="DICE", help="the five dice, such as 11666")
    parser.number("--rolls-left", "the rolls that the turn still has (default: all but one)")
    parser.text("--card", "FILE|TEXT", "the filled rows, such as 'fours=12,yatzy=50'")
    _rules(parser)
    parser.number("--target", "play for a total of at least N, not for the mean")
    parser.flag("--all", "list every move")


def _solve(parser: _Parser) -> None:
    _rules(parser)
    parser.text("--card", "FILE|TEXT", "start from these filled rows")
    parser.number("--target", "also give the best chance of a total of at least N")
    _threads(parser)


def _odds(parser: _Parser) -> None:
    parser.add_argument("game", nargs="?", help="yatzy (the default) or drop-dead")
    parser.add_argument("faces", nargs="*", metavar="DICE", help="Yatzy: the dice that you have")
    parser.number("--rolls-left", "Yatzy: the rolls to come (default: 1)")
    _rules(parser)
    parser.text("--level", "LEVEL", "Yatzy: this level's totals, instead of the rows' odds")
    parser.text("--against", "LEVEL", "Yatzy: and its chance of beating this level")
    _variant(parser)
    _match_length(parser)
    parser.number("--turns", "Drop Dead: chart the total of this many turns (default: 1)")
    parser.number("--simulate", "set this many simulated results beside the chart")
    _seed(parser)
    parser.text("--plot", "FILE", "draw the chart in an image file")


def _simulate(parser: _Parser) -> None:
    parser.add_argument("game", nargs="?", help="yatzy (the default), a level, or drop-dead")
    parser.text("--level", "LEVEL", f"Yatzy: {_LEVELS} (default: expert)")
    _many_games(parser)
    parser.flag("--remove-luck", "Yatzy: also give the mean with the luck taken out")
    _variant(parser)
    parser.text("--plot", "FILE", "draw the results over the exact distribution")


def _match(parser: _Parser) -> None:
    parser.add_argument("level", nargs="?", default=Level.CHAMPION, help=_LEVELS)
    parser.add_argument("opponent", nargs="?", default=Level.EXPERT, help="default: expert")
    _many_games(parser)


def _review(parser: _Parser) -> None:
    text = "a saved game, or a number from dicecore records (default: the last game)"
    parser.add_argument("source", nargs="?", metavar="FILE|N", help=text)


def _roll(parser: _Parser) -> None:
    parser.add_argument("rolls", nargs="?", type=_number, help="how many rolls (default: 1)")
    parser.number("--count", "the same, as a flag")
    _seed(parser)
    parser.number("--game", "which of the seed's games", 0)
    parser.number("--start", "the first roll's number", 0)
    _output(parser, "save them as .npy, .csv or .json, or else as text")


def _audit(parser: _Parser) -> None:
    parser.number("--rolls", "how many rolls to test", 2_000_000)
    _seed(parser)
    parser.number("--game", "which of the seed's games", 0)


def _verify(parser: _Parser) -> None:
    parser.add_argument(
        "source", metavar="FILE|N", help="a game, or a number from dicecore records"
    )
    parser.text("--commitment", "HEX", "also check it against the one shown at the start")


def _records(parser: _Parser) -> None:
    parser.text("--export", "N|last", "print a finished game as JSON")
    _output(parser, "with --export: save it instead")


def _settings(parser: _Parser) -> None:
    parser.add_argument("name", nargs="?", help="level, rules, first or pace")
    parser.add_argument("value", nargs="?", help="its new value")


# What runs each command, what declares its flags, its summary and its example.
_COMMANDS: dict[str, tuple[str, Callable[[_Parser], None], str, str]] = {
    "play": (".play.start:play", _play, "play Yatzy or Drop Dead", "--level hard --first computer"),
    "hint": (
        ".commands.advice:hint",
        _hint,
        "the best move with the dice on your table",
        "11666 --rolls-left 2 --card fours=12,yatzy=50",
    ),
    "solve": (".commands.advice:solve", _solve, "the mean of best play", "--rules scandinavian"),
    "odds": (".commands.odds:odds", _odds, "exact odds and charts", "drop-dead --simulate 1e5"),
    "simulate": (".commands.games:simulate", _simulate, "play many games", "--level hard --seed 1"),
    "match": (".commands.games:match", _match, "one level against another", "champion expert"),
    "review": (".commands.review:review", _review, "tell luck from skill in a game", "game.json"),
    "roll": (".commands.rolls:roll", _roll, "print or save rolls", "1e6 --output rolls.npy"),
    "audit": (".commands.rolls:audit", _audit, "test that the dice are fair", "--seed 42"),
    "verify": (".commands.stored:verify", _verify, "check every roll of a game", "game.json"),
    "records": (".commands.stored:records", _records, "your games and records", "--export last"),
    "settings": (".commands.stored:settings", _settings, "show or change settings", "level hard"),
}
