"""The computer's levels.

To add a level, name it in `Level` and give it an entry in `_STYLES`.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from ... import _core
from ..._checks import Progress, check_type, job
from ..._errors import DiceError, InvalidRulesError
from ..._public import public
from ..._reading.documents import known_name
from .._cards.card import Card, State, start_card
from .._cards.moves import Move
from .._cards.position import Position
from .._engine.compiling import keep_codes, moves_by_code, native_rules, row_bits
from .._engine.tables import (
    EstimatedTable,
    ExactTable,
    ScoreTable,
    Table,
    build_all,
    champion_tables,
    is_large,
    solution_for_move,
    total_bytes,
)
from .._rules import Rules, RulesLike, as_rules
from .._rules.rows import rolls_of
from .champion import champion_advice


@public
class Level(StrEnum):
    """The levels, weakest first."""

    BEGINNER = "beginner"
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"
    CHAMPION = "champion"


class Heuristic(NamedTuple):
    """A rule of thumb that replaces the search for what to keep. Each list is indexed by roll."""

    keeps: list[int]
    """The move code of the dice to keep, or 0 to make the best write instead."""
    stops: list[int]
    """Rows, as bits. If one of them is open, the player writes instead of rolling again."""


def _keep_the_commonest_face(rules: Rules) -> Heuristic:
    """Keeps the most common face, but stops for a house or straight whose row is open."""
    shapes = [row for row, scoring in rules._scoring.items() if scoring.is_shape]
    codes, heuristic = keep_codes(rules.dice), Heuristic([], [])
    for dice in rolls_of(rules.dice):
        count, face = max((dice.count(face), face) for face in dice)
        heuristic.keeps.append(codes.get((face,) * count, 0))
        heuristic.stops.append(row_bits(rules, (row for row in shapes if rules._points(row, dice))))
    return heuristic


class _Style(NamedTuple):
    """A level maximises this turn's points plus `weight` times the expected points after it."""

    weight: float
    plays_for_bonus: bool = False
    heuristic: Callable[[Rules], Heuristic] | None = None


_STYLES = {
    Level.BEGINNER: _Style(0.0, heuristic=_keep_the_commonest_face),
    Level.EASY: _Style(0.0),
    Level.MEDIUM: _Style(0.4),
    Level.HARD: _Style(0.82),
    Level.EXPERT: _Style(1.0, plays_for_bonus=True),
    # This is how it plays alone. Against opponents, see champion.py.
    Level.CHAMPION: _Style(1.0, plays_for_bonus=True),
}


class Recipe(NamedTuple):
    """All that defines a level's moves under one set of rules, when it plays alone."""

    rules: Rules
    """The rules that it plays by: those of the game, without the bonus if it ignores that."""
    weight: float
    """How much the expected points after this turn count. With 0 it needs no table."""
    heuristic: Heuristic | None
    estimated: bool
    """Whether it reads those points from an estimate rather than from an exact table."""

    def score_table(self, state: State) -> ScoreTable | None:
        """The table that it needs to play on from a card. An estimate serves to the last turn."""
        if not self.weight:
            return None
        return EstimatedTable(self.rules) if self.estimated else ExactTable(self.rules, state)


@lru_cache(maxsize=64)
def recipe(level: Level, rules: Rules) -> Recipe:
    """A level's style, worked out for one set of rules."""
    weight, plays_for_bonus, heuristic = _STYLES[level]
    return Recipe(
        rules if plays_for_bonus else rules._without_bonus(),
        weight,
        heuristic(rules) if heuristic else None,
        estimated=weight > 0 and is_large(rules),
    )


def native_level_alone(level: Level, rules: Rules, state: State) -> _core.Level:
    """The native player of a level's recipe, for a card and all that can follow it."""
    parts = recipe(level, rules)
    if table := parts.score_table(state):
        return _core.Level(solution_for_move(table), parts.weight, parts.heuristic)
    return _native_without_table(level, rules)


@lru_cache(maxsize=16)
def _native_without_table(level: Level, rules: Rules) -> _core.Level:
    parts = recipe(level, rules)
    return _core.Level.without_table(native_rules(parts.rules), parts.heuristic)


@public
@dataclass(frozen=True, slots=True)
class Computer:
    """A level as a player, under whatever rules the position has."""

    level: Level

    def __post_init__(self) -> None:
        object.__setattr__(self, "level", as_level(self.level))

    def choose(self, position: Position, /) -> Move:
        """The level's move in a position with the dice rolled. Only Champion looks at other cards.

        Raises:
            IllegalMoveError: The dice are not rolled, or the game is over.
            OverBudgetError: The level's tables do not fit in `dicecore.memory_budget()`.
        """
        check_type(position, Position)._check_rolled()
        if self.level is Level.CHAMPION and position._rivals:
            return champion_advice(position, job())[0].move
        rules, state = position.rules, position.card._state
        native = native_level_alone(self.level, rules, state)
        return moves_by_code(rules)[native.choose(state, position.dice, position.rolls_left)]

    def __repr__(self) -> str:
        return f"computer({self.level.value!r})"


def computer(level: str = Level.EXPERT) -> Computer:
    """The player for a level: beginner, easy, medium, hard, expert or champion.

    Its first move under new rules builds any tables that it needs. `prepare` does that in advance.

    >>> computer("Hard")
    computer('hard')

    Raises:
        DiceError: There is no such level.
    """
    return Computer(as_level(level))


def as_level(name: str) -> Level:
    if isinstance(name, Level):
        return name
    try:
        return Level(known_name("level", name, Level, DiceError))
    except DiceError as error:
        with suppress(InvalidRulesError, TypeError):
            as_rules(name)  # If this is no preset either, the first message stands.
            error.args = (f"{name!r} is a set of rules, not a level: write rules={name!r}",)
        raise


def prepare(
    level: str = Level.EXPERT,
    rules: RulesLike | None = None,
    *,
    card: Card | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Builds a level's tables now, so that no move waits for them and forked workers share them.

    Args:
        rules: By default those of `card`, or else the standard ones.
        card: Prepares only for this card and those that can follow it.

    Raises:
        OverBudgetError: The tables do not fit in `dicecore.memory_budget()`. None was built.
    """
    level, card, work = as_level(level), start_card(rules, card), job(threads, progress)
    build_all(level_tables(level, card), work, f"{level.title()} for {card.rules.name}")
    work.finish()


def table_bytes(
    rules: RulesLike | None = None, card: Card | None = None, *, level: str | None = None
) -> int:
    """The size of the exact table that `solve` builds, found without building it.

    >>> table_bytes("maxi") // 2**20, table_bytes("maxi", level="easy")
    (250, 0)

    Args:
        rules: By default those of `card`, or else the standard ones.
        card: Counts only this card and those that can follow it.
        level: Counts instead the tables that `prepare` builds for this level.
    """
    card = start_card(rules, card)
    if level is None:
        return ExactTable(card.rules, card._state).bytes
    return total_bytes(level_tables(as_level(level), card))


def level_tables(level: Level, card: Card, *, alone: bool = False) -> list[Table]:
    """The tables that a level needs for games that start from a card."""
    # Under large rules Champion starts as Expert, and builds small tables late in each game.
    if level is Level.CHAMPION and not alone and not is_large(card.rules):
        return champion_tables(card.rules, card._state)
    table = recipe(level, card.rules).score_table(card._state)
    return [table] if table else []
