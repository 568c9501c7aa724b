import pickle

import numpy as np
import pytest
from hypothesis import given, strategies as st

from dicecore import DiceError, DiceStream

TOP = (2**256 - 1, 2**64 - 1)


@pytest.mark.parametrize(
    ("seed", "game", "number", "faces"),
    [
        (0, 0, 0, (2, 1, 5, 3, 4)),
        (0, 0, 15, (2, 4, 3, 4, 1)),
        (0, 0, 16, (1, 2, 6, 5, 5)),
        (42, 1, 0, (6, 3, 4, 6, 6)),
        (42, 2**40, 5, (4, 4, 3, 1, 5)),
        (42, 0, 2**36 - 1, (2, 2, 2, 4, 4)),
        (42, 0, 2**36, (3, 6, 3, 6, 2)),
        (*TOP, 2**60 - 1, (5, 4, 1, 3, 5)),
        pytest.param(42, 0, 3914709, (5, 6, 5, 4, 4), id="retried"),
        pytest.param(42, 0, 7019081, (4, 5, 1, 1, 4), id="retried again"),
    ],
)
def test_the_frozen_format(seed, game, number, faces):
    stream = DiceStream(seed, game)
    assert stream.roll(number) == tuple(stream.rolls(1, number)[0]) == faces


def test_commitments():
    assert DiceStream(0).commitment.startswith("c61f75bf16590a6966e1e8d910188fe7")
    assert DiceStream(*TOP).commitment.endswith("f264fc6d55cb50099eb8ddfd0d24456d")


@given(st.integers(0, TOP[0]), st.integers(0, TOP[1]), st.integers(0, 2**59), st.integers(0, 700))
def test_bulk_rolls_equal_single_ones(seed, game, start, count):
    stream = DiceStream(seed, game)
    assert stream.rolls(count, start).tolist() == [[*stream.roll(start + n)] for n in range(count)]


def test_threads_and_instruction_sets_change_nothing(on_every_isa):
    stream = DiceStream(42)
    expected = stream.rolls(4_000_000, 5, threads=1)
    assert tuple(expected[3914709 - 5]) == (5, 6, 5, 4, 4)
    assert all(
        on_every_isa(lambda: np.array_equal(stream.rolls(len(expected), 5, threads=3), expected))
    )


def test_out_is_filled_and_nothing_beyond_it():
    whole = np.zeros((1026, 5), np.uint8)
    out = whole[1:-1]
    assert DiceStream(1).rolls(1024, out=out) is out
    assert out.all()
    assert not whole[[0, -1]].any()


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (np.zeros((4, 5), np.int64), "uint8"),
        (np.zeros((5, 5), np.uint8), "shape"),
        (np.zeros((4, 10), np.uint8)[:, ::2], "contiguous"),
        (np.zeros((4, 5), np.uint8, order="F"), "contiguous"),
        (np.frombuffer(bytes(20), np.uint8).reshape(4, 5), "read-only"),
    ],
)
def test_a_wrong_out_is_refused_untouched(out, cause):
    with pytest.raises(DiceError, match=cause):
        DiceStream(1).rolls(4, out=out)
    assert not out.any()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: DiceStream(-1), "seed"),
        (lambda: DiceStream(2**256), "seed"),
        (lambda: DiceStream(10**5000), "seed"),
        (lambda: DiceStream(True), "seed"),
        (lambda: DiceStream(1.0), "seed"),
        (lambda: DiceStream(1, 2**64), "game"),
        (lambda: DiceStream(1).roll(2**60), "number"),
        (lambda: DiceStream(1).rolls(10**15), "count"),
        (lambda: DiceStream(1).rolls(2, 2**60 - 1), "end of the stream"),
        (lambda: DiceStream(1).rolls(2, threads=0), "threads"),
    ],
)
def test_errors(call, cause):
    with pytest.raises(DiceError, match=cause):
        call()


def test_an_unknown_instruction_set_is_refused(monkeypatch):
    monkeypatch.setenv("DICECORE_ISA", "mmx")
    with pytest.raises(DiceError, match="portable"):
        DiceStream(1).rolls(1)


def test_a_drawn_seed_is_large_hidden_and_kept_by_pickling():
    stream = DiceStream()
    assert stream.seed > 2**128
    assert stream != DiceStream()
    assert str(stream.seed) not in repr(stream)
    assert f"{stream.seed:x}" not in repr(stream)
    assert pickle.loads(pickle.dumps(stream)) == stream
