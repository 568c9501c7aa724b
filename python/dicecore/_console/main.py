"""The program's entry point: runs one command, and turns any error into a line and a status."""

import re
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import DiceError, __version__, set_memory_budget
from .._text import unknown
from .arguments import GAMES, Arguments, Parser
from .commands import COMMANDS
from .output import error_message
from .streams import OutputClosedError, complain, standard_streams

FAILED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command line, and returns the exit status."""
    arguments = Arguments(flags_by_parameter={})
    try:
        with standard_streams():
            arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
            if "memory" in arguments:
                set_memory_budget(arguments.memory)
            return arguments.run(arguments) or 0
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except (OutputClosedError, BrokenPipeError):
        return PIPE_CLOSED
    except (DiceError, OSError, MemoryError) as error:
        complain(_in_terms_of_flags(error, arguments))
        return FAILED


def parse_arguments(argv: Sequence[str]) -> Arguments:
    """The command's arguments, with the function to call as their `run`."""
    name, *rest = argv = _expand_shortcuts(argv)
    if name not in COMMANDS:
        if name.startswith("-"):
            _overview().parse_args(argv)
        raise DiceError(unknown("command", name, COMMANDS), code="unknown_name", name=name)
    summary, example = COMMANDS[name]
    module = import_module(f".commands.{name}", __package__)
    program = f"dicecore {name}"
    parser = Parser(prog=program, description=summary, epilog=f"example:\n  {program} {example}")
    module.declare(parser)
    # Some versions of argparse turn a value of "--" into an empty list.
    if rest.count("--") > 1 or any(re.fullmatch(r"--[\w-]+=--", word) for word in rest):
        parser.error("-- cannot be a value")
    arguments = Arguments(run=module.run, flags_by_parameter=parser.flags_by_parameter)
    return parser.parse_intermixed_args(rest, arguments)


def _expand_shortcuts(argv: Sequence[str]) -> list[str]:
    """Understands `help COMMAND` and `resume`, and takes `play` as the default command."""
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


def _overview() -> Parser:
    parser = Parser(
        prog="dicecore",
        description="Yatzy and Drop Dead, solved exactly.\nWith no command, play Yatzy.",
        epilog="example:\n  dicecore hint 11666",
    )
    parser.add_argument("--version", action="version", version=f"dicecore {__version__}")
    commands = parser.add_subparsers(
        title="commands", metavar="COMMAND", parser_class=Parser, prog=parser.prog
    )
    for name, command in COMMANDS.items():
        commands.add_parser(name, help=command.summary)
    return parser


def _in_terms_of_flags(error: Exception, arguments: Arguments) -> str:
    """The error's message, naming the flag that was typed instead of the library's parameter."""
    message, parameter = error_message(error), getattr(error, "parameter", None) or ""
    flags = arguments.given(arguments.flags_by_parameter.get(parameter, ()))
    if not flags:
        return message
    # A name such as `dice` is also an ordinary word, so it is replaced only at the start.
    anchor = "" if "_" in parameter else "^"
    message, found = re.subn(rf"{anchor}\b{parameter}\b", flags[0], message)
    return message if found else f"{flags[0]}: {message}"
