"""Why one move is better than another: the differences between their explanations."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from ..._checks import check_int
from ..._display import html
from ..._display.json_data import fields_dict
from ..._errors import DiceError
from ..._public import public
from ..._text import tilde
from .._cards.moves import Advice, Move
from .._cards.position import Position
from .._rules.house_rows import MAX_ROWS
from .._rules.names import label
from .._rules.patterns import UPPER_ROWS
from .explanation import BONUS, EXTRA, Explanation, ExplanationDict, advice_on

_REST = "the rest"
_MOST_PARTS = MAX_ROWS + 2
# Smaller differences are rounding errors.
_ROUNDING = 1e-9


class DifferenceDict(TypedDict):
    """A `Difference` as plain data."""

    part: str
    points: float


class GambleDict(TypedDict):
    """A `Gamble` as plain data."""

    chance: float
    usual_chance: float
    exact: bool


class ComparisonDict(TypedDict):
    """A `Comparison` as plain data, with its `differences()`."""

    best: ExplanationDict
    other: ExplanationDict
    loss: float
    gamble: GambleDict | None
    exact: bool
    differences: list[DifferenceDict]


@public
class Difference(NamedTuple):
    """How many more points the best move expects than the other, in one part of the total."""

    part: str
    """A row, "upper bonus", "extra yatzys", a group such as "other lower rows", or "the rest"."""
    points: float
    """Negative where the other move is ahead."""

    def to_dict(self) -> DifferenceDict:
        """The difference as plain JSON data."""
        return fields_dict(self, DifferenceDict)


@public
class Gamble(NamedTuple):
    """Why a move that gives up points is right: it wins more often. It prints as one line."""

    chance: float
    """The chance of winning after the move."""
    usual_chance: float
    """The chance of winning after the move with the best expected total."""
    exact: bool
    """False if the chances are estimates."""

    def to_dict(self) -> GambleDict:
        """The chances as plain JSON data."""
        return fields_dict(self, GambleDict)

    def __str__(self) -> str:
        # Show enough decimals to tell the two chances apart.
        for digits in range(1, 5):
            chance, usual = f"{self.chance:.{digits}%}", f"{self.usual_chance:.{digits}%}"
            if chance != usual:
                break
        mark = tilde(self.exact)
        return (
            f"wins {mark}{chance} of the time, against {mark}{usual} for the best move for points"
        )


@public
@dataclass(frozen=True)
class Comparison:
    """The best move beside another. It prints as a reason in one line, with `~` on estimates.

    Attributes:
        best: The explanation of the move with the best expected total.
        other: The explanation of the other move.
        loss: The expected points that the other move gives up. It is 0 if the two are tied.
        gamble: If the other move was judged a gamble, the chances of winning that made it right.
            They are then printed instead of the differences.
    """

    best: Explanation
    other: Explanation
    loss: float
    gamble: Gamble | None = None

    @property
    def exact(self) -> bool:
        """False if any figure is an estimate."""
        return self.best.exact and self.other.exact and (self.gamble is None or self.gamble.exact)

    def differences(self, most: int = 4, *, digits: int | None = None) -> list[Difference]:
        """The parts of the total in which the moves differ, largest first. They add up to `loss`.

        Args:
            most: The most parts to give. The small ones are summed as "the rest", which comes
                last. If that would be the largest part, upper and lower rows are summed in groups
                instead. With a `most` of 4 or more, "the rest" is never the largest.
            digits: Rounds to this many decimals, so that the parts add up to the rounded loss.
        """
        most = check_int("most", most, 1, _MOST_PARTS)
        theirs = self.other._parts
        gaps = {part: points - theirs[part] for part, points in self.best._parts.items()}
        parts = _largest_first(gaps.items())
        for single in reversed(range(most)):
            found = _with_rest([*parts[:single], *_grouped(parts, single)], most)
            as_printed = _rounded(found, self.loss, self._printed_digits)
            if not (_rest_is_largest(found) or _rest_is_largest(as_printed)):
                break
        if digits is None:
            return found
        return _rounded(found, self.loss, check_int("digits", digits, 0, 9))

    def to_dict(self) -> ComparisonDict:
        """The comparison as plain JSON data."""
        differences = [difference.to_dict() for difference in self.differences()]
        return fields_dict(self, ComparisonDict, differences=differences)

    @property
    def _printed_digits(self) -> int:
        return 1 if self.loss >= 1 else 2

    def _repr_html_(self) -> str:
        best, other = self.best.move, self.other.move
        if self.gamble:
            return html.table([(other, self.gamble)])
        mark = tilde(self.exact)
        lines = [*self.differences(6, digits=2), ("in all", self.loss)]
        return html.table(
            [(label(part), f"{mark}{points:+.2f}") for part, points in lines],
            caption=f"{best}, rather than {other}",
        )

    def __str__(self) -> str:
        if self.gamble:
            return str(self.gamble)
        digits, mark = self._printed_digits, tilde(self.exact)
        words = (
            f"{part.replace('_', ' ')} {mark}{points:+.{digits}f}"
            for part, points in self.differences(digits=digits)
        )
        return ", ".join(words) or "no difference"


def pair_to_compare(
    position: Position, move: Move | None, options: Sequence[Advice]
) -> tuple[Advice, Advice]:
    """The best of a position's `options`, and the advice for `move` or else for the second best."""
    best = options[0]
    other = best if move is None else advice_on(move, position, options)
    if len(options) == 1:
        raise DiceError(f"the only move is to {best.move}", code="only_move")
    return best, options[1] if other is best else other


