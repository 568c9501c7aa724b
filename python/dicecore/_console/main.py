"""The program's entry: run one command, and turn refusals into one message and an exit status."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .._errors import DiceError
from .._text import plain
from .arguments import parse_arguments

REFUSED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command line, and gives the exit status."""
    # Text that a terminal cannot encode or decode is shown or read as a stand-in.
    for stream, errors in [(sys.stdin, "replace"), (sys.stdout, "backslashreplace")]:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        module, _, function = arguments.run.partition(":")
        status: int | None = getattr(import_module(module, __package__), function)(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("dicecore: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (DiceError, OSError, MemoryError) as error:
        print(f"dicecore: {plain(str(error) or 'not enough memory')}", file=sys.stderr)
        return REFUSED
    return status or 0
