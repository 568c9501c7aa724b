"""The program's entry point: runs one command, and turns any error into a line and a status."""

import re
import sys
from collections.abc import Sequence

from .. import DiceError, set_memory_budget
from .arguments import Arguments, parse_arguments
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
