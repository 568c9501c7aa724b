"""Why a move is worth what it is, and why one is worth more than another."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from ... import _core
from ..._checks import Job, check_int
from ..._display import html as _html
from ..._public import public
from ..._tables.cache import CACHE
from ..._text import short_repr
from .._cards.moves import Advice, Keep, Move, MoveDict, Write
from .._cards.position import Position
from .._engine.compiling import moves_by_code, native_rules
from .._frozen import Frozen
from .._rules.house_rows import MAX_ROWS
from .._rules.names import label

# No row's name has a space, so these cannot be mistaken for one.
_BONUS, _EXTRA, _REST = "upper bonus", "extra yatzys", "the rest"
_MOST_PARTS = MAX_ROWS + 2
# Two sums of the same points differ by less than this.
_ROUNDING = 1e-9


class ExplanationDict(MoveDict):
    """An `Explanation` as plain data: the move's own key, and its parts."""

    expected: float
    rows: dict[str, float]
    bonus: float
    extra: float
    bonus_chance: float
    endings: dict[str, float]


class DifferenceDict(TypedDict):
    """A `Difference` as plain data."""

    part: str
    points: float


class ComparisonDict(TypedDict):
    """A `Comparison` as plain data, with its `differences()`."""

    best: ExplanationDict
    other: ExplanationDict
    loss: float
    differences: list[DifferenceDict]


@public
class Explanation(Frozen):
    """A move's expected final total, split exactly into where the points will come from.

    Args:
        move: The move, after which play is best for the mean.
        expected: The final total, to which `rows`, `bonus` and `extra` add up.
        rows: Each row's expected final points.
        bonus: The expected upper bonus.
        extra: The expected payments for further five alike.
        bonus_chance: The chance of ending with an upper bonus.
        endings: The chance that this turn is written in each row.
    """

    __slots__ = ("_endings", "_rows", "bonus", "bonus_chance", "expected", "extra", "move")

    move: Move
    """The move that is explained."""
    expected: float
    """The expected final total, as `Solver.advise` gives it."""
    bonus: float
    """The expected upper bonus, with any that is earned already."""
    extra: float
    """The expected payments for further five alike, with those made already."""
    bonus_chance: float
    """The chance of ending with an upper bonus."""
    _rows: dict[str, float]
    _endings: dict[str, float]

    def __init__(
        self,
        move: Move,
        expected: float,
        rows: Mapping[str, float],
        bonus: float,
        extra: float,
        bonus_chance: float,
        endings: Mapping[str, float],
    ) -> None:
        self._set(move=move, expected=expected, bonus=bonus, extra=extra, bonus_chance=bonus_chance)
        self._set(_rows=dict(rows), _endings=dict(endings))

    @property
    def rows(self) -> dict[str, float]:
        """Each row's expected final points, filled rows included, in the card's order."""
        return dict(self._rows)

    @property
    def endings(self) -> dict[str, float]:
        """The rows in which this turn may be written, with their chances, likeliest first."""
        return dict(self._endings)

    def to_dict(self) -> ExplanationDict:
        """The explanation as plain JSON data."""
        return {
            **self.move.to_dict(),
            "expected": self.expected,
            "rows": self.rows,
            "bonus": self.bonus,
            "extra": self.extra,
            "bonus_chance": self.bonus_chance,
            "endings": self.endings,
        }

    @property
    def _parts(self) -> dict[str, float]:
        return {**self._rows, _BONUS: self.bonus, _EXTRA: self.extra}

    def _repr_html_(self) -> str:
        chances = {row: f"{chance:.1%}" for row, chance in self._endings.items()}
        lines = [
            (label(part), f"{points:.2f}", chances.get(part, ""))
            for part, points in self._parts.items()
            if points or part in self._rows
        ]
        heading = ("", "Expected", "This turn")
        return _html.table([*lines, ("Total", f"{self.expected:.2f}", "")], heading, str(self.move))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Explanation):
            return NotImplemented
        return self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.move, self.expected))

    def __reduce__(self) -> tuple[object, ...]:
        points = (self.expected, self._rows, self.bonus, self.extra)
        return type(self), (self.move, *points, self.bonus_chance, self._endings)

    def __repr__(self) -> str:
        return f"<Explanation of {self.move}: expected={self.expected:.6f}>"


@public
class Difference(NamedTuple):
    """How many more `points` the best move expects in one `part` of the total than another does."""

    part: str
    """A row, or else "upper bonus", "extra yatzys" or "the rest"."""
    points: float
    """Negative where the other move is ahead."""

    def to_dict(self) -> DifferenceDict:
        """The difference as plain JSON data."""
        return {"part": self.part, "points": self.points}


