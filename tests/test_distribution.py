import itertools
import json
import pickle
from collections import Counter
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from dicecore import DiceError, Distribution, dropdead
from dicecore._display.plot_files import plot_path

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
    ("given", "written"), [("chart", "chart.png"), ("chart.", "chart.png"), ("a.SVG", "a.SVG")]
)
def test_a_plot_goes_to_the_file_that_was_settled_first(tmp_path, given, written):
    with matplotlib.rc_context({"savefig.format": "pdf"}):
        DIE.plot(tmp_path / given)
    assert list(tmp_path.iterdir()) == [plot_path(tmp_path / given)] == [tmp_path / written]


@pytest.mark.parametrize("name", ["die.pgf", "die.xyz"])
def test_a_plot_that_cannot_be_drawn_gives_one_line_and_loses_nothing(tmp_path, monkeypatch, name):
    monkeypatch.setenv("PATH", str(tmp_path))  # There is no LaTeX on it.
    (tmp_path / name).write_text("mine")
    with pytest.raises(DiceError, match=rf"\Acannot draw {name}: .+\Z"):
        DIE.plot(tmp_path / name)
    assert (tmp_path / name).read_text() == "mine"


def test_a_plot_needs_no_path_and_draws_on_given_axes():
    pyplot.switch_backend("agg")
    axes = (DIE - DIE).plot(title="Two dice")
    assert DIE.plot(ax=axes, label="one die") is axes is pyplot.gca()
    pyplot.close(axes.figure)
    legend = [entry.get_text() for entry in axes.get_legend().get_texts()]
    assert (legend, axes.get_title()) == (
        ["margin", "mean 0.00", "one die", "mean 3.50"],
        "Two dice",
    )


def test_axes_say_what_they_count():
    for scores, quantity in [(DIE - DIE, "margin"), (dropdead.turns_to_reach(50), "turns")]:
        assert scores.plot(ax=Figure().subplots()).get_xlabel() == quantity


def test_a_small_sample_is_drawn_in_wide_bins():
    sample = dropdead.simulate(turns=20, seed=1)
    axes = dropdead.distribution().plot(beside=sample, ax=Figure().subplots())
    heights = [bar.get_height() for bar in axes.containers[0]]
    assert heights == pytest.approx(np.bincount(sample // 10, minlength=len(heights)) / 20)
    assert axes.get_ylabel() == "chance, in bins of 10"


def test_it_draws_itself_with_its_words_escaped():
    picture = ElementTree.fromstring(Distribution([1], quantity="<b>&\0")._repr_svg_())
    assert {"<b>&\\x00", "mean 0.00, SD 0.00"} <= set(picture.itertext())


@pytest.mark.parametrize("seed", range(5))
def test_arithmetic_agrees_with_counting_pairs(seed):
    random = np.random.default_rng(seed)
    ours, theirs = (random.integers(-9, 9, 12) + random.integers(-9, 9) for _ in range(2))
    a, b = Distribution.from_sample(ours), Distribution.from_sample(theirs)
    for result, scores in [
        (a + b, [x + y for x, y in itertools.product(ours, theirs)]),
        (a - b, [x - y for x, y in itertools.product(ours, theirs)]),
        (3 - a, 3 - ours),
        (a - np.int64(3), ours - 3),
    ]:
        counts = Counter(scores)
        shares = [counts[score] / len(scores) for score in range(min(scores), max(scores) + 1)]
        assert (result.lowest, result.quantile(1)) == (min(scores), max(scores))
        assert result.pmf == pytest.approx(shares)
        assert (result.mean, result.sd) == pytest.approx((np.mean(scores), np.std(scores)))
    margin = a - b
    win, draw, loss = a.versus(b)
    assert (win, win + draw, loss) == pytest.approx(
        (margin.at_least(1), margin.at_least(0), margin.at_most(-1))
    )


def test_sums_keep_count_of_what_is_left_out():
    assert (Distribution([0.5], 0.5) + Distribution([0.75], 0.25)).omitted == 0.625
    assert sum([Distribution([0.3333333333] * 3)] * 50).mean == pytest.approx(50)


def test_equal_chances_are_equal_wherever_the_pmf_starts():
    same = Distribution([1 / 6] * 6, lowest=1)
    assert (same, hash(same)) == (DIE, hash(DIE))
    assert same + 1 != DIE


def test_a_margin_survives_pickle_and_json():
    margin = pickle.loads(pickle.dumps(DIE - DIE))
    data = json.loads(json.dumps(margin.to_dict()))
    assert Distribution(data["pmf"], data["omitted"], lowest=data["lowest"]) == DIE - DIE
    assert (data["quartiles"], margin.quantity) == ([-2, 0, 2], "margin")


@pytest.mark.parametrize(
    ("call", "parameter"),
    [
        (lambda: Distribution([0.5]), "pmf"),
        (lambda: Distribution([[0.5], [0.25, 0.25]]), "pmf"),
        (lambda: Distribution.from_sample([0, 10**12]), "scores"),
        (lambda: DIE.histogram(beside=[1.5]), "beside"),
        (lambda: DIE.quantile(1.5), "q"),
        (lambda: DIE.at_least(float("nan")), "score"),
    ],
)
def test_errors(call, parameter):
    with pytest.raises(DiceError) as caught:
        call()
    assert caught.value.parameter == parameter
