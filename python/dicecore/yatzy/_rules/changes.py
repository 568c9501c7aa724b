"""Checking the arguments of `Rules` one by one. `resolve` checks how they fit together."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from ..._checks import check_bool, check_int
from ..._errors import AmbiguousInputError, InvalidRulesError
from ..._reading.documents import Table, known_name, naming
from ..._text import plain, short_repr
from .house_rows import MAX_POINTS, MAX_ROWS, RowLike, check_drop, check_rows, rows_for
from .presets import BY_NAME, Joker, Order
from .rows import MAX_DICE, MIN_DICE, Definition

MAX_THRESHOLD = 255
MAX_ROLLS = 10
MAX_NAME = 40

RANGES = {
    "bonus": (0, MAX_POINTS),
    "bonus_threshold": (1, MAX_THRESHOLD),
    "extra_yatzy": (0, MAX_POINTS),
    "rolls": (1, MAX_ROLLS),
    "dice": (MIN_DICE, MAX_DICE),
}


class Changes(NamedTuple):
    """A preset's name and the changes to it, which are the keys of a rules file."""

    preset: str
    name: str | None = None
    bonus: int | None = None
    bonus_threshold: int | None = None
    joker: str | None = None
    extra_yatzy: int | None = None
    rolls: int | None = None
    five_alike_is_house: bool | None = None
    dice: int | None = None
    order: str | None = None
    saved_rolls: bool | None = None
    bonus_steps: dict[int, int] | None = None
    # The whole table, including the entries inherited from the preset.
    first_roll: dict[str, int] | None = None
    drop: tuple[str, ...] | None = None
    rows: dict[str, Definition] | None = None

    def given(self) -> Table:
        """The keys that have a value, starting with `preset`."""
        return {key: value for key, value in self._asdict().items() if value is not None}


KEYS = Changes._fields


def amend(
    before: Changes,
    drop: Iterable[str],
    rows: Mapping[str, RowLike] | None,
    first_roll: Mapping[str, int] | None,
    **settings: object,
) -> Changes:
    """Checks further changes and applies them on top of `before`."""
    given = {key: _check(key, value) for key, value in settings.items() if value is not None}
    changes = _clear_other_bonus_form(before, given)._replace(**given)
    preset = BY_NAME[changes.preset]
    dice = changes.dice or preset.settings.dice
    known = {**rows_for(dice, preset.rows), **(before.rows or {})}

    dropped = check_drop(drop, known)
    changed = check_rows({} if rows is None else rows, known, dice)
    if both := [name for name in dropped if name in changed]:
        message = f"{both[0]} is in both drop and rows"
        raise InvalidRulesError(message, code="conflicting_rules", parameter="drop")
    # A later change to a row replaces an earlier one.
    kept = {name: row for name, row in (before.rows or {}).items() if name not in dropped}
    gone = {*dropped, *(name for name in before.drop or () if name not in changed)}
    # The first-roll payments are merged with the earlier ones, and go when their row is dropped.
    extras = before.first_roll
    if extras is None and first_roll is not None:
        extras = dict(preset.settings.first_roll)
    if extras is not None:
        extras = {row: extra for row, extra in extras.items() if row not in gone}
        given = _check_first_roll({} if first_roll is None else first_roll, {**known, **changed})
        extras |= {row: extra for row, extra in given.items() if extra or row not in gone}
    # Only the preset's rows are listed as dropped. An added row is simply left out of `rows`.
    drop = tuple(name for name in preset.rows if name in gone)
    return changes._replace(drop=drop or None, rows=kept | changed or None, first_roll=extras)