@public
@dataclass(frozen=True)
class Comparison:
    """The best move beside another. It prints as a reason in one line.

    Args:
        best: The best move's explanation.
        other: The other move's.
        loss: What the other move gives up: exactly 0 if the two are tied.
    """

    best: Explanation
    other: Explanation
    loss: float

    def differences(self, most: int = 4, *, digits: int | None = None) -> list[Difference]:
        """The parts of the total in which the moves differ most. They add up to `loss`.

        Args:
            most: The most that are given. If more parts differ, the last is "the rest".
            digits: Rounds the points to so many decimals, such that they add up to the loss
                rounded likewise.

        Returns:
            The differences, largest first whichever move they favour, and then any rest.

        Raises:
            DiceError: `most` is not from 1 to 22, or `digits` is not from 0 to 9.
        """
        most = check_int("most", most, 1, _MOST_PARTS)
        theirs = self.other._parts
        gaps = {part: points - theirs[part] for part, points in self.best._parts.items()}
        parts = sorted(
            (part for part in gaps if abs(gaps[part]) > _ROUNDING), key=lambda p: -abs(gaps[p])
        )
        named = parts if len(parts) <= most else parts[: most - 1]
        found = [Difference(part, gaps[part]) for part in named]
        if rest := parts[len(named) :]:
            found.append(Difference(_REST, math.fsum(gaps[part] for part in rest)))
        if digits is None:
            return found
        return _rounded(found, self.loss, check_int("digits", digits, 0, 9))

    def to_dict(self) -> ComparisonDict:
        """The comparison as plain JSON data."""
        return {
            "best": self.best.to_dict(),
            "other": self.other.to_dict(),
            "loss": self.loss,
            "differences": [difference.to_dict() for difference in self.differences()],
        }

    def _repr_html_(self) -> str:
        lines = [*self.differences(6, digits=2), ("in all", self.loss)]
        return _html.table(
            [(label(part), f"{points:+.2f}") for part, points in lines],
            caption=f"{self.best.move}, rather than {self.other.move}",
        )

    def __str__(self) -> str:
        digits = 1 if self.loss >= 1 else 2
        differences = self.differences(digits=digits)
        words = (f"{part.replace('_', ' ')} {points:+.{digits}f}" for part, points in differences)
        return ", ".join(words) or "no difference"


def _rounded(differences: Sequence[Difference], total: float, digits: int) -> list[Difference]:
    """Rounds by largest remainder, which keeps the total, and drops what rounds to nothing."""
    scale = 10**digits
    exact = [difference.points * scale for difference in differences]
    units = [math.floor(points) for points in exact]
    lacking = round(round(total, digits) * scale) - sum(units)
    for place in sorted(range(len(units)), key=lambda p: units[p] - exact[p])[: max(lacking, 0)]:
        units[place] += 1
    pairs = zip(differences, units, strict=True)
    return [Difference(difference.part, count / scale) for difference, count in pairs if count]


def advice_on(move: Move, position: Position, options: Sequence[Advice]) -> Advice:
    """A move's entry among a position's `options`. An illegal one is refused as a game would."""
    if isinstance(move, Keep):
        position._after_hold(move.faces)._check_can_roll()
    elif isinstance(move, Write):
        position.card.write(move.row, position.dice, rolls_left=position.rolls_left)
    else:
        raise TypeError(f"a move is a Keep or a Write, not {short_repr(move)}")
    return next(option for option in options if option.move == move)


def explained(
    expert: _core.Level, position: Position, options: Sequence[Advice], job: Job
) -> list[Explanation]:
    """Explains some of a position's moves, in one pass over the cards that follow."""
    card, rules = position.card, position.rules
    needed = _core.Level.bytes_for_explanations(native_rules(rules), card._state, len(options))
    CACHE.make_room(f"an explanation under {rules.name}", needed)
    codes = {move: code for code, move in moves_by_code(rules).items()}
    moves = [codes[option.move] for option in options]
    found = expert.explain(card._state, position.dice, position.rolls_left, moves, job)
    explanations = []
    for option, (endings, (rows, bonus_chance, bonus, extra)) in zip(options, found, strict=True):
        means = dict(zip(rules.rows, map(_mean, rows), strict=True))
        likeliest_first = sorted(zip(rules.rows, endings, strict=True), key=lambda pair: -pair[1])
        explanation = Explanation(
            option.move,
            option.expected,
            rows=means | {row: float(points) for row, points in card.points.items()},
            bonus=card.bonus + bonus,
            extra=card.extra_yatzys * rules.extra_yatzy + extra,
            bonus_chance=1.0 if card.bonus else min(bonus_chance, 1.0),
            endings={row: min(chance, 1.0) for row, chance in likeliest_first if chance},
        )
        explanations.append(explanation)
    return explanations


def _mean(pmf: Sequence[float]) -> float:
    return math.fsum(points * chance for points, chance in enumerate(pmf))
