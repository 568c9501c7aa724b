"""Splitting numbered games into pieces, to play here or on an executor."""

import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TypeVar

from ..._checks import Job, Progress, job
from ..._text import short_repr
from .._players.player import Player, is_batch_player, is_native

_T = TypeVar("_T")

# The games in a piece if every turn needs a search of its own.
SEARCHED_GAMES = 2**12
# Even a short run is split into this many, to keep a pool busy or to show its progress.
_FEWEST_PIECES = 16
# Some platforms deliver Ctrl-C only between waits.
_WAIT_SECONDS = 0.2


def piece_size(players: Sequence[Player], searched: bool) -> int:
    """The most games in a piece, so that it takes a core well under a second.

    Args:
        searched: Whether every turn needs a search of its own, as Champion's do.
    """
    if any(map(is_batch_player, players)):
        return 2**12
    if not all(map(is_native, players)):
        return 2**5
    return SEARCHED_GAMES if searched else 2**18


def piece_job(threads: int | None, executor: Executor | None) -> Job:
    """The job for one piece. On an executor, which has its own workers, that is one thread."""
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise TypeError(f"expected a concurrent.futures.Executor, not {short_repr(executor)}")
    return job(1 if threads is None and executor is not None else threads)


def play_in_pieces(
    play: Callable[[range], _T],
    games: range,
    largest: int,
    executor: Executor | None,
    progress: Progress | None,
) -> Iterator[tuple[range, _T]]:
    """Each piece of `games` with its result, in the order in which they finish."""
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
    """How many pieces to have submitted at a time: a few for each busy worker.

    Submitting them all could take much memory, since each may hold a copy of a large player. An
    executor does not say how many workers it has, so that is inferred from the time they work.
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
    # Without this, dask would merge a call with an equal one that an earlier run has cancelled.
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
