"""Checking the rows that house rules drop, change and add."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeAlias
from unicodedata import category

from ..._checks import DICE, Dice, check_bool, check_int, check_table
from ..._errors import AmbiguousInputError, InvalidRulesError
from ..._reading.documents import known_keys, known_name, naming
from ..._text import JOINERS, fold, is_mark, short_repr, unknown
from .patterns import PATTERNS, UPPER_ROWS
from .rows import POINT_WORDS, Definition, Row, ScoreTable, rolls_of

MAX_ROWS = 20
MAX_POINTS = 1000
MAX_ROW_NAME = 20
EXTRA_YATZYS = "extra_yatzys"
SAVED_ROLLS = "saved_rolls"
# `new` tells a rules file that the name is a new row, and not an alias of an existing one.
ROW_KEYS = ("pattern", "points", "joker", "new")

RowLike: TypeAlias = (
    Row
    | int
    | str
    | Callable[[Dice], int]
    | Sequence[int]
    | Mapping[str, int | str | Callable[[Dice], int] | Sequence[int]]
)
"""A row of house rules: its points, a `Row`, a function of the dice, a list of scores or a dict."""


def rows_for(dice: int, preset: Mapping[str, Row]) -> dict[str, Row]:
    """A preset's rows for any number of dice: the row for five alike then needs all alike."""
    return {
        name: Row("all_alike", row.points) if dice != DICE and row.pattern == "five_alike" else row
        for name, row in preset.items()
    }


