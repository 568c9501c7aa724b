"""A distribution as part of a report, and `--plot`."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from .. import Distribution
from .._display.plot_files import plot_path
from .._text import plain
from .arguments import Arguments
from .flags import check_output
from .output import prose, width

if TYPE_CHECKING:
    from numpy.typing import NDArray


def read_plot(arguments: Arguments) -> Path | None:
    """The file that `--plot` will write. If it cannot be written, this fails before any work."""
    if arguments.plot is None:
        return None
    path = check_output(plot_path(arguments.plot), arguments)
    path.parent.stat()
    # A trial shows whether matplotlib is installed and can draw this format.
    with TemporaryDirectory() as folder:
        Distribution.from_sample([0]).plot(Path(folder, path.name or "plot.png"))
    return path


def plot(path: Path | None, title: str, scores: Distribution, sample: NDArray[Any] | None) -> str:
    """Draws the distribution in the file, if there is one, and returns a line that says so."""
    if path is None:
        return ""
    scores.plot(path, title=title, beside=sample)
    return f"The plot is in {plain(str(path))}."


def summary(title: str, scores: Distribution) -> str:
    """A distribution's main figures as a sentence."""
    low, median, high = scores.to_dict()["quartiles"]
    return prose(
        f"{title}: mean {scores.mean:.6f}, SD {scores.sd:.6f}, median {median},",
        f"quartiles {low} and {high}.",
    )


def chart(
    title: str, scores: Distribution, sample: NDArray[Any] | None, path: Path | None
) -> tuple[dict[str, Any], str]:
    """A distribution beside any sample, as JSON data and as text. It is also plotted in `path`."""
    data = dict(scores.to_dict())
    lines = [summary(title, scores), scores.histogram(width=width() - 1, beside=sample)]
    if sample is not None:
        data["simulated_mean"] = float(sample.mean())
        lines.append(f"The {len(sample):,} simulated results average {sample.mean():.3f}.")
    if scores.omitted:
        lines.append(
            prose(f"Scores have no upper bound; a chance of {scores.omitted:.0e} is left out.")
        )
    lines.append(plot(path, title, scores, sample))
    return data, "\n".join(filter(None, lines))
