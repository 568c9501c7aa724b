import pickle

import pytest

from dicecore import DiceError, Distribution

DIE = Distribution([0] + [1 / 6] * 6)


def test_a_die():
    assert (DIE.mean, DIE.sd**2) == pytest.approx((3.5, 35 / 12))
    assert [DIE.quantile(q) for q in (0, 1 / 6, 0.5, 0.51, 5 / 6, 1)] == [1, 1, 3, 4, 5, 6]
    assert [DIE.at_least(n) for n in (-3, 4.5, 5, 7)] == pytest.approx([1, 1 / 3, 1 / 3, 0])
    assert DIE.at_most(2) == pytest.approx(1 / 3)


def test_versus():
    matchup = DIE.versus(Distribution([0, 0, 1]))
    assert (*matchup, matchup.share) == pytest.approx((4 / 6, 1 / 6, 1 / 6, 0.75))


def test_it_is_a_read_only_value():
    copy = pickle.loads(pickle.dumps(DIE))
    assert (copy, hash(copy)) == (DIE, hash(DIE))
    with pytest.raises(ValueError, match="read-only"):
        copy.pmf[1] = 1


def test_it_prints_as_a_histogram():
    assert [line.split()[:2] for line in str(DIE).splitlines()] == [
        [str(n), "16.67%"] for n in range(1, 7)
    ]


def test_a_plot_is_an_image(tmp_path):
    DIE.plot(tmp_path / "die.png", title="$ not math ^", beside=[1, 2, 2])
    assert (tmp_path / "die.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(DiceError, match="not supported"):
        DIE.plot(tmp_path / "die.xyz")


@pytest.mark.parametrize(
    "call",
    [lambda: Distribution([0.5]), lambda: DIE.quantile(1.5), lambda: DIE.at_least(float("nan"))],
)
def test_refusals(call):
    with pytest.raises(DiceError):
        call()
