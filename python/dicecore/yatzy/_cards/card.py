"""`Card`: one player's scorecard. `writing` has the rules for filling it in."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Self, TypedDict

from ..._checks import FACES, DiceLike, check_bool, check_dice, check_int, check_table, check_type
from ..._errors import IllegalMoveError, InvalidCardError
from ..._public import public
from ..._reading.documents import known_keys, naming
from ..._text import short_repr
from .._rules import Rules, RulesLike, as_rules
from .._rules.house_rows import EXTRA_YATZYS, MAX_POINTS, MAX_ROWS, SAVED_ROLLS
from .._rules.patterns import UPPER_ROWS
from .._rules.score import check_row
from .possible import check_order, check_points, check_saved_rolls
from .sheet import OPEN, Column, sheet_html
from .writing import BaseCard, State as State, is_armed


class CardDict(TypedDict):
    """A `Card` as plain JSON data. `upper`, `bonus` and `total` follow from the rest."""

    rules: dict[str, Any]
    points: dict[str, int]
    extra_yatzys: int
    saved_rolls: int
    upper: int
    bonus: int
    total: int


@public
class Card(BaseCard):
    """The rows that a player has filled.

    >>> card = Card({"yatzy": 50}).write("fours", (4, 4, 4, 4, 4))
    >>> card
    Card({'fours': 20, 'yatzy': 50}, extra_yatzys=1)
    >>> card.total
    170

    Args:
        points: The filled rows, each with its points.
        extra_yatzys: How many further five alike have earned the `extra_yatzy` payment.
        saved_rolls: The unused rolls of earlier turns, under rules that save them. A card's count
            changes only when a row is written.

    Attributes:
        rules: The rules in force. `extra_yatzys` and `saved_rolls` are attributes too.
        open_rows: The rows that are still empty, in the card's order.

    Raises:
        InvalidCardError: A row cannot hold its points, or play could not lead to the card.
    """

    __slots__ = ()

    def __init__(
        self,
        points: Mapping[str, int] | None = None,
        rules: RulesLike = "standard",
        extra_yatzys: int = 0,
        *,
        saved_rolls: int = 0,
    ) -> None:
        if points is not None and not isinstance(points, Mapping):
            raise TypeError(f"a card is a mapping of rows to points, not {short_repr(points)}")
        rules = as_rules(rules)
        checked = {
            check_row(row, rules, InvalidCardError): check_int(
                row, value, 0, MAX_POINTS, InvalidCardError, parameter="points"
            )
            for row, value in (points or {}).items()
        }
        extra_yatzys = check_int(EXTRA_YATZYS, extra_yatzys, 0, MAX_ROWS, InvalidCardError)
        saved_rolls = check_saved_rolls(rules, saved_rolls, len(checked))
        check_order(rules, checked)
        check_points(rules, checked, extra_yatzys)
        upper = sum(checked.get(row, 0) for row in rules.upper_rows)
        state = State(
            filled=sum(map(rules._row_bits.__getitem__, checked)),
            upper=upper,
            armed=is_armed(checked, rules),
            total=sum(checked.values()) + rules._bonus_at(upper) + extra_yatzys * rules.extra_yatzy,
            saved_rolls=saved_rolls,
        )
        open_rows = tuple(row for row in rules.rows if row not in checked)
        self._fill(rules, checked, open_rows, extra_yatzys, state)

    @property
    def points(self) -> dict[str, int]:
        """The filled rows and their points, in the card's order, as a new dict."""
        points = self._points
        return {row: points[row] for row in self.rules.rows if row in points}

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
        return self.rules._bonus_at(self._state.upper)

    @property
    def bonus_needs(self) -> int | None:
        """The upper points still needed for the bonus, or for its next step.

        It is 0 once the whole bonus is earned, and None if no more can be reached.
        """
        rules = self.rules
        lacking = [total - self.upper for total, _ in rules._bonus_steps if total > self.upper]
        if not lacking:
            return 0 if rules.bonus else None
        open_upper = (row for row in rules.upper_rows if row not in self._points)
        reach = sum(max(rules._by_roll(row, first_roll=True)) for row in open_upper)
        return lacking[0] if lacking[0] <= reach else None

    @property
    def par(self) -> int:
        """How far the filled upper rows are ahead of an even pace towards the bonus.

        For a bonus at 63, that pace is three dice of each face.
        """
        rows = zip(FACES, UPPER_ROWS, strict=True)
        faces = sum(face for face, row in rows if row in self._points)
        return self.upper - round(self.rules._par_dice * faces)

    def options(self, dice: DiceLike, *, rolls_left: int | None = None) -> dict[str, int]:
        """The rows that the dice may go in, each with the points that it would get.

        `rolls_left` counts saved rolls too. It is required if the rules pay more for a first roll.
        """
        faces = tuple(sorted(check_dice(dice, self.rules.dice)))
        required = bool(self.rules._first_roll)
        return self._options(faces, self._check_rolls_left(rolls_left, required))

    def write(self, row: str, dice: DiceLike, *, rolls_left: int | None = None) -> Self:
        """A new card with the dice written in a row.

        `rolls_left` is required if the rules save rolls or pay more for a first roll.

        Raises:
            IllegalMoveError: The row is not one of `options`.
        """
        rules = self.rules
        faces = tuple(sorted(check_dice(dice, rules.dice)))
        required = rules.saved_rolls or bool(rules._first_roll)
        return self._write(row, faces, self._check_rolls_left(rolls_left, required))

    def write_points(
        self, row: str, points: int, *, alike: bool = False, rolls_left: int | None = None
    ) -> Self:
        """A new card with points written in a row, for when nobody noted the dice.

        >>> Card({"yatzy": 50}).write_points("fours", 20).extra_yatzys
        1

        Args:
            points: What is written in the row, without any bonus or extra payment.
            alike: Says that the dice were all alike, which may earn the extra payment. It is
                assumed if no other dice give these points.
            rolls_left: The rolls not used. It is required under rules that save them.

        Raises:
            IllegalMoveError: The row may not be written, or no dice give it these points.
        """
        self._check_writable(row)
        points = check_int("points", points, 0, MAX_POINTS, IllegalMoveError)
        return self._write_points(row, points, check_bool("alike", alike), rolls_left)

    def to_dict(self) -> CardDict:
        """The card and its rules as plain JSON data."""
        return {
            "rules": self.rules.to_dict(),
            "points": self.points,
            "extra_yatzys": self.extra_yatzys,
            "saved_rolls": self.saved_rolls,
            "upper": self.upper,
            "bonus": self.bonus,
            "total": self.total,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, rules: RulesLike | None = None) -> Self:
        """The inverse of `to_dict`. It checks everything, so `data` may come from a client.

        Only `points` is required. If `data` names its rules, any `rules` given must be the same.
        """
        check_table("a card", data, InvalidCardError)
        table = known_keys(data, CardDict.__annotations__, InvalidCardError)
        points = check_table("points", table.get("points"), InvalidCardError)
        named = table.get("rules", "standard" if rules is None else rules)
        with naming("rules"):
            own = as_rules(named) if isinstance(named, str | Rules) else Rules.from_dict(named)
        card = cls(points, own, table.get(EXTRA_YATZYS, 0), saved_rolls=table.get(SAVED_ROLLS, 0))
        if rules is not None:
            check_card(card, as_rules(rules))
        for key, right in (("upper", card.upper), ("bonus", card.bonus), ("total", card.total)):
            given = table.get(key, right)
            if not isinstance(given, int) or given != right:
                message = f"{key} is {short_repr(given)}, but the points make it {right}"
                raise InvalidCardError(message, code="wrong_sum", parameter=key)
        return card

    def _repr_html_(self) -> str:
        return sheet_html(self.rules, [self._column()], ["Points"], self.rules.name)

    def _column(self) -> Column:
        """What a score sheet shows for this card."""
        return self._points | {
            "Upper sum": self.upper,
            "Par": f"{self.par:+}" if self.par else 0,
            "Bonus at": self.bonus or OPEN,
            "Saved rolls": self.saved_rolls,
            "Extra Yatzys": self.extra_yatzys * self.rules.extra_yatzy,
            "Total": self.total,
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        return type(self) is type(other) and (
            (self._points, self.extra_yatzys, self.saved_rolls, self.rules)
            == (other._points, other.extra_yatzys, other.saved_rolls, other.rules)
        )

    def __hash__(self) -> int:
        return hash((frozenset(self._points.items()), self._state, self.rules))

    def __reduce__(self) -> tuple[object, ...]:
        build = (
            partial(type(self), saved_rolls=self.saved_rolls) if self.saved_rolls else type(self)
        )
        return build, (self.points, self.rules, self.extra_yatzys)

    def __repr__(self) -> str:
        parts = [repr(self.points)]
        if self.rules != as_rules("standard"):
            table = self.rules.to_dict()
            parts.append(f"rules={table['preset'] if len(table) == 1 else self.rules!r}")
        if self.extra_yatzys:
            parts.append(f"{EXTRA_YATZYS}={self.extra_yatzys}")
        if self.saved_rolls:
            parts.append(f"{SAVED_ROLLS}={self.saved_rolls}")
        return f"Card({', '.join(parts)})"


def check_card(card: Card, rules: Rules) -> State:
    """Returns the card's state, after checking that the card is under `rules`."""
    if check_type(card, Card).rules is not rules and card.rules != rules:
        theirs, ours = (repr(r)[:80] for r in (card.rules, rules))
        raise InvalidCardError(
            f"the card is under other rules: {theirs} instead of {ours}",
            code="other_rules",
            parameter="card",
        )
    return card._state


def card_from_native(rules: Rules, state: State, by_row: Sequence[int]) -> Card:
    """A card from a game that the native module played. It is valid, so it needs no checks."""
    points = {row: by_row[n] for n, row in enumerate(rules.rows) if state.filled >> n & 1}
    open_rows = tuple([row for row in rules.rows if row not in points])
    paid_extra = state.total - sum(by_row) - rules._bonus_at(state.upper)
    extra_yatzys = paid_extra and paid_extra // rules.extra_yatzy
    card = object.__new__(Card)
    card._fill(rules, points, open_rows, extra_yatzys, state)
    return card


def start_card(rules: RulesLike | None, card: Card | None) -> Card:
    """The card to start from, given a call's optional `rules` and `card`, which must agree."""
    if card is None:
        return Card(rules="standard" if rules is None else rules)
    if rules is not None:
        check_card(card, as_rules(rules))
    return check_type(card, Card)
