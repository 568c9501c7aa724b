"""Splitting numbered games into pieces, to play here or on an executor."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice
from typing import TypeVar

from ..._checks import Progress
from ..._text import short_repr

_T = TypeVar("_T")

# Enough to keep a large cluster busy, without holding a future for every piece of a huge run.
_IN_FLIGHT = 1024
# A short run is still cut finely enough to occupy a pool.
_FEWEST_PIECES = 16
# Some platforms deliver Ctrl-C only between waits.
_WAIT_SECONDS = 0.2


def play_in_pieces(
    play: Callable[[range], _T],
    games: range,
    largest: int,
    executor: Executor | None,
    progress: Progress | None,
) -> Iterator[tuple[range, _T]]:
    """Each piece of `games` with its result, in the order in which they finish."""
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise TypeError(f"expected a concurrent.futures.Executor, not {short_repr(executor)}")
    size = min(largest, -(-len(games) // _FEWEST_PIECES))
    pieces = (games[first : first + size] for first in range(0, len(games), size))
    results = _submit(play, pieces, executor) if executor else ((p, play(p)) for p in pieces)
    done = 0
    try:
        for piece, result in results:
            yield piece, result
            done += len(piece)
            if progress:
                progress(done / len(games))
    finally:
        results.close()


def _submit(
    play: Callable[[range], _T], pieces: Iterator[range], executor: Executor
) -> Generator[tuple[range, _T], None, None]:
    pending: dict[Future[_T], range] = {}
    try:
        while True:
            for piece in islice(pieces, _IN_FLIGHT - len(pending)):
                pending[executor.submit(play, piece)] = piece
            if not pending:
                return
            for future in wait(pending, _WAIT_SECONDS, FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()
    finally:
        for future in pending:
            future.cancel()