def check_drop(drop: Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """The rows to drop, in the card's order."""
    if isinstance(drop, str | Mapping) or not isinstance(drop, Iterable):
        raise _invalid("drop", "wrong_type", f"drop must be a list of rows, not {short_repr(drop)}")
    with naming("drop", parameter="drop"):
        names = list(islice(drop, MAX_ROWS + 1))
        if len(names) > MAX_ROWS:
            raise _invalid("drop", "too_many_rows", f"a card has at most {MAX_ROWS} rows to drop")
        dropped = {known_name("row", name, known, InvalidRulesError) for name in names}
    return tuple(name for name in known if name in dropped)


def check_rows(
    rows: Mapping[str, RowLike], known: Mapping[str, Definition], dice: int
) -> dict[str, Definition]:
    """The rows to change or add, each as a `Row` or a `ScoreTable`."""
    if len(check_table("rows", rows, InvalidRulesError, parameter="rows")) > MAX_ROWS:
        message = f"rows: {len(rows):,} are given, but a card has at most {MAX_ROWS} rows"
        raise _invalid("rows", "too_many_rows", message)
    checked = {}
    taken = {fold(name): name for name in (*known, EXTRA_YATZYS)}
    for name, row in rows.items():
        if not (isinstance(name, str) and _is_row_name(name)):
            message = (
                f"rows: {short_repr(name)} is not a row name: use up to {MAX_ROW_NAME} lower-case"
                " letters, digits and underscores"
            )
            raise _invalid("rows", "bad_row_name", message)
        if name == EXTRA_YATZYS or taken.setdefault(fold(name), name) != name:
            message = f"rows: {name} is too much like {taken[fold(name)]}"
            raise _invalid("rows", "bad_row_name", message)
        with naming(f"rows.{name}", parameter="rows", row=name):
            checked[name] = _check_row(name, row, known, dice)
    return checked


def arrange(
    preset: Mapping[str, Row], drop: tuple[str, ...], rows: Mapping[str, Definition]
) -> dict[str, Definition]:
    """The card's rows in order: the preset's that remain, then the new ones."""
    card = {name: row for name, row in {**preset, **rows}.items() if name not in drop}
    if not card:
        raise _invalid("drop", "no_rows", f"drop: a card has 1 to {MAX_ROWS} rows, not 0")
    if len(card) > MAX_ROWS:
        kept = len(preset) - len(drop)
        message = (
            f"rows: a card has at most {MAX_ROWS} rows, not {len(card)}"
            f" ({kept} of the preset's and {len(card) - kept} added)"
        )
        raise _invalid("rows", "too_many_rows", message)
    return card


def row_data(row: Definition) -> Any:
    """A row as the plain data that `check_rows` reads."""
    if isinstance(row, Row):
        return row._asdict()
    scores = list(row.by_roll)
    return scores if row.joker is None else {"points": scores, "joker": row.joker}


def _invalid(parameter: str, code: str, message: str) -> InvalidRulesError:
    return InvalidRulesError(message, code=code, parameter=parameter)


def _is_row_name(name: str) -> bool:
    if not 0 < len(name) <= MAX_ROW_NAME or name != name.lower() or not name[0].isalnum():
        return False
    return all(c.isalnum() or is_mark(c) or c in f"_{JOINERS}" for c in name)


def _is_scores(value: object) -> bool:
    return callable(value) or (isinstance(value, Collection) and not isinstance(value, str))


def _check_row(name: str, row: RowLike, known: Mapping[str, Definition], dice: int) -> Definition:
    fields: Mapping[str, Any]
    if isinstance(row, Row):
        fields = row._asdict()
    elif isinstance(row, Mapping):
        fields = known_keys(row, ROW_KEYS, InvalidRulesError)
        check_bool("new", fields.get("new", True), InvalidRulesError)
    else:
        fields = {"points": row}

    if "pattern" not in fields and _is_scores(fields.get("points")):
        joker = _check_points("joker", fields["joker"]) if "joker" in fields else None
        return ScoreTable(_check_scores(fields["points"], dice), joker)
    if "joker" in fields:
        message = "joker is only for a row whose points are a function or a list of scores"
        raise _invalid("rows", "conflicting_rules", message)

    if "pattern" in fields:
        pattern = known_name("pattern", fields["pattern"], PATTERNS, InvalidRulesError)
    elif isinstance(before := known.get(name), Row):
        pattern = before.pattern
    elif name in PATTERNS:
        pattern = name
    else:
        names = dict.fromkeys([*known, *(name for name in PATTERNS if name not in UPPER_ROWS)])
        cause = "it was given roll by roll" if before else unknown("row", name, names)
        raise _invalid("rows", "missing_pattern", f"{cause} (a new row needs a pattern)")
    if "points" not in fields:
        raise _invalid("rows", "missing_points", "points is missing: give a number, sum or matched")
    return Row(pattern, _check_points("points", fields["points"]))


def _check_points(key: str, points: object) -> int | str:
    if not isinstance(points, str):
        return check_int(key, points, 1, MAX_POINTS, InvalidRulesError)
    plus = re.fullmatch(r"(\D+)(?:\+|plus)\s*(\d{1,9})\s*", points[:80], re.IGNORECASE)
    word = plus[1] if plus else points
    counted = known_name(key, word, (*POINT_WORDS, "sum+N"), InvalidRulesError)
    if counted not in POINT_WORDS:
        raise _invalid("rows", "unknown_points", "write a number for N, as in sum+30")
    # `known_name` ignores punctuation, which here would drop a sign.
    if any(c in "*/%^" or category(c) in ("Pd", "Sm") for c in word.strip().removeprefix("+")):
        raise AmbiguousInputError(
            f"{key} {short_repr(points)} is ambiguous: write {counted}, or {counted}+N to add a"
            " number. A row cannot take points away",
            parameter="rows",
        )
    return f"{counted}+{int(plus[2])}" if plus and int(plus[2]) else counted


def _check_scores(scores: Callable[[Dice], int] | Collection[object], dice: int) -> tuple[int, ...]:
    rolls = rolls_of(dice)
    if callable(scores):
        scores = [scores(roll) for roll in rolls]
    if len(scores) != len(rolls):
        message = f"a table has {len(rolls)} scores for {dice} dice, not {len(scores)}"
        raise _invalid("rows", "wrong_table_size", message)
    return tuple(
        check_int(f"the score of {roll}", points, 0, MAX_POINTS, InvalidRulesError)
        for roll, points in zip(rolls, scores, strict=True)
    )
