"""`Card`: one player's scorecard, and writing dice on it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self, TypedDict

from ..._checks import FACES, Dice, DiceLike, check_bool, check_dice, check_int, check_type
from ..._errors import DiceError, IllegalMoveError, InvalidCardError
from ..._public import Frozen, public
from ..._reading.documents import known_keys, naming
from ..._text import listed, short_repr
from .._rules import Rules, RulesLike, as_rules
from .._rules.house_rows import EXTRA_YATZYS, MAX_POINTS, MAX_ROWS, SAVED_ROLLS
from .._rules.patterns import UPPER_ROWS, is_alike
from .._rules.presets import Order
from .._rules.rows import rolls_of
from .._rules.score import check_row
from .possible import as_ranges, check_order, check_points, check_saved_rolls
from .sheet import OPEN, Column, sheet_html


class State(NamedTuple):
    """What the native module needs to know about a card."""

    # One bit for each filled row.
    filled: int
    upper: int
    # Whether `yatzy` holds points. Always false under rules in which that changes nothing.
    armed: bool
    total: int
    saved_rolls: int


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
class Card(Frozen):
    """The rows that a player has filled.

    >>> card = Card({"yatzy": 50}).write("fours", (4, 4, 4, 4, 4))
    >>> card
    Card({'fours': 20, 'yatzy': 50}, extra_yatzys=1)
    >>> card.total
    170

    Args:
        points: The filled rows, each with its points.
        extra_yatzys: How many further five alike have earned the `extra_yatzy` payment.
        saved_rolls: The unused rolls of earlier turns, under rules that save them.

    Raises:
        InvalidCardError: A row cannot hold its points, or play could not lead to the card.
    """

    __slots__ = ("_points", "_state", "extra_yatzys", "open_rows", "rules", "saved_rolls")

    rules: Rules
    extra_yatzys: int
    saved_rolls: int
    """The unused rolls of earlier turns. It changes only when a row is written."""
    open_rows: tuple[str, ...]
    """The rows that are still empty, in the card's order."""
    _points: dict[str, int]
    _state: State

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
            armed=_is_armed(checked, rules),
            total=sum(checked.values()) + rules._bonus_at(upper) + extra_yatzys * rules.extra_yatzy,
            saved_rolls=saved_rolls,
        )
        open_rows = tuple(row for row in rules.rows if row not in checked)
        self._fill(rules, checked, open_rows, extra_yatzys, state)

    def _fill(
        self,
        rules: Rules,
        points: dict[str, int],
        open_rows: tuple[str, ...],
        extra_yatzys: int,
        state: State,
    ) -> None:
        # Every write comes through here, and `_set` would take twice as long.
        assign = object.__setattr__
        assign(self, "rules", rules)
        assign(self, "_points", points)
        assign(self, "open_rows", open_rows)
        assign(self, "extra_yatzys", extra_yatzys)
        assign(self, "saved_rolls", state.saved_rolls)
        assign(self, "_state", state)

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
        rules = self.rules
        self._check_writable(row)
        points = check_int("points", points, 0, MAX_POINTS, IllegalMoveError)
        # Look for dice that score these points. Dice that are all alike come last, so that the
        # extra payment is made only if it is certain.
        rolls_to_try = [self._check_rolls_left(rolls_left, rules.saved_rolls)]
        if rolls_left is None and rules._first_roll:
            rolls_to_try.append(rules.rolls - 1)
        candidates = [(face,) * rules.dice for face in FACES]
        if not check_bool("alike", alike):
            candidates[:0] = (roll for roll in rolls_of(rules.dice) if not is_alike(roll))
        possible = set()
        for dice in candidates:
            for left in rolls_to_try:
                offered = self._options(dice, left).get(row)
                if offered == points:
                    return self._write(row, dice, left)
                if offered is not None:
                    possible.add(offered)
        source = " from dice that are all alike" if alike else ""
        instead = f", only {as_ranges(possible)}" if possible else ""
        raise IllegalMoveError(
            f"{row} cannot hold {points}{source}{instead}",
            code="impossible_points",
            row=row,
            points=points,
        )

    def _check_rolls_left(self, rolls_left: int | None, required: bool) -> int:
        if rolls_left is not None:
            return check_int("rolls_left", rolls_left, 0, self.rules.rolls + self.saved_rolls - 1)
        if required:
            why = "unused rolls are saved" if self.rules.saved_rolls else "a first roll pays more"
            raise DiceError(
                f"rolls_left is required under these rules, in which {why}",
                code="rolls_left_required",
                parameter="rolls_left",
            )
        return 0

    def _check_writable(self, row: str) -> None:
        if check_row(row, self.rules, IllegalMoveError) in self._points:
            raise IllegalMoveError(f"{row} is already filled", code="row_filled", row=row)
        if self.rules.order is Order.FORCED and row != self.open_rows[0]:
            raise IllegalMoveError(
                f"the rows are written in order: {self.open_rows[0]} is next",
                code="row_out_of_order",
                row=row,
                allowed=self.open_rows[:1],
            )

    def _is_further_alike(self, dice: Dice) -> bool:
        """Whether the dice are all alike again, so that the joker and extra payment apply."""
        rules = self.rules
        if dice.count(dice[0]) < len(dice) or rules._alike_row not in self._points:
            return False
        return self._state.armed or not rules._joker_needs_points

    def _options(self, dice: Dice, rolls_left: int) -> dict[str, int]:
        """As `options`, for checked and sorted dice."""
        rules = self.rules
        rows = self.open_rows[:1] if rules.order is Order.FORCED else self.open_rows
        is_first = rolls_left == rules.rolls + self.saved_rolls - 1
        if self._is_further_alike(dice):
            for when_open, points in rules._tiers(dice[0], is_first):
                if any(row in rows for row in when_open):
                    return {row: points[row] for row in rows if row in points}
        if is_first and rules._first_roll:
            return {row: rules._points(row, dice, first_roll=True) for row in rows}
        scoring, roll = rules._scoring, rules._roll_numbers[dice]
        return {row: scoring[row].by_roll[roll] for row in rows}

    def _write(self, row: str, dice: Dice, rolls_left: int) -> Self:
        """As `write`, for checked and sorted dice."""
        self._check_writable(row)
        rules, before, extra_yatzys = self.rules, self._state, self.extra_yatzys
        upper, total = before.upper, before.total
        if self._is_further_alike(dice):
            written = self._joker_points(row, dice, rolls_left)
            if before.armed and rules.extra_yatzy:
                extra_yatzys += 1
                total += rules.extra_yatzy
        else:
            written = rules._points(row, dice, rolls_left == rules.rolls + self.saved_rolls - 1)
        if row in rules.upper_rows:
            upper += written
            total += rules._bonus_at(upper) - rules._bonus_at(before.upper)
        points = {**self._points, row: written}
        armed = _is_armed(points, rules) if row == rules._alike_row else before.armed
        place = self.open_rows.index(row)
        saved_rolls = rolls_left if rules.saved_rolls else 0
        card = object.__new__(type(self))
        card._fill(
            rules,
            points,
            self.open_rows[:place] + self.open_rows[place + 1 :],
            extra_yatzys,
            State(before.filled | rules._row_bits[row], upper, armed, total + written, saved_rolls),
        )
        return card

    def _joker_points(self, row: str, dice: Dice, rolls_left: int) -> int:
        options = self._options(dice, rolls_left)
        if row not in options:
            raise IllegalMoveError(
                f"the joker is forced: it must go in {listed(options, 'or')}",
                code="joker_forced",
                row=row,
                allowed=tuple(options),
            )
        return options[row]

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
        table = known_keys(_check_table("a card", data), CardDict.__annotations__, InvalidCardError)
        points = _check_table("points", table.get("points"))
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
            f"the card is under other rules, {theirs}, than {ours}",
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


def _is_armed(points: Mapping[str, int], rules: Rules) -> bool:
    matters = rules.extra_yatzy or rules._joker_needs_points
    return bool(matters and points.get(rules._alike_row or ""))


def _check_table(name: str, value: object) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InvalidCardError(
            f"{name} must be a table, not {short_repr(value)}", code="wrong_type"
        )
    return value
