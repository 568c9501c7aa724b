"""Splitting a move's expected total into the parts of the card that it will come from."""

import math
from collections.abc import Mapping, Sequence

from ... import _core
from ..._checks import Job
from ..._display import html
from ..._display.json_data import fields_dict
from ..._public import Frozen, public
from ..._tables.cache import CACHE
from ..._text import short_repr, tilde, when
from .._cards.card import Card
from .._cards.moves import Advice, Keep, Move, MoveDict, Write
from .._cards.position import Position
from .._engine.compiling import moves_by_code, native_rules
from .._engine.tables import ExactTable, is_large, is_quick_search
from .._rules.names import label

# The parts of a total besides its rows. No row's name has a space, so they cannot clash.
BONUS, EXTRA = "upper bonus", "extra yatzys"
# The number of cards that each turn of an estimated explanation is played out from. A turn with
# saved rolls takes several times as long to search.
_SAMPLE, _SAMPLE_WITH_SAVED_ROLLS = 3000, 500


class ExplanationDict(MoveDict):
    """An `Explanation` as plain data: the move's own key, and its parts."""

    expected: float
    rows: dict[str, float]
    bonus: float
    extra: float
    bonus_chance: float
    endings: dict[str, float]
    exact: bool


@public
class Explanation(Frozen):
    """A move's expected final total, split into where the points will come from.

    `rows`, `bonus` and `extra` add up to `expected`. All assume best play after the move.
    """

    __slots__ = ("_endings", "_rows", "bonus", "bonus_chance", "exact", "expected", "extra", "move")

    move: Move
    expected: float
    """The expected final total, as `Solver.advise` gives it."""
    bonus: float
    """The expected upper bonus, with any that is earned already."""
    extra: float
    """The expected payments for extra Yatzys, with those made already."""
    bonus_chance: float
    """The chance of ending with an upper bonus."""
    exact: bool
    """False if the figures are estimates."""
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
        exact: bool = True,
    ) -> None:
        self._set(move=move, expected=expected, bonus=bonus, extra=extra, bonus_chance=bonus_chance)
        self._set(_rows=dict(rows), _endings=dict(endings), exact=exact)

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
        return fields_dict(self, ExplanationDict, **self.move.to_dict())

    @property
    def _parts(self) -> dict[str, float]:
        return {**self._rows, BONUS: self.bonus, EXTRA: self.extra}

    def _repr_html_(self) -> str:
        chances = {row: f"{chance:.1%}" for row, chance in self._endings.items()}
        lines = [
            (label(part), f"{points:.2f}", chances.get(part, ""))
            for part, points in self._parts.items()
            if points or part in self._rows
        ]
        heading = ("", "Expected", "This turn")
        caption = f"{self.move}{when(not self.exact, ' (estimated)')}"
        return html.table([*lines, ("Total", f"{self.expected:.2f}", "")], heading, caption)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Explanation):
            return NotImplemented
        return self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.move, self.expected))

    def __reduce__(self) -> tuple[object, ...]:
        points = (self.expected, self._rows, self.bonus, self.extra)
        return type(self), (self.move, *points, self.bonus_chance, self._endings, self.exact)

    def __repr__(self) -> str:
        mark = tilde(self.exact)
        return f"<Explanation of {self.move}: expected={mark}{self.expected:.6f}>"


def advice_on(move: Move, position: Position, options: Sequence[Advice]) -> Advice:
    """Finds a move in a position's `options`. An illegal move raises what a game would raise."""
    if isinstance(move, Keep):
        position._after_hold(move.faces)._check_can_roll()
    elif isinstance(move, Write):
        position.card.write(move.row, position.dice, rolls_left=position.rolls_left)
    else:
        raise TypeError(f"a move is a Keep or a Write, not {short_repr(move)}")
    return next(option for option in options if option.move == move)


def is_quick_to_explain(card: Card) -> bool:
    """Whether an exact explanation is worth the wait, which is several times that of a solve."""
    rules = card.rules
    return not is_large(rules) or is_quick_search(ExactTable(rules, card._state).bytes, [card])


def explain_moves(
    expert: _core.Level, moves: Sequence[tuple[Position, Advice]], work: Job, *, exact: bool
) -> list[Explanation]:
    """Explains some moves of one player's game, in order of play, with one pass over the cards."""
    first = moves[0][0].card
    rules = first.rules
    sample = None if exact else _SAMPLE_WITH_SAVED_ROLLS if rules.saved_rolls else _SAMPLE
    size = _core.Level.bytes_for_explanations(native_rules(rules), first._state, len(moves), sample)
    CACHE.make_room(f"an explanation under {rules.name}", size)
    codes = {move: code for code, move in moves_by_code(rules).items()}
    native_moves = [
        (now.card._state, now.dice, now.rolls_left, codes[advice.move]) for now, advice in moves
    ]
    found = expert.explain(native_moves, sample, work)
    return [
        _explanation(now.card, advice, endings, parts, exact)
        for (now, advice), (endings, parts) in zip(moves, found, strict=True)
    ]


def _explanation(
    card: Card,
    advice: Advice,
    endings: Sequence[float],
    parts: tuple[list[list[float]], float, float, float],
    exact: bool,
) -> Explanation:
    """Adds the points on the card to those that the native module expects to come."""
    rules = card.rules
    pmfs, bonus_chance, bonus, extra = parts
    means, scale = list(map(_mean, pmfs)), 1.0
    if not exact:
        # Every open row is written exactly once, and the parts add up to the move's value. A sample
        # only comes close to both, and correcting it removes much of its noise.
        means = [mean / (math.fsum(pmf) or 1) for mean, pmf in zip(means, pmfs, strict=True)]
        scale = (advice.expected - card.total) / (math.fsum([*means, bonus, extra]) or 1)
    rows = {row: scale * mean for row, mean in zip(rules.rows, means, strict=True)}
    likeliest_first = sorted(zip(rules.rows, endings, strict=True), key=lambda pair: -pair[1])
    return Explanation(
        advice.move,
        advice.expected,
        rows=rows | {row: float(points) for row, points in card.points.items()},
        bonus=card.bonus + scale * bonus,
        extra=card.extra_yatzys * rules.extra_yatzy + scale * extra,
        bonus_chance=1.0 if card.bonus else min(bonus_chance, 1.0),
        endings={row: min(chance, 1.0) for row, chance in likeliest_first if chance},
        exact=exact,
    )


def _mean(pmf: Sequence[float]) -> float:
    return math.fsum(points * chance for points, chance in enumerate(pmf))
