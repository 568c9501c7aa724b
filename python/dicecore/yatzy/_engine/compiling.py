"""Rules and moves in the form that the native module takes."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ... import _core
from ..._checks import FACES, Dice
from .._cards.moves import Keep, Move, Write
from .._rules import Rules
from .._rules.house_rows import MAX_ROWS
from .._rules.presets import Order
from .._rules.rows import keeps_of


class RollScores(NamedTuple):
    """What each roll scores in each row."""

    # Indexed by row, and then by roll.
    points: list[tuple[int, ...]]
    # For a joker of each face, its tiers in order. A tier applies if one of its rows (as bits) is
    # open, and gives the points in each row that it allows.
    tiers: list[list[tuple[int, list[int | None]]]]


class RuleTables(NamedTuple):
    """A set of rules as plain data. It is all that the native module knows about a game."""

    dice: int
    rolls: int
    saves_rolls: bool
    forced_order: bool
    scores: RollScores
    first_roll_scores: RollScores | None
    upper_rows: int
    bonus_steps: tuple[tuple[int, int], ...]
    alike_row: int | None
    extra: int
    joker_needs_points: bool


def row_bits(rules: Rules, rows: Iterable[str]) -> int:
    """A set of rows, one bit for each."""
    return sum(map(rules._row_bits.__getitem__, rows))


def rule_tables(rules: Rules) -> RuleTables:
    return RuleTables(
        dice=rules.dice,
        rolls=rules.rolls,
        saves_rolls=rules.saved_rolls,
        forced_order=rules.order is Order.FORCED,
        scores=_roll_scores(rules, first_roll=False),
        first_roll_scores=_roll_scores(rules, first_roll=True) if rules._first_roll else None,
        upper_rows=len(rules.upper_rows),
        bonus_steps=rules._bonus_steps,
        alike_row=rules.rows.index(rules._alike_row) if rules._alike_row else None,
        extra=rules.extra_yatzy,
        joker_needs_points=rules._joker_needs_points,
    )


@lru_cache(maxsize=16)
def native_rules(rules: Rules) -> _core.Rules:
    """The compiled rules, inside the native module."""
    return _core.Rules(rule_tables(rules))


def _roll_scores(rules: Rules, first_roll: bool) -> RollScores:
    return RollScores(
        points=[rules._by_roll(row, first_roll) for row in rules.rows],
        tiers=[
            [
                (row_bits(rules, tier.when_open), [tier.points.get(row) for row in rules.rows])
                for tier in rules._tiers(face, first_roll)
            ]
            for face in FACES
        ],
    )


@lru_cache(maxsize=16)
def moves_by_code(rules: Rules) -> dict[int, Move]:
    """The move for each native code. Rows count down from `MAX_ROWS - 1`, and keeps follow."""
    writes = {MAX_ROWS - 1 - number: Write(row) for number, row in enumerate(rules.rows)}
    return {**writes, **{code: Keep(keep) for keep, code in keep_codes(rules.dice).items()}}


def keep_codes(dice: int) -> dict[Dice, int]:
    """The native code of each set of faces that can be kept."""
    return {keep: code for code, keep in enumerate(keeps_of(dice), MAX_ROWS)}
