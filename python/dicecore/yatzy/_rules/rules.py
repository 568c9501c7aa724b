"""`Rules`: a preset, and any changes that house rules make to it."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Self, TypeAlias

from ..._checks import FACES, Dice, check_table
from ..._errors import InvalidRulesError
from ..._public import Frozen, public
from ..._reading.documents import known_keys, known_name
from ..._text import fold, short_repr
from .changes import KEYS, Changes, amend, refuse_ambiguous_blanks
from .fingerprint import identities, setting_terms
from .house_rows import RowLike, row_data, rows_for
from .jokers import Tier, tiers
from .names import row_in_file
from .patterns import UPPER_ROWS
from .presets import ALL_PRESETS, BY_NAME, Joker, Order, Settings
from .resolve import Resolved, resolve
from .rows import Scoring, roll_numbers

_PRESET_ALIASES = {"yahtzee": "standard", "maxiyatzy": "maxi", "maxiyahtzee": "maxi"}
# The settings that are attributes as they stand. The other two are returned as dicts.
_PLAIN_SETTINGS = set(Settings._fields) - {"further_steps", "first_roll"}


@public
class Rules(Frozen):
    """A preset, or other rules, changed by whichever keywords are given.

    Rules that play alike are equal, whatever they are called.

    >>> club = Rules("standard", bonus=40, rows={"two_pairs": "matched"})
    >>> club.rows[-1], club.bonus
    ('two_pairs', 40)
    >>> Rules(club, bonus=35, drop=["two_pairs"]) == Rules()
    True

    Args:
        preset: Where to start: one of `ALL_PRESETS`, or a `Rules` value.
        name: A name to show, of up to 40 characters.
        bonus: What the upper rows earn once they add up to `bonus_threshold`.
        bonus_threshold: From 1 to 255. The upper rows must be able to reach it.
        bonus_steps: Replaces those two with a bonus that rises, such as `{63: 35, 71: 55}`.
        joker: Where a further five alike may go: a `Joker` or its name.
        extra_yatzy: What each further five alike pays once `yatzy` holds points.
        rolls: The rolls in a turn, from 1 to 10.
        five_alike_is_house: Whether five alike count as a full house.
        dice: The number of dice, from 3 to 6. The `yatzy` row then needs all of them alike.
        order: "free", or "forced" to fill the card from the top down.
        saved_rolls: Whether the rolls that a turn leaves unused may be used in later turns.
        first_roll: For each row, what it pays extra if it scores with a turn's first roll. Rows
            that are left out keep their payment, and 0 removes one.
        drop: Rows to take off the card.
        rows: Rows to change or add, up to 20 on the card. Each is its points (a number, "sum",
            "matched" or "sum+30"), a `Row`, or a function of the sorted dice. Write
            `{"points": function, "joker": points}` to say what a joker scores in such a row.

    Raises:
        InvalidRulesError: The rules are misspelt, contradict themselves or pass a limit.
    """

    name: str
    """The preset's name, or the name given to house rules."""
    rows: tuple[str, ...]
    """The rows of the card, in order."""
    upper_rows: tuple[str, ...]
    """The rows that count towards the bonus."""
    dice: int
    rolls: int
    order: Order
    saved_rolls: bool
    bonus: int
    """The upper bonus, or its first step; 0 if there is none."""
    bonus_threshold: int
    joker: Joker
    extra_yatzy: int
    five_alike_is_house: bool

    _changes: Changes
    _resolved: Resolved
    _scoring: dict[str, Scoring]
    _roll_numbers: dict[Dice, int]
    _row_bits: dict[str, int]
    # Pairs of an upper total and the whole bonus from there on, in ascending order.
    _bonus_steps: tuple[tuple[int, int], ...]
    _first_roll: dict[str, int]
    _alike_row: str | None
    # Whether a zero in `_alike_row` turns the joker off.
    _joker_needs_points: bool
    _identity: tuple[object, ...]
    _hash: int

    def __init__(
        self,
        preset: "str | Rules" = "standard",
        *,
        name: str | None = None,
        bonus: int | None = None,
        bonus_threshold: int | None = None,
        bonus_steps: Mapping[int, int] | None = None,
        joker: str | None = None,
        extra_yatzy: int | None = None,
        rolls: int | None = None,
        five_alike_is_house: bool | None = None,
        dice: int | None = None,
        order: str | None = None,
        saved_rolls: bool | None = None,
        first_roll: Mapping[str, int] | None = None,
        drop: Iterable[str] = (),
        rows: Mapping[str, RowLike] | None = None,
    ) -> None:
        changes = amend(
            _changes_of(preset),
            drop,
            rows,
            first_roll,
            name=name,
            bonus=bonus,
            bonus_threshold=bonus_threshold,
            bonus_steps=bonus_steps,
            joker=joker,
            extra_yatzy=extra_yatzy,
            rolls=rolls,
            five_alike_is_house=five_alike_is_house,
            dice=dice,
            order=order,
            saved_rolls=saved_rolls,
        )
        resolved = resolve(changes)
        settings, scoring = resolved.settings, resolved.scoring
        first_step = (settings.bonus_threshold, settings.bonus)
        identity = (setting_terms(settings), *scoring.items())
        self._set(
            name=changes.name or ("house rules" if len(changes.given()) > 1 else changes.preset),
            rows=tuple(scoring),
            upper_rows=tuple(row for row in scoring if row in UPPER_ROWS),
            **{key: getattr(settings, key) for key in _PLAIN_SETTINGS},
            _changes=changes,
            _resolved=resolved,
            _scoring=scoring,
            _roll_numbers=roll_numbers(settings.dice),
            _row_bits={row: 1 << bit for bit, row in enumerate(scoring)},
            _bonus_steps=(first_step, *settings.further_steps) if settings.bonus else (),
            _first_roll=dict(settings.first_roll),
            _alike_row=resolved.alike_row,
            _joker_needs_points=settings.joker == Joker.KNIFFEL,
            _identity=identity,
            _hash=hash(identity),
        )

    @property
    def bonus_steps(self) -> dict[int, int]:
        """The whole bonus that each upper total earns; empty if there is no bonus."""
        return dict(self._bonus_steps)

    @property
    def first_roll(self) -> dict[str, int]:
        """The extra points that rows pay if they score with a turn's first roll."""
        return dict(self._first_roll)

    @property
    def fingerprint(self) -> str:
        """64 hex digits that are the same for equal rules, in every version and process."""
        return self._fingerprints()[0]

    def _fingerprints(self) -> list[str]:
        """The fingerprint, and then any other that a stored table may carry for these rules."""
        from hashlib import sha256

        return [sha256(identity).hexdigest() for identity in identities(self._resolved)]

    def to_dict(self) -> dict[str, Any]:
        """The rules as plain JSON data, which is also a valid rules file."""
        changes, table = self._changes, self._changes.given()
        if changes.bonus_steps is not None:
            table["bonus_steps"] = {str(total): n for total, n in changes.bonus_steps.items()}
        if changes.first_roll is not None:
            # A rules file merges this with the preset's table, so a removed entry is written as 0.
            inherited = (row for row, _ in BY_NAME[changes.preset].settings.first_roll)
            table["first_roll"] = {r: 0 for r in inherited if r in self.rows} | changes.first_roll
        if changes.drop:
            table["drop"] = list(changes.drop)
        if changes.rows:
            table["rows"] = {name: self._row_data(name) for name in changes.rows}
        return table

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`. Here `first_roll` is the whole table, not a change to it."""
        check_table("rules", table, InvalidRulesError, parameter="rules")
        table = known_keys(table, KEYS, InvalidRulesError)
        if table.keys() == {"preset"} and isinstance(table["preset"], str):
            shared = as_rules(table["preset"])
            if isinstance(shared, cls):
                return shared
        preset = table.pop("preset", "standard")
        refuse_ambiguous_blanks(table, _changes_of(preset).preset)
        if table.get("first_roll") is not None and (inherited := Rules(preset).first_roll):
            preset = Rules(preset, first_roll=dict.fromkeys(inherited, 0))
        return cls(preset, **table)

    def _row_data(self, name: str) -> object:
        """A changed row as data, marked `new` if a rules file would read its name as an alias."""
        changes, data = self._changes, row_data(self._resolved.definitions[name])
        preset = rows_for(self.dice, BY_NAME[changes.preset].rows)
        if row_in_file(name, data, preset, self.dice, changes.drop or ()) == name:
            return data
        return (data if isinstance(data, dict) else {"points": data}) | {"new": True}

    @property
    def _par_dice(self) -> float:
        """The dice of each face that just earn the bonus: 3 if six upper rows must make 63."""
        faces = [UPPER_ROWS.index(row) + 1 for row in self.upper_rows] if self.bonus else FACES
        return self.bonus_threshold / sum(faces)

    def _points(self, row: str, dice: Dice, first_roll: bool = False) -> int:
        """What sorted dice score in a row, ignoring jokers."""
        points = self._scoring[row].by_roll[self._roll_numbers[dice]]
        return self._with_first_roll_extra(row, points) if first_roll else points

    def _with_first_roll_extra(self, row: str, points: int) -> int:
        return points and points + self._first_roll.get(row, 0)

    def _by_roll(self, row: str, first_roll: bool = False) -> tuple[int, ...]:
        """What each roll in `rolls_of` scores in a row, ignoring jokers."""
        by_roll = self._scoring[row].by_roll
        if first_roll and row in self._first_roll:
            return tuple(self._with_first_roll_extra(row, points) for points in by_roll)
        return by_roll

    def _tiers(self, face: int, first_roll: bool = False) -> list[Tier]:
        """Where a joker of this face may be written, and for how many points."""
        found = tiers(self.joker, self._scoring, face, self._roll_numbers[(face,) * self.dice])
        if not first_roll:
            return found
        return [
            Tier(when_open, {row: self._with_first_roll_extra(row, n) for row, n in points.items()})
            for when_open, points in found
        ]

    def _bonus_at(self, upper: int) -> int:
        for total, bonus in reversed(self._bonus_steps):
            if upper >= total:
                return bonus
        return 0

    def _without_bonus(self) -> "Rules":
        return Rules(self, bonus=0) if self.bonus else self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        return self is other or self._identity == other._identity

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return Rules.from_dict, (self.to_dict(),)

    def __repr__(self) -> str:
        table = self.to_dict()
        if "bonus_steps" in table:
            table["bonus_steps"] = self._changes.bonus_steps
        preset = repr(table.pop("preset"))
        return f"Rules({', '.join([preset, *(f'{k}={v!r}' for k, v in table.items())])})"


RulesLike: TypeAlias = Rules | str
"""A rule set, or the name of a preset."""


def as_rules(rules: RulesLike) -> Rules:
    """The rules, or the preset of that name."""
    if isinstance(rules, Rules):
        return rules
    if not isinstance(rules, str):
        raise TypeError(f"rules must be a Rules value or a preset's name, not {short_repr(rules)}")
    return _preset(rules if rules in BY_NAME else preset_name(rules, "rules"))


def _changes_of(preset: RulesLike) -> Changes:
    return preset._changes if isinstance(preset, Rules) else Changes(preset_name(preset))


@cache
def _preset(name: str) -> Rules:
    return Rules(name)


def preset_name(name: object, parameter: str = "preset") -> str:
    """The preset that a name stands for, in any letter case and spacing."""
    alias = _PRESET_ALIASES.get(fold(name[:80])) if isinstance(name, str) else None
    return alias or known_name(parameter, name, ALL_PRESETS, InvalidRulesError)
