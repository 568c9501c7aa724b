"""Where dice may be written on a card, and what the card is afterwards."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from ..._checks import FACES, Dice, check_int
from ..._errors import DiceError, IllegalMoveError
from ..._public import Frozen
from ..._text import listed
from .._rules import Rules
from .._rules.patterns import is_alike
from .._rules.presets import Order
from .._rules.rows import rolls_of
from .._rules.score import check_row
from .possible import as_ranges


class State(NamedTuple):
    """What the native module needs to know about a card."""

    # One bit for each filled row.
    filled: int
    upper: int
    # Whether `yatzy` holds points. Always false under rules in which that changes nothing.
    armed: bool
    total: int
    saved_rolls: int


class BaseCard(Frozen):
    """The contents of a `Card`, and the rules of writing. Dice here are checked and sorted."""

    __slots__ = ("_points", "_state", "extra_yatzys", "open_rows", "rules", "saved_rolls")

    rules: Rules
    extra_yatzys: int
    saved_rolls: int
    open_rows: tuple[str, ...]
    _points: dict[str, int]
    _state: State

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
        """The rows that the dice may go in, with their points."""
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
        """A new card with the dice written in a row."""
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
        armed = is_armed(points, rules) if row == rules._alike_row else before.armed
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

    def _write_points(self, row: str, points: int, alike: bool, rolls_left: int | None) -> Self:
        """Looks for dice that score these points in the row, and writes them."""
        rules = self.rules
        rolls_to_try = [self._check_rolls_left(rolls_left, rules.saved_rolls)]
        if rolls_left is None and rules._first_roll:
            rolls_to_try.append(rules.rolls - 1)
        # Dice that are all alike come last, so that the extra payment is made only if certain.
        candidates = [(face,) * rules.dice for face in FACES]
        if not alike:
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


def is_armed(points: Mapping[str, int], rules: Rules) -> bool:
    """Whether `yatzy` holds points, under rules in which that matters."""
    matters = rules.extra_yatzy or rules._joker_needs_points
    return bool(matters and points.get(rules._alike_row or ""))
