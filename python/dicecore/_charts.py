"""Drawing the chances of scores, as text or as an image."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from ._checks import check_int
from ._errors import DiceError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._documents import PathLike

_MAX_BARS = 18


def histogram(pmf: NDArray[np.float64], scores: range, width: int, beside: ArrayLike | None) -> str:
    """Bars for `scores`. The first and the last bar take in the tails."""
    round_steps = (digits * 10**power // 10 for power in count() for digits in (10, 20, 25, 50))
    step = next(step for step in round_steps if len(scores) <= step * _MAX_BARS)
    starts = range(scores.start // step * step, scores.stop, step)
    labels = [str(start) if step == 1 else f"{start}-{start + step - 1}" for start in starts]
    if pmf[: starts[0]].any():
        labels[0] = f"to {starts[0] + step - 1}"
    if pmf[starts[-1] + step :].any():
        labels[-1] = f"{starts[-1]}+"

    def shares(values: ArrayLike, weights: ArrayLike | None = None) -> NDArray[np.float64]:
        bars = np.clip((np.asarray(values, np.int64) - starts[0]) // step, 0, len(starts) - 1)
        sums = np.bincount(bars, weights, len(starts)).astype(np.float64)
        sums /= sums.sum()
        return sums

    columns = {"exact": shares(np.arange(len(pmf)), pmf)}
    if beside is not None:
        columns["simulated"] = shares(_sample(beside))
    margin = max(map(len, labels))
    room = max(check_int("width", width, 1, 1000) - margin - 10 * len(columns) - 2, 1)
    lines = [" " * margin + "".join(f"{name:>10}" for name in columns)] if len(columns) > 1 else []
    for bar, label in enumerate(labels):
        figures = "".join(f"{column[bar]:10.2%}" for column in columns.values())
        length = round(room * columns["exact"][bar] / columns["exact"].max())
        lines.append(f"{label:>{margin}}{figures}  {'#' * length}".rstrip())
    return "\n".join(lines)


def plot(
    pmf: NDArray[np.float64],
    scores: range,
    mean: float,
    path: PathLike,
    title: str,
    beside: ArrayLike | None,
) -> None:
    """Saves a chart of `scores` in the format that the file's name implies."""
    try:
        from matplotlib.figure import Figure
        from matplotlib.ticker import PercentFormatter
    except ImportError:
        raise DiceError(
            "plotting needs matplotlib: run pip install '.[plot]' in dicecore's folder"
        ) from None

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    edges = np.arange(scores.start, scores.stop + 1) - 0.5
    axes.stairs(pmf[scores.start : scores.stop], edges, fill=True, alpha=0.7, label="exact")
    if beside is not None:
        simulated = np.histogram(_sample(beside), edges)[0] / np.size(beside)
        axes.stairs(simulated, edges, color="black", linewidth=0.8, label="simulated")
    axes.axvline(mean, color="firebrick", linestyle="--", label=f"mean {mean:.2f}")
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="score", ylabel="chance")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend()
    try:
        figure.savefig(path, dpi=150)
    except ValueError as error:
        raise DiceError(f"cannot draw the plot: {error}") from None


def _sample(scores: ArrayLike) -> NDArray[Any]:
    sample = np.asarray(scores)
    if sample.ndim != 1 or not sample.size or sample.dtype.kind not in "iu":
        raise DiceError("beside must be a row of one or more whole scores")
    return sample
