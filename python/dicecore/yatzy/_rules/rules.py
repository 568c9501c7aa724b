"""A rule set: a preset and the changes that a house makes to it."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, Self, TypeAlias

from ..._checks import Dice, check_bool, check_int
from ..._documents import Table, known_keys, known_name, naming
from ..._errors import InvalidRulesError
from ..._frozen import Frozen
from ..._text import plain, short_repr
from .house_rows import MAX_POINTS, CheckedRow, RowLike, arrange, check_drop, check_rows
from .presets import BY_NAME, Joker
from .rows import ALIKE, ALIKE_ROWS, HOUSE, ROLL_NUMBERS, UPPER_ROWS, Row, Scoring, scoring_of

PRESETS: tuple[str, ...] = tuple(BY_NAME)
MAX_THRESHOLD = 255
MAX_ROLLS = 10
MAX_NAME = 40

KEYS = (
    "preset",
    "name",
    "bonus",
    "bonus_threshold",
    "joker",
    "extra_yatzy",
    "rolls",
    "five_alike_is_house",
    "drop",
    "rows",
)


class Tier(NamedTuple):
    """Where a further five alike may go. The first tier with a row of `when_open` open applies."""

    when_open: tuple[str, ...]
    points: dict[str, int]


class Rules(Frozen):
    """A preset, changed by whichever keywords are given.

    >>> club = Rules("standard", bonus=40, rows={"two_pairs": "matched"})
    >>> club.rows[-1], club.bonus
    ('two_pairs', 40)

    `rows` re-prices or adds rows. Each is a price (a number, "sum" or "matched"), a `Row`, or a
    function of the five sorted dice. Rules that play alike are equal.
    """

    name: str
    """The preset's name, or what the house calls its rules."""
    rows: tuple[str, ...]
    """The rows of the card, in order."""
    upper_rows: tuple[str, ...]
    """The rows that count towards the bonus."""
    bonus: int
    bonus_threshold: int
    joker: Joker
    extra_yatzy: int
    """What each further five alike pays while their own row holds points."""
    rolls: int
    five_alike_is_house: bool

    _changes: Table
    _definitions: dict[str, CheckedRow]
    _scoring: dict[str, Scoring]
    # The row whose filling brings the joker and the extra payment into play, if they exist.
    _alike_row: str | None
    _identity: tuple[object, ...]
    _hash: int

    def __init__(
        self,
        preset: str = "standard",
        *,
        name: str | None = None,
        bonus: int | None = None,
        bonus_threshold: int | None = None,
        joker: str | None = None,
        extra_yatzy: int | None = None,
        rolls: int | None = None,
        five_alike_is_house: bool | None = None,
        drop: Iterable[str] = (),
        rows: Mapping[str, RowLike] | None = None,
    ) -> None:
        preset = known_name("preset", preset, PRESETS, InvalidRulesError)
        base = BY_NAME[preset]
        given = _check_settings(
            name=name,
            bonus=bonus,
            bonus_threshold=bonus_threshold,
            joker=joker,
            extra_yatzy=extra_yatzy,
            rolls=rolls,
            five_alike_is_house=five_alike_is_house,
        )
        drop = check_drop(drop, base.rows)
        changed = check_rows({} if rows is None else rows, base.rows)
        card = arrange(base.rows, drop, changed)
        changes = given | {
            key: value for key, value in [("drop", drop), ("rows", changed)] if value
        }

        upper_rows = tuple(row for row in card if row in UPPER_ROWS)
        alike_row = next((row for row in card if row in ALIKE_ROWS), None)
        has_house = any(isinstance(row, Row) and row.pattern == HOUSE for row in card.values())
        settings = {"name": "house rules" if changes else preset, **base._asdict(), **given}
        for key, off, possible, needs in [
            ("bonus", 0, upper_rows, "an upper row"),
            ("joker", Joker.NONE, alike_row, "the row for five alike"),
            ("extra_yatzy", 0, alike_row, "the row for five alike"),
            ("five_alike_is_house", False, has_house, "a row for a full house"),
        ]:
            # What the preset brought goes with its rows; what the house asked for cannot.
            if not possible:
                if given.get(key, off) != off:
                    raise InvalidRulesError(f"{key} needs {needs}, which the card lacks")
                settings[key] = off

        if "bonus_threshold" in given and "bonus" not in given and not settings["bonus"]:
            raise InvalidRulesError("bonus_threshold needs a bonus, which these rules lack")

        self._set(**settings | {"rows": tuple(card), "joker": Joker(settings["joker"])})
        scoring = {name: scoring_of(row, self.five_alike_is_house) for name, row in card.items()}
        bonus_terms = (self.bonus, self.bonus and self.bonus_threshold)
        identity = (*scoring.items(), bonus_terms, self.joker, self.extra_yatzy, self.rolls)
        self._set(
            upper_rows=upper_rows,
            _changes={"preset": preset, **changes},
            _definitions=card,
            _scoring=scoring,
            _alike_row=alike_row if self.joker != Joker.NONE or self.extra_yatzy else None,
            _identity=identity,
            _hash=hash(identity),
        )
        most = sum(max(scoring[row].by_roll) for row in upper_rows)
        if self.bonus and most < self.bonus_threshold:
            raise InvalidRulesError(
                f"bonus_threshold is {self.bonus_threshold}, but the upper rows reach only {most}"
            )

    def to_dict(self) -> dict[str, Any]:
        """The rules as plain data, with the keys of a rules file."""
        table = dict(self._changes)
        if "drop" in table:
            table["drop"] = list(table["drop"])
        if "rows" in table:
            rows = table["rows"].items()
            table["rows"] = {n: r._asdict() if isinstance(r, Row) else list(r) for n, r in rows}
        return table

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`."""
        if not isinstance(table, Mapping):
            raise InvalidRulesError(f"rules must be a table, not {short_repr(table)}")
        return cls(**known_keys(table, KEYS, InvalidRulesError))

    def _points(self, row: str, dice: Dice) -> int:
        """What sorted dice score in a row, jokers aside."""
        return self._scoring[row].by_roll[ROLL_NUMBERS[dice]]

    def _tiers(self, face: int) -> list[Tier]:
        """The joker's rule for a further five alike of one face."""
        own = tuple(row for row in self.upper_rows if row == UPPER_ROWS[face - 1])
        lower = self.rows[len(self.upper_rows) :]
        ordinary = {row: self._points(row, ALIKE[face - 1]) for row in self.rows}
        wild = ordinary | {row: self._scoring[row].as_joker[face - 1] for row in lower}
        match self.joker:
            case Joker.NONE:
                return [Tier(self.rows, ordinary)]
            case Joker.ALWAYS:
                return [Tier(self.rows, wild)]
            case Joker.FREE_CHOICE:
                return [Tier(own, ordinary), Tier(self.rows, wild)]
            case Joker.FORCED:
                groups = (own, lower, self.upper_rows)
                return [Tier(rows, {row: wild[row] for row in rows}) for rows in groups]

    def _fingerprint(self) -> bytes:
        """The same for rules that are equal, and stable: stored records are grouped by it."""
        rows = [
            [row, *scoring.by_roll, *scoring.as_joker] for row, scoring in self._scoring.items()
        ]
        bonus = [self.bonus, self.bonus and self.bonus_threshold]
        return str([rows, bonus, str(self.joker), self.extra_yatzy, self.rolls]).encode()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        return self is other or self._identity == other._identity

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (self.to_dict(),)

    def __repr__(self) -> str:
        table = self.to_dict()
        preset = repr(table.pop("preset"))
        return f"Rules({', '.join([preset, *(f'{k}={v!r}' for k, v in table.items())])})"


RulesLike: TypeAlias = Rules | str


def as_rules(rules: RulesLike) -> Rules:
    """The rules, or the preset of that name."""
    if isinstance(rules, Rules):
        return rules
    if not isinstance(rules, str):
        raise TypeError(f"rules must be a Rules value or a preset's name, not {short_repr(rules)}")
    if rules not in BY_NAME:
        rules = known_name("rules", rules, PRESETS, InvalidRulesError)
    return _preset(rules)


@cache
def _preset(name: str) -> Rules:
    return Rules(name)


def _restore(table: Table) -> Rules:
    return as_rules(table["preset"]) if len(table) == 1 else Rules.from_dict(table)


def _check_settings(**settings: Any) -> Table:
    """The settings that were given, checked."""
    given = {key: value for key, value in settings.items() if value is not None}
    for key, low, high in [
        ("bonus", 0, MAX_POINTS),
        ("bonus_threshold", 1, MAX_THRESHOLD),
        ("extra_yatzy", 0, MAX_POINTS),
        ("rolls", 1, MAX_ROLLS),
    ]:
        if key in given:
            given[key] = check_int(key, given[key], low, high, InvalidRulesError)
    if "joker" in given:
        with naming("joker"):
            given["joker"] = str(known_name("kind", given["joker"], Joker, InvalidRulesError))
    if "five_alike_is_house" in given:
        check_bool("five_alike_is_house", given["five_alike_is_house"], InvalidRulesError)
    name = given.get("name", "unnamed")
    if not (isinstance(name, str) and 0 < len(name) <= MAX_NAME and len(plain(name)) == len(name)):
        raise InvalidRulesError(
            f"name must be 1 to {MAX_NAME} plain characters, not {short_repr(name)}"
        )
    return given
