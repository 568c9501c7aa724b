"""Splitting numbered games into pieces, to play here or on an executor."""

import os
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TypeVar

from ..._checks import Progress
from ..._text import short_repr

_T = TypeVar("_T")

# A short run is still cut finely enough to occupy a pool, or to show its progress.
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
    size = min(largest, -(-len(games) // _FEWEST_PIECES)) if executor or progress else largest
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


class _Window:
    """How many pieces to keep submitted: a few for each worker that is seen to be busy.

    Each piece may hold a copy of a large player, and an executor does not tell its size.
    """

    _SMALLEST = 8
    _FOR_EACH_WORKER = 4

    def __init__(self) -> None:
        self.size = self._SMALLEST
        self._first_began: float | None = None
        self._seconds_worked = 0.0

    def count_finished(self, seconds: float, now: float) -> None:
        if self._first_began is None:
            self._first_began = now - seconds
        self._seconds_worked += seconds
        busy_workers = self._seconds_worked / max(now - self._first_began, seconds, 1e-6)
        self.size = self._SMALLEST + round(self._FOR_EACH_WORKER * busy_workers)


def _submit(
    play: Callable[[range], _T], pieces: Iterator[range], executor: Executor
) -> Generator[tuple[range, _T], None, None]:
    pending: dict[Future[tuple[_T, float]], range] = {}
    # `concurrent.futures.wait` never returns a future that a shutdown has cancelled.
    ended: SimpleQueue[tuple[Future[tuple[_T, float]], float]] = SimpleQueue()
    # dask takes equal calls for one task, even if an earlier run has just cancelled it.
    run_id = os.urandom(16)
    window = _Window()
    try:
        while True:
            for piece in islice(pieces, max(window.size - len(pending), 0)):
                future = executor.submit(_play_timed, play, piece, run_id)
                pending[future] = piece
                future.add_done_callback(lambda done: ended.put((done, time.perf_counter())))
            if not pending:
                return
            future, ended_at = _next_from(ended)
            if future.cancelled():
                raise CancelledError("the executor cancelled games that were still to be played")
            result, seconds = future.result()
            window.count_finished(seconds, ended_at)
            yield pending.pop(future), result
    finally:
        for future in pending:
            future.cancel()


def _play_timed(play: Callable[[range], _T], piece: range, run_id: bytes) -> tuple[_T, float]:
    began = time.perf_counter()
    return play(piece), time.perf_counter() - began


def _next_from(queue: SimpleQueue[_T]) -> _T:
    while True:
        with suppress(Empty):
            return queue.get(timeout=_WAIT_SECONDS)
