"""Drawing the chances of scores: as text, as SVG, or with matplotlib."""

from __future__ import annotations

import io
from html import escape
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._checks import check_int
from .._errors import DiceError
from .._files import replacing
from .._text import plain
from .plot_files import plot_path

if TYPE_CHECKING:
    from pathlib import Path

    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike, NDArray

    from .._reading.documents import PathLike

_TEXT_BARS = 18
_SVG_BARS = 130
_SVG_TICKS = 9


class Chart(NamedTuple):
    """The data for a chart of one distribution."""

    scores: NDArray[np.int64]
    chances: NDArray[np.float64]
    # The range of scores to show, which leaves out the far tails.
    bulk: range
    mean: float
    sd: float
    quantity: str

    def binned(self, starts: range) -> NDArray[np.float64]:
        """The chance in each of the bins that start at these scores."""
        bins = (self.scores - starts.start) // starts.step
        inside = (bins >= 0) & (bins < len(starts))
        return np.bincount(bins[inside], self.chances[inside], len(starts)).astype(np.float64)


def check_sample(name: str, scores: ArrayLike) -> NDArray[Any]:
    try:
        sample = np.asarray(scores)
    except ValueError:
        sample = np.zeros(0)
    if sample.ndim != 1 or not sample.size or sample.dtype.kind not in "iu":
        raise DiceError(
            f"{name} must be a row of one or more whole scores",
            code="invalid_sample",
            parameter=name,
        )
    return sample


def histogram(chart: Chart, width: int, beside: ArrayLike | None) -> str:
    """A histogram as text. The first and last bars include the tails."""
    starts = _bins(chart.bulk, _TEXT_BARS)
    step, dash = starts.step, " to " if starts[0] < 0 else "-"
    labels = [str(start) if step == 1 else f"{start}{dash}{start + step - 1}" for start in starts]
    if chart.chances[chart.scores < starts[0]].any():
        labels[0] = f"to {starts[0] + step - 1}"
    if chart.chances[chart.scores >= starts[-1] + step].any():
        labels[-1] = f"{starts[-1]}+"

    def fractions(values: ArrayLike, weights: ArrayLike | None = None) -> NDArray[np.float64]:
        bars = np.clip((np.asarray(values, np.int64) - starts[0]) // step, 0, len(starts) - 1)
        sums = np.bincount(bars, weights, len(starts)).astype(np.float64)
        sums /= sums.sum()
        return sums

    columns = {"exact": fractions(chart.scores, chart.chances)}
    if beside is not None:
        columns["simulated"] = fractions(check_sample("beside", beside))
    margin = max(map(len, labels))
    room = max(check_int("width", width, 1, 1000) - margin - 10 * len(columns) - 2, 1)
    lines = [" " * margin + "".join(f"{name:>10}" for name in columns)] if len(columns) > 1 else []
    for bar, label in enumerate(labels):
        figures = "".join(f"{column[bar]:10.2%}" for column in columns.values())
        length = round(room * columns["exact"][bar] / columns["exact"].max())
        lines.append(f"{label:>{margin}}{figures}  {'#' * length}".rstrip())
    return "\n".join(lines)


def svg(chart: Chart) -> str:
    """A small picture, in colours that show on a light page and on a dark one."""
    left, right, top, bottom = 56, 540, 30, 200
    starts = _bins(chart.bulk, _SVG_BARS)
    chances = chart.binned(starts)
    tallest, bar_width = chances.max(), (right - left) / len(starts)

    def x_of(score: float) -> float:
        return left + (score - starts.start + 0.5) / starts.step * bar_width

    def text(x: float, y: float, anchor: str, words: object) -> str:
        safe = escape(plain(str(words)))
        return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{safe}</text>'

    outline = "".join(
        f"V{bottom - (bottom - top) * chance / tallest:.1f}h{bar_width:.3f}" for chance in chances
    )
    ticks = [tick for tick in _bins(chart.bulk, _SVG_TICKS) if tick >= starts.start]
    return "".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="560" height="244" viewBox="0 0 560 244"'
            ' font-family="sans-serif" font-size="12" fill="#808080" role="img">',
            f'<path d="M{left} {bottom}{outline}V{bottom}z" fill="#4c8fc7"/>',
            f'<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="#808080"/>',
            f'<path d="M{x_of(chart.mean):.1f} {top}V{bottom}" stroke="#f28e2b"'
            ' stroke-width="2" stroke-dasharray="4 3"/>',
            text(left, top - 12, "start", _chance_label(starts)),
            text(right, top - 12, "end", f"mean {chart.mean:z.2f}, SD {chart.sd:.2f}"),
            text(left - 6, top + 4, "end", f"{tallest:.1%}"),
            text(left - 6, bottom + 4, "end", "0%"),
            *(text(x_of(tick), bottom + 16, "middle", tick) for tick in ticks),
            text((left + right) / 2, bottom + 36, "middle", chart.quantity),
            "</svg>",
        ]
    )


