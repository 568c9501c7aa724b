"""Coping with standard streams that are closed, such as a pipe into `head`."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TextIO

from .._text import plain


class OutputClosedError(Exception):
    """Standard output is closed. This is not an `OSError`, so no handler of those hides it."""


class _Output:
    """Standard output, which stops the command once it cannot be written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with self._reporting_errors():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._reporting_errors():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            _discard(self._stream)
            # Windows reports a closed pipe as an invalid argument.
            if error.errno in (errno.EPIPE, errno.EINVAL, errno.EBADF):
                raise OutputClosedError from None
            raise OSError(f"cannot write the output ({error.strerror})") from None


@contextmanager
def standard_streams() -> Iterator[None]:
    """Makes all three streams safe to use, and flushes the output at the end."""
    # Python leaves None in place of a stream that was closed at the start.
    sys.stdin = sys.stdin or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    sys.stdout = sys.stdout or _unread_pipe()
    # Characters that the terminal's encoding lacks are replaced, rather than raising an error.
    for stream, errors in [(sys.stdin, "replace"), (sys.stdout, "backslashreplace")]:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    with redirect_stdout(_Output(sys.stdout)) as output:
        try:
            yield
        finally:
            output.flush()


def complain(text: str) -> None:
    """Prints a line on standard error, if that is open."""
    try:
        print(f"dicecore: {plain(text)}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _unread_pipe() -> TextIO:
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "w", encoding="utf-8", closefd=False)


def _discard(stream: TextIO) -> None:
    """Redirects the stream to the null device, since Python flushes it once more at exit."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
