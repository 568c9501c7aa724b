"""A distribution as part of a report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..arguments import Arguments
from ..output import prose, width
from ..text import plain

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ... import Distribution


def summary_data(scores: Distribution) -> dict[str, object]:
    """A distribution's figures, without the chance of each score."""
    return {key: value for key, value in scores.to_dict().items() if key != "pmf"}


def summary(title: str, scores: Distribution) -> str:
    """The same figures as a sentence."""
    low, median, high = scores.to_dict()["quartiles"]
    return prose(
        f"{title}: mean {scores.mean:.6f}, SD {scores.sd:.6f}, median {median},",
        f"quartiles {low} and {high}.",
    )


def chart(
    arguments: Arguments, title: str, scores: Distribution, sample: NDArray[Any] | None
) -> tuple[dict[str, Any], str]:
    """A distribution in full, as data and as text; it is also drawn if `--plot` asks."""
    if arguments.plot is not None:
        scores.plot(arguments.plot, title=title, beside=sample)
    data = dict(scores.to_dict())
    lines = [summary(title, scores), scores.histogram(width=width() - 1, beside=sample)]
    if sample is not None:
        data["simulated_mean"] = float(sample.mean())
        lines.append(f"The {len(sample):,} simulated results average {sample.mean():.3f}.")
    if arguments.plot is not None:
        lines.append(f"The plot is in {plain(arguments.plot)}.")
    if scores.omitted:
        lines.append(
            prose(f"Scores have no upper bound; a chance of {scores.omitted:.0e} is left out.")
        )
    return data, "\n".join(lines)
