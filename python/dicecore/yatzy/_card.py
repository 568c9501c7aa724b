"""A player's card, and what dice score on it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, Self

from .._checks import FACES, Dice, DiceLike, check_dice, check_int, check_type
from .._errors import DiceError, IllegalMoveError, InvalidCardError
from .._frozen import Frozen
from .._text import counted, listed, short_repr, unknown
from ._rules import Rules, RulesLike, as_rules
from ._rules.house_rows import EXTRA_YATZYS, MAX_POINTS, MAX_ROWS
from ._rules.rows import ALIKE, UPPER_ROWS

_PAR_DICE = 3


class State(NamedTuple):
    """A card as the native module sees it."""

    filled: int
    upper: int
    armed: bool
    total: int


def score(row: str, dice: DiceLike, rules: RulesLike = "standard") -> int:
    """What the dice score in a row. With no card, there is no joker.

    >>> score("small_straight", (1, 2, 3, 3, 4))
    30
    """
    rules = as_rules(rules)
    return rules._points(_check_row(row, rules, DiceError), tuple(sorted(check_dice(dice))))


class Card(Frozen):
    """The rows that a player has filled. Points that a row cannot hold are refused.

    >>> card = Card({"yatzy": 50}).write("fours", (4, 4, 4, 4, 4))
    >>> card
    Card({'fours': 20, 'yatzy': 50}, extra_yatzys=1)
    >>> card.total
    170
    """

    __slots__ = ("_points", "_state", "extra_yatzys", "open_rows", "rules")

    rules: Rules
    extra_yatzys: int
    """How many further five alike have been paid."""
    open_rows: tuple[str, ...]
    _points: dict[str, int]
    _state: State

    def __init__(
        self,
        points: Mapping[str, int] | None = None,
        rules: RulesLike = "standard",
        extra_yatzys: int = 0,
    ) -> None:
        if not isinstance(points, Mapping | None):
            raise TypeError(f"a card is a mapping of rows to points, not {short_repr(points)}")
        rules = as_rules(rules)
        checked = {
            _check_row(row, rules, InvalidCardError): check_int(
                row, value, 0, MAX_POINTS, InvalidCardError
            )
            for row, value in (points or {}).items()
        }
        self._fill(
            checked, rules, check_int(EXTRA_YATZYS, extra_yatzys, 0, MAX_ROWS, InvalidCardError)
        )
        self._check_possible()

    def _fill(self, points: dict[str, int], rules: Rules, extra_yatzys: int) -> None:
        upper = sum(points.get(row, 0) for row in rules.upper_rows)
        bonus = rules.bonus if upper >= rules.bonus_threshold else 0
        state = State(
            filled=sum(1 << bit for bit, row in enumerate(rules.rows) if row in points),
            upper=upper,
            armed=bool(rules.extra_yatzy and points.get(rules._alike_row or "")),
            total=sum(points.values()) + bonus + extra_yatzys * rules.extra_yatzy,
        )
        self._set(
            rules=rules,
            extra_yatzys=extra_yatzys,
            open_rows=tuple(row for row in rules.rows if row not in points),
            _points={row: points[row] for row in rules.rows if row in points},
            _state=state,
        )

    def _check_possible(self) -> None:
        rules, further = self.rules, 0
        for row, points in self._points.items():
            ordinary, from_alike = _possible_points(rules, row)
            if rules._alike_row in self._points and row != rules._alike_row:
                ordinary |= from_alike
                further += points in from_alike
            if points not in ordinary:
                raise InvalidCardError(f"{row} cannot hold {points}, only {_runs(ordinary)}")
        if self.extra_yatzys and not rules.extra_yatzy:
            raise InvalidCardError(f"{EXTRA_YATZYS}: these rules pay for no further five alike")
        if self.extra_yatzys and not self._state.armed:
            raise InvalidCardError(f"{EXTRA_YATZYS} need points in {rules._alike_row}")
        if self.extra_yatzys > further:
            raise InvalidCardError(
                f"{EXTRA_YATZYS} is {self.extra_yatzys}, but five alike could have gone in only"
                f" {counted(further, 'other filled row')}"
            )

    @property
    def points(self) -> dict[str, int]:
        """The filled rows and their points, in the card's order, as a new dict."""
        return dict(self._points)

    @property
    def total(self) -> int:
        """All the points so far, bonuses included."""
        return self._state.total

    @property
    def upper(self) -> int:
        """The points in the upper rows."""
        return self._state.upper

    @property
    def bonus(self) -> int:
        """The upper bonus, which counts as soon as it is reached."""
        return self.rules.bonus if self.upper >= self.rules.bonus_threshold else 0

    @property
    def par(self) -> int:
        """How far the filled upper rows are ahead of three of each."""
        rows = zip(FACES, UPPER_ROWS, strict=True)
        return self.upper - _PAR_DICE * sum(face for face, row in rows if row in self._points)

    def options(self, dice: DiceLike) -> dict[str, int]:
        """The rows that the dice may go in, with the points written there."""
        return self._options(tuple(sorted(check_dice(dice))))

    def _options(self, dice: Dice) -> dict[str, int]:
        if self._is_further_alike(dice):
            for tier in self.rules._tiers(dice[0]):
                if any(row in self.open_rows for row in tier.when_open):
                    return {row: tier.points[row] for row in self.open_rows if row in tier.points}
        return {row: self.rules._points(row, dice) for row in self.open_rows}

    def _is_further_alike(self, dice: Dice) -> bool:
        return dice in ALIKE and self.rules._alike_row in self._points

    def write(self, row: str, dice: DiceLike) -> Self:
        """The card with the dice written in a row, bonuses included."""
        faces = tuple(sorted(check_dice(dice)))
        row = _check_row(row, self.rules, IllegalMoveError)
        if row in self._points:
            raise IllegalMoveError(f"{row} is already filled")
        options = self._options(faces)
        if row not in options:
            raise IllegalMoveError(f"the joker is forced: it must go in {listed(options, 'or')}")
        paid = self._state.armed and self._is_further_alike(faces)
        card = object.__new__(type(self))
        card._fill(self._points | {row: options[row]}, self.rules, self.extra_yatzys + paid)
        return card

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((*self._points.items(), self.rules, self.extra_yatzys))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._points, self.rules, self.extra_yatzys)

    def __repr__(self) -> str:
        parts = [repr(self._points)]
        if self.rules != as_rules("standard"):
            table = self.rules.to_dict()
            parts.append(f"rules={table['preset'] if len(table) == 1 else self.rules!r}")
        if self.extra_yatzys:
            parts.append(f"{EXTRA_YATZYS}={self.extra_yatzys}")
        return f"Card({', '.join(parts)})"


def check_card(card: Card, rules: Rules) -> State:
    """The state of a card that must be under `rules`."""
    if check_type(card, Card).rules is not rules and card.rules != rules:
        theirs, ours = (repr(r)[:80] for r in (card.rules, rules))
        raise InvalidCardError(f"the card is under other rules, {theirs}, than {ours}")
    return card._state


def _check_row(row: str, rules: Rules, error: type[DiceError]) -> str:
    if not isinstance(row, str) or row not in rules._scoring:
        raise error(unknown("row", row, rules.rows))
    return row


@lru_cache(maxsize=256)
def _possible_points(rules: Rules, row: str) -> tuple[frozenset[int], frozenset[int]]:
    """What a row can hold from any dice, and from a further five alike."""
    tiers = (tier for face in FACES for tier in rules._tiers(face))
    from_alike = frozenset(tier.points[row] for tier in tiers if row in tier.points)
    return frozenset(rules._scoring[row].by_roll), from_alike


def _runs(numbers: frozenset[int]) -> str:
    """`0 or 5 to 30`."""
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    runs = zip(starts, ends, strict=True)
    return listed((start if start == end else f"{start} to {end}" for start, end in runs), "or")
