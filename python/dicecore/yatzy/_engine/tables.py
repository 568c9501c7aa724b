"""Handing rules to the native module, and keeping a few of its tables."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from ... import _core
from ..._checks import FACES, Job
from ..._errors import InvalidRulesError
from .._moves import Keep, Move, Write
from .._rules import Rules
from .._rules.rows import KEEPS

_T = TypeVar("_T")

# A move's code in the native module: keeps count up from 0, and rows down from this.
FIRST_ROW_CODE = 255


class Tables(NamedTuple):
    """All that the native module knows of a game."""

    points: list[tuple[int, ...]]
    upper_rows: int
    bonus: int
    threshold: int
    rolls: int
    alike_row: int | None
    extra: int
    tiers: list[list[tuple[int, list[int | None]]]]


class Recent(Generic[_T]):
    """The last few tables, by their rules.

    It has no lock, which a fork could leave held; threads that race merely build a table twice.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._tables: OrderedDict[Rules, _T] = OrderedDict()

    def get(self, rules: Rules, build: Callable[[], _T]) -> _T:
        table = self._tables.get(rules)
        if table is None:
            table = self._tables[rules] = build()
        with suppress(KeyError):
            self._tables.move_to_end(rules)
            while len(self._tables) > self._size:
                self._tables.popitem(last=False)
        return table


_SOLUTIONS = Recent[_core.Solution](8)


def row_bits(rules: Rules, rows: Iterable[str]) -> int:
    """A set of rows as the native module takes it."""
    return sum(1 << rules.rows.index(row) for row in rows)


@lru_cache(maxsize=16)
def native_rules(rules: Rules) -> _core.Rules:
    """The rules compiled to tables."""
    if rules._is_wider or len(rules.rows) > 16:
        raise InvalidRulesError("the engine cannot solve these rules", code="unsupported_rules")
    tiers = [
        [
            (row_bits(rules, tier.when_open), [tier.points.get(row) for row in rules.rows])
            for tier in rules._tiers(face)
        ]
        for face in FACES
    ]
    return _core.Rules(
        Tables(
            points=[scoring.by_roll for scoring in rules._scoring.values()],
            upper_rows=len(rules.upper_rows),
            bonus=rules.bonus,
            threshold=rules.bonus_threshold,
            rolls=rules.rolls,
            alike_row=rules.rows.index(rules._alike_row) if rules._alike_row else None,
            extra=rules.extra_yatzy,
            tiers=tiers,
        )
    )


def solution(rules: Rules, job: Job) -> _core.Solution:
    """The solved game, from memory if it was solved lately."""
    return _SOLUTIONS.get(rules, lambda: _core.Solution(native_rules(rules), job))


def expert(solved: _core.Solution) -> _core.Level:
    """Best play for the mean: all of the card's later value counts, and there is no habit."""
    return _core.Level(solved, 1.0, None)


@lru_cache(maxsize=16)
def moves_by_code(rules: Rules) -> dict[int, Move]:
    """The move that each of the native module's codes stands for."""
    writes = {FIRST_ROW_CODE - number: Write(row) for number, row in enumerate(rules.rows)}
    return {**dict(enumerate(map(Keep, KEEPS))), **writes}
