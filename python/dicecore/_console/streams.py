"""The standard streams, which may be closed, or lead to a reader who has left."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TextIO


class OutputClosedError(Exception):
    """Nobody reads the output. It is no `OSError`, so that nothing reports it and carries on."""


class _Output:
    """Standard output, which stops the command once it cannot be written."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with self._watched():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._watched():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _watched(self) -> Iterator[None]:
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
    # Text that a terminal cannot encode or decode is shown or read as a stand-in.
    for stream, errors in [(sys.stdin, "replace"), (sys.stdout, "backslashreplace")]:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    with redirect_stdout(_Output(sys.stdout)) as output:
        try:
            yield
        finally:
            output.flush()


def complain(text: str) -> None:
    """Prints a line on standard error, if anybody is there."""
    try:
        print(f"dicecore: {text}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _unread_pipe() -> TextIO:
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "w", encoding="utf-8", closefd=False)


def _discard(stream: TextIO) -> None:
    """Sends what is left nowhere, since Python flushes once more on its way out."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
