"""The program's entry: run one command, and turn refusals into one message and an exit status."""

import re
import sys
from collections.abc import Sequence

from .. import DiceError, OverBudgetError
from .._files import error_text
from .arguments import Arguments, parse_arguments
from .refusals import over_budget
from .streams import OutputClosedError, complain, standard_streams
from .text import plain

REFUSED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command line, and gives the exit status."""
    arguments = Arguments(sources={})
    try:
        with standard_streams():
            arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
            return arguments.run(arguments) or 0
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except (OutputClosedError, BrokenPipeError):
        return PIPE_CLOSED
    except OverBudgetError as error:
        complain(plain(over_budget(error)))
    except DiceError as error:
        complain(plain(_in_terms_of_flags(error, arguments)))
    except (OSError, MemoryError) as error:
        complain(plain(error_text(error) or "not enough memory"))
    return REFUSED


def _in_terms_of_flags(error: DiceError, arguments: Arguments) -> str:
    """The library's message, naming the flag that was typed rather than its own parameter."""
    parameter = getattr(error, "parameter", None) or ""
    flags = arguments.given(arguments.sources.get(parameter, ()))
    if not flags:
        return str(error)
    # Further in, a name such as `dice` is an ordinary word.
    place = "" if "_" in parameter else "^"
    message, found = re.subn(rf"{place}\b{parameter}\b", flags[0], str(error))
    return message if found else f"{flags[0]}: {message}"