def refuse_ambiguous_blanks(table: Table, preset: str) -> None:
    """Refuses a key with no value where "none" and "as in the preset" would be different rules."""
    settings = BY_NAME[preset].settings
    blank = {key for key, value in table.items() if value is None or value == ""}
    inherits_bonus = settings.bonus and not (table.keys() - blank) & {"bonus", "bonus_steps"}
    for key, is_in_preset, none in [
        ("joker", settings.joker != Joker.NONE, '"none"'),
        ("extra_yatzy", settings.extra_yatzy, "0"),
        ("bonus", inherits_bonus, "0"),
        ("bonus_steps", inherits_bonus, "{}"),
        ("five_alike_is_house", settings.five_alike_is_house, "false"),
        ("saved_rolls", settings.saved_rolls, "false"),
        ("order", settings.order != Order.FREE, '"free"'),
        ("first_roll", settings.first_roll, "0 for each of its rows"),
    ]:
        if key in blank and is_in_preset:
            raise AmbiguousInputError(
                f"{key} with no value is ambiguous: write {none} to turn it off, or leave the key"
                f" out to play it as in {preset}",
                parameter=key,
            )


def _clear_other_bonus_form(before: Changes, given: Table) -> Changes:
    """A bonus is given as one amount or as steps. The later form replaces the earlier one."""
    single_keys = given.keys() & {"bonus", "bonus_threshold"}
    if "bonus_steps" in given:
        if single_keys:
            raise InvalidRulesError(
                f"give bonus_steps or {min(single_keys)}, not both",
                code="conflicting_rules",
                parameter="bonus_steps",
            )
        return before._replace(bonus=None, bonus_threshold=None)
    if single_keys and before.bonus_steps is not None:
        threshold, bonus = min(before.bonus_steps.items(), default=(None, 0))
        return before._replace(bonus=bonus, bonus_threshold=threshold, bonus_steps=None)
    return before


def _check(key: str, value: Any) -> Any:
    if key in RANGES:
        return check_int(key, value, *RANGES[key], InvalidRulesError)
    if key == "name":
        return _check_name(value)
    if key == "bonus_steps":
        with naming(key, parameter=key):
            return _check_steps(value)
    if key in ("joker", "order"):
        return str(known_name(key, value, Joker if key == "joker" else Order, InvalidRulesError))
    return check_bool(key, value, InvalidRulesError)


def _check_name(name: object) -> str:
    if not (isinstance(name, str) and 0 < len(name) <= MAX_NAME and len(plain(name)) == len(name)):
        raise InvalidRulesError(
            f"name must be 1 to {MAX_NAME} plain characters in quotes, not {short_repr(name)}",
            code="bad_name",
            parameter="name",
        )
    return name


def _check_entries(table: object, most: int, of: str) -> Mapping[Any, Any]:
    if not isinstance(table, Mapping) or len(table) > most:
        message = f"expected a table of at most {most} {of}, not {short_repr(table)}"
        raise InvalidRulesError(message, code="wrong_type")
    return table


def _check_steps(table: object) -> dict[int, int]:
    steps = []
    for key, bonus in _check_entries(table, MAX_THRESHOLD, "totals and their bonuses").items():
        # The keys of JSON and TOML are always text.
        total = int(key) if isinstance(key, str) and re.fullmatch(r"\s*\d{1,9}\s*", key) else key
        total = check_int("a total", total, 1, MAX_THRESHOLD, InvalidRulesError)
        name = f"the bonus at {total}"
        steps.append((total, check_int(name, bonus, 1, MAX_POINTS, InvalidRulesError)))
    steps.sort()
    for (lower, less), (higher, more) in pairwise(steps):
        if lower == higher or less >= more:
            raise InvalidRulesError(
                f"each step is the whole bonus and must rise, but {less} at {lower}"
                f" is followed by {more} at {higher}",
                code="conflicting_rules",
            )
    return dict(steps)


def _check_first_roll(table: object, rows: Collection[str]) -> dict[str, int]:
    extras = {}
    with naming("first_roll", parameter="first_roll"):
        for name, extra in _check_entries(table, MAX_ROWS, "rows and their extra points").items():
            row = known_name("row", name, rows, InvalidRulesError)
            if row in extras:
                raise InvalidRulesError(f"{row} is given twice", code="repeated_key")
            extras[row] = check_int(row, extra, 0, MAX_POINTS, InvalidRulesError)
    return extras