def _largest_first(parts: Iterable[tuple[str, float]]) -> list[Difference]:
    differences = (Difference(part, points) for part, points in parts if abs(points) > _ROUNDING)
    return sorted(differences, key=lambda difference: -abs(difference.points))


def _grouped(parts: Sequence[Difference], single: int) -> list[Difference]:
    """The parts after the first `single`, with the upper rows summed and the lower rows summed."""
    groups: dict[str, list[Difference]] = {}
    for difference in parts[single:]:
        groups.setdefault(_section(difference.part), []).append(difference)
    begun = {_section(difference.part) for difference in parts[:single]}
    return _largest_first(
        _summed(f"other {section}" if section in begun else section, members)
        for section, members in groups.items()
    )


def _section(part: str) -> str:
    if part in (BONUS, EXTRA):
        return part
    return "upper rows" if part in UPPER_ROWS else "lower rows"


def _with_rest(parts: Sequence[Difference], most: int) -> list[Difference]:
    """At most `most` parts, largest first, with any surplus summed as "the rest" at the end."""
    if len(parts) <= most:
        return _largest_first(parts)
    return [*_largest_first(parts[: most - 1]), _summed(_REST, parts[most - 1 :])]


def _summed(name: str, parts: Sequence[Difference]) -> Difference:
    return parts[0] if len(parts) == 1 else Difference(name, math.fsum(d.points for d in parts))


def _rest_is_largest(parts: Sequence[Difference]) -> bool:
    sizes = {part: abs(points) for part, points in parts}
    return _REST in sizes and sizes.pop(_REST) >= max(sizes.values(), default=0)


def _rounded(differences: Sequence[Difference], total: float, digits: int) -> list[Difference]:
    """Rounds by the largest remainder method, which keeps the total. Zeros are left out."""
    scale = 10**digits
    scaled = [difference.points * scale for difference in differences]
    units = [math.floor(points) for points in scaled]
    missing = round(round(total, digits) * scale) - sum(units)
    by_remainder = sorted(range(len(units)), key=lambda index: units[index] - scaled[index])
    for index in by_remainder[: max(missing, 0)]:
        units[index] += 1
    pairs = zip(differences, units, strict=True)
    return [Difference(difference.part, count / scale) for difference, count in pairs if count]
