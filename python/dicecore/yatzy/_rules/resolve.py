"""Applying checked changes to a preset, and refusing those that contradict each other."""

from collections.abc import Mapping
from typing import NamedTuple

from ..._checks import DICE
from ..._errors import InvalidRulesError
from ..._text import listed
from .changes import Changes
from .house_rows import MAX_POINTS, SAVED_ROLLS, arrange, rows_for
from .patterns import HOUSE, UPPER_ROWS, is_alike
from .presets import BY_NAME, Joker, Order, Settings
from .rows import ALIKE_ROWS, Definition, Row, ScoreTable, Scoring, rolls_of, scoring_of


class Resolved(NamedTuple):
    """The rules in force."""

    settings: Settings
    definitions: dict[str, Definition]
    scoring: dict[str, Scoring]
    # The row that must be filled before the joker and `extra_yatzy` apply. None if neither exists.
    alike_row: str | None


def resolve(changes: Changes) -> Resolved:
    preset = BY_NAME[changes.preset]
    settings = _settings(preset.settings, changes)
    card = arrange(rows_for(settings.dice, preset.rows), changes.drop or (), changes.rows or {})
    scoring = _score(card, settings)
    alike_row = _alike_row(scoring, settings.dice, asked=_asks_for_alike_row(changes))
    settings = _fit_to_card(settings, changes, card, alike_row)
    in_play = settings.joker != Joker.NONE or settings.extra_yatzy
    resolved = Resolved(settings, card, scoring, alike_row if in_play else None)
    _check_reach(resolved, changes)
    _check_combinations(resolved)
    return resolved


def _conflict(parameter: str, message: str) -> InvalidRulesError:
    return InvalidRulesError(message, code="conflicting_rules", parameter=parameter)


def _settings(preset: Settings, changes: Changes) -> Settings:
    given = {key: value for key, value in changes.given().items() if key in Settings._fields}
    if changes.first_roll is not None:
        given["first_roll"] = tuple(changes.first_roll.items())
    settings = preset._replace(**given)
    if changes.bonus_steps:
        (threshold, bonus), *further = changes.bonus_steps.items()
        settings = settings._replace(
            bonus=bonus, bonus_threshold=threshold, further_steps=tuple(further)
        )
    elif changes.bonus_steps is not None:
        settings = settings._replace(bonus=0)
    return settings._replace(joker=Joker(settings.joker), order=Order(settings.order))


def _score(card: Mapping[str, Definition], settings: Settings) -> dict[str, Scoring]:
    dice = settings.dice
    for name, row in card.items():
        if isinstance(row, ScoreTable) and len(row.by_roll) != len(rolls_of(dice)):
            raise _conflict("dice", f"{name} has its scores for another number of dice than {dice}")
    scoring = {
        name: scoring_of(row, dice, settings.five_alike_is_house) for name, row in card.items()
    }
    never = [n for n, row in card.items() if isinstance(row, Row) and not any(scoring[n].by_roll)]
    if never:
        raise _conflict(
            "dice", f"{dice} dice can never make {listed(never, 'or')}: drop or change such rows"
        )
    return scoring


def _asks_for_alike_row(changes: Changes) -> bool:
    return changes.joker not in (None, Joker.NONE) or bool(changes.extra_yatzy)


def _alike_row(scoring: Mapping[str, Scoring], dice: int, *, asked: bool) -> str | None:
    """`yatzy` or `yacht`. If house rules ask for a joker, a row that scores like them will do."""
    rows = [row for row in scoring if row in ALIKE_ROWS]
    if asked and not rows:
        alike = list(map(is_alike, rolls_of(dice)))
        rows = [row for row in scoring if list(map(bool, scoring[row].by_roll)) == alike]
    return rows[0] if rows else None


def _fit_to_card(
    settings: Settings, changes: Changes, card: Mapping[str, Definition], alike_row: str | None
) -> Settings:
    """Turns off the preset's settings that need a row which has been dropped.

    A setting that the house rules asked for explicitly is refused instead.
    """

    def refuse_if(asked: object, key: str, needs: str) -> None:
        if asked:
            raise _conflict(key, f"{key} needs {needs}, which the card lacks")

    if card.keys().isdisjoint(UPPER_ROWS):
        refuse_if(changes.bonus, "bonus", "an upper row")
        refuse_if(changes.bonus_steps, "bonus_steps", "an upper row")
        settings = settings._replace(bonus=0)
    if alike_row is None:
        refuse_if(changes.joker not in (None, Joker.NONE), "joker", "the row for five alike")
        refuse_if(changes.extra_yatzy, "extra_yatzy", "the row for five alike")
        settings = settings._replace(joker=Joker.NONE, extra_yatzy=0)
    if not any(isinstance(row, Row) and row.pattern == HOUSE for row in card.values()):
        refuse_if(changes.five_alike_is_house, "five_alike_is_house", "a row for a full house")
        settings = settings._replace(five_alike_is_house=False)
    for row in changes.first_roll or ():
        refuse_if(row not in card, "first_roll", row)
    if changes.bonus_threshold and changes.bonus is None and not settings.bonus:
        raise _conflict("bonus_threshold", "bonus_threshold needs a bonus, which these rules lack")
    extras = dict(settings.first_roll)
    return settings._replace(first_roll=tuple((r, extras[r]) for r in card if extras.get(r)))


def _check_reach(rules: Resolved, changes: Changes) -> None:
    """No row may pay over the limit, and the upper rows must be able to earn the whole bonus."""
    settings, extras = rules.settings, dict(rules.settings.first_roll)
    reach = 0
    for row, scoring in rules.scoring.items():
        most = max(*scoring.by_roll, *scoring.as_joker)
        most += extras.get(row, 0) if most else 0
        if most > MAX_POINTS:
            raise InvalidRulesError(
                f"{row} could pay {most:,}, past the limit of {MAX_POINTS:,}",
                code="out_of_range",
                parameter="first_roll" if row in extras else "rows",
            )
        reach += most if row in UPPER_ROWS else 0
    needed = max([settings.bonus_threshold, *dict(settings.further_steps)])
    if settings.bonus and reach < needed:
        key = "bonus_steps" if changes.bonus_steps else "bonus_threshold"
        verb = "go up to" if changes.bonus_steps else "is"
        raise _conflict(key, f"{key} {verb} {needed}, but the upper rows reach only {reach}")


def _check_combinations(rules: Resolved) -> None:
    settings, row = rules.settings, rules.definitions.get(rules.alike_row or "")
    takes_five = isinstance(row, Row) and row.pattern in ("five_alike", "five_of_a_kind")
    if takes_five and settings.dice > DICE:
        raise _conflict(
            "joker",
            f"joker and extra_yatzy need all {settings.dice} dice alike, but {rules.alike_row}"
            " takes five: give it the pattern all_alike",
        )
    if settings.saved_rolls and SAVED_ROLLS in rules.scoring:
        raise _conflict(SAVED_ROLLS, f"a row cannot be called {SAVED_ROLLS} where rolls are saved")