def plot(
    chart: Chart,
    path: PathLike | None,
    title: str,
    beside: ArrayLike | None,
    axes: Axes | None,
    label: str,
) -> Axes:
    """See `Distribution.plot`."""
    try:
        from matplotlib.ticker import MaxNLocator, PercentFormatter
    except ImportError:
        raise DiceError(
            "plotting needs matplotlib: run pip install '.[plot]' in dicecore's folder",
            code="missing_extra",
            extra="plot",
        ) from None

    sample = None if beside is None else check_sample("beside", beside)
    # A small sample needs wide bins, or most of them would be empty.
    starts = chart.bulk if sample is None else _bins(chart.bulk, round(4 * len(sample) ** 0.5))
    edges = np.array([*starts, starts[-1] + starts.step]) - 0.5
    axes = _new_axes(in_pyplot=path is None) if axes is None else axes
    # Without a sample to compare it with, the distribution may itself come from one.
    label = label or (chart.quantity if sample is None else "exact")
    exact = axes.stairs(chart.binned(starts), edges, fill=True, alpha=0.6, label=label)
    if sample is not None:
        fractions = np.histogram(sample, edges)[0] / len(sample)
        name = f"{len(sample):,} simulated"
        if starts.step == 1:
            axes.stairs(fractions, edges, color="black", linewidth=0.8, label=name)
        else:
            axes.bar(edges[:-1], fractions, starts.step, align="edge", fill=False, label=name)
    mean_label = f"mean {chart.mean:z.2f}"
    axes.axvline(chart.mean, color=exact.get_facecolor(), alpha=1, linestyle="--", label=mean_label)
    if title:
        axes.set_title(title, parse_math=False)
    axes.set_xlabel(chart.quantity, parse_math=False)
    axes.set_ylabel(_chance_label(starts))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    for entry in axes.legend().get_texts():
        entry.set_parse_math(False)
    if path is not None:
        _save(axes, plot_path(path))
    return axes


def _new_axes(*, in_pyplot: bool) -> Axes:
    """Axes in a new figure. pyplot can show its figures, but keeps them until they are closed."""
    if in_pyplot:
        from matplotlib import pyplot

        return pyplot.figure(figsize=(8, 4.5), layout="constrained").add_subplot()
    from matplotlib.figure import Figure

    return Figure(figsize=(8, 4.5), layout="constrained").add_subplot()


def _save(axes: Axes, path: Path) -> None:
    whole_figure: Any = axes.figure.figure  # The axes may be in a subfigure.
    # Drawing into memory first keeps a failure to draw apart from a failure to write.
    image = io.BytesIO()
    try:
        whole_figure.savefig(image, format=path.suffix[1:].lower() or "png", dpi=150)
    except Exception as error:  # Each of matplotlib's backends has its own errors.
        cause = plain(str(error).strip().partition("\n")[0])
        raise DiceError(
            f"cannot draw {plain(path.name)}: {cause}", code="unknown_format", parameter="path"
        ) from None
    with replacing(path) as file:
        file.write(image.getvalue())


def _bins(scores: range, most: int) -> range:
    """The starts of up to about `most` bins that cover the scores, with a round width."""
    round_steps = (digits * 10**power // 10 for power in count() for digits in (10, 20, 25, 50))
    step = next(step for step in round_steps if len(scores) <= step * most)
    return range(scores.start // step * step, scores.stop, step)


def _chance_label(starts: range) -> str:
    return "chance" if starts.step == 1 else f"chance, in bins of {starts.step:,}"
