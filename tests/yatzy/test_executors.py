import multiprocessing
import threading
import time
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from dicecore.yatzy import Rules, match, simulate
from dicecore.yatzy._bulk.pieces import play_in_pieces
from support import PATIENCE, small_rules

# dask's own warnings are not ours to mend.
pytestmark = pytest.mark.filterwarnings("ignore")

POOLS = {
    "threads": ThreadPoolExecutor,
    "processes": partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn")),
}
ONE_ROW = small_rules("chance")
CALLS = {
    "simulate": partial(simulate, rules=ONE_ROW),
    "match": partial(match, opponent="easy", rules=ONE_ROW),
}


class LastMove:
    def choose(self, position):
        return position.moves[-1]


class StopError(Exception):
    pass


def stop(share):
    raise StopError


@pytest.fixture(scope="module", params=["processes", "dask"])
def executor(request):
    if request.param == "processes":
        with POOLS["processes"](2) as pool:
            yield pool
        return
    distributed = pytest.importorskip("distributed")
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = distributed.LocalCluster(n_workers=2, **options)
    with cluster, distributed.Client(cluster) as client:
        yield client.get_executor()


def test_an_executor_gives_identical_results(executor):
    options = {"games": 5003, "rules": Rules("yacht", rows={"top": max}), "seed": 8, "start": 3}
    here = simulate("hard", **options, remove_luck=True)
    there = simulate("hard", **options, remove_luck=True, executor=executor)
    assert np.array_equal(here.totals, there.totals)
    assert np.array_equal(here.adjusted, there.adjusted)
    assert match("champion", "easy", **options, executor=executor) == match(
        "champion", "easy", **options
    )


def test_a_stopped_run_can_be_repeated_at_once(executor):
    play = partial(simulate, "easy", 50_000, "yacht", seed=1)
    for _ in range(3):
        with pytest.raises(StopError):
            play(executor=executor, progress=stop)
        assert np.array_equal(play(executor=executor).totals, play().totals)


@pytest.mark.parametrize(("pool", "call"), [("threads", "simulate"), ("processes", "match")])
def test_a_shutdown_that_cancels_the_games_is_an_error(pool, call):
    executor, errors = POOLS[pool](1), []

    def shut_down_once_all_is_submitted(*arguments, submit=executor.submit, futures=[]):  # noqa: B006
        futures.append(submit(*arguments))
        if len(futures) == 8:
            executor.shutdown(cancel_futures=True)
        return futures[-1]

    def play():
        with pytest.raises(CancelledError, match="executor cancelled") as error:
            CALLS[call]("easy", games=8, executor=executor)
        errors.append(error)

    executor.submit(time.sleep, 0.3)
    executor.submit = shut_down_once_all_is_submitted
    thread = threading.Thread(target=play, daemon=True)
    thread.start()
    thread.join(PATIENCE)
    assert len(errors) == 1


class CountingPool(ThreadPoolExecutor):
    """Notes the most pieces that it ever held, each of which may carry a copy of the player."""

    def __init__(self, workers):
        super().__init__(workers)
        self.held, self.most_held = set(), 0

    def submit(self, *arguments):
        future = super().submit(*arguments)
        self.held.add(future)
        self.most_held = max(self.most_held, len(self.held))
        future.add_done_callback(self.held.discard)
        return future


def test_the_copies_of_a_player_do_not_grow_with_the_games():
    with CountingPool(1) as pool:
        simulate(LastMove(), 32 * 60, ONE_ROW, executor=pool)
    assert pool.most_held <= 16


def test_a_large_pool_is_given_work_for_all_its_workers():
    with CountingPool(64) as pool:
        pieces = play_in_pieces(lambda piece: time.sleep(0.05), range(500), 1, pool, None)
        assert sorted(piece.start for piece, _ in pieces) == list(range(500))
    assert pool.most_held >= 64
