"""The computer's levels."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from .. import _core
from .._cache import CACHE, Key
from .._checks import Job, Progress, check_type, job
from .._documents import known_name
from .._errors import DiceError
from ._card import Card, State
from ._engine.compiling import keep_codes, moves_by_code, native_rules, row_bits
from ._engine.solutions import (
    EMPTY,
    expert,
    root_for_play,
    solution,
    solution_for_play,
    solve_first,
)
from ._moves import Chance, Move
from ._position import Position
from ._rules import Rules, RulesLike
from ._rules.rows import rolls_of
from ._solver import start_card
from ._target import overtake, refuse_saved_rolls


class Level(StrEnum):
    """The levels, weakest first."""

    BEGINNER = "beginner"
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"
    CHAMPION = "champion"


# Below Expert, a level plays for a turn's points plus this share of what the card is worth
# afterwards in a game with no upper bonus.
_FORESIGHT = {Level.BEGINNER: 0.0, Level.EASY: 0.0, Level.MEDIUM: 0.4, Level.HARD: 0.82}

# Champion adds a trace of the mean to each chance, to settle ties. Up to here, that is all it is.
_NO_CHANCE = 5e-9

# In a habit, any code that is no keep means the best write.
_WRITE = 0


@dataclass(frozen=True, slots=True)
class Computer:
    """A level as a player, under whatever rules the position has."""

    level: Level

    def choose(self, position: Position, /) -> Move:
        """The move that this level makes."""
        check_type(position, Position)._check_rolled()
        if self.level is Level.CHAMPION and position._rivals:
            return advise_win(position)[0].move
        state = position.card._state
        level = native_level(self.level, position.rules, job(), state)
        code = level.choose(state, position.dice, position.rolls_left)
        return moves_by_code(position.rules)[code]

    def __repr__(self) -> str:
        return f"computer({self.level.value!r})"


def computer(level: str = Level.EXPERT) -> Computer:
    """The player for a level: beginner, easy, medium, hard, expert or champion."""
    return Computer(as_level(level))


def advise_win(position: Position) -> list[Chance]:
    """Champion's advice: every legal move with its chance of winning, best first.

    The chance is against the rival with the best expected total, and a draw counts half. It is
    exact once that rival has finished; before that it supposes that both go on as Expert.
    """
    check_type(position, Position)._check_rolled()
    rules, card = position.rules, position.card
    rivals = position._rivals
    if not rivals:
        raise DiceError("there is nobody to beat in a game for one")
    refuse_saved_rolls("Champion", rules)
    rival = max(rivals, key=_expected_total)
    # In a game the tables are exact by then; only a card that plays catch-up needs more.
    if not rival.open_rows and len(card.open_rows) > 1:
        return overtake(rival.total, rules).advise(card, position.dice, position.rolls_left)
    champion, moves = native_champion(rules, job(), card._state, rival._state), moves_by_code(rules)
    ranking = champion.rank(card._state, position.dice, position.rolls_left, rival._state)
    return [Chance(moves[code], min(p, 1.0) if p > _NO_CHANCE else 0.0) for code, p, _ in ranking]


def as_level(level: str) -> Level:
    """The level of that name."""
    return Level(known_name("level", level, Level, DiceError))


def prepare(
    level: str = Level.EXPERT,
    rules: RulesLike = "standard",
    *,
    card: Card | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Builds a level's tables now, so that no move waits for them and forks share them.

    Args:
        level: The level's name.
        rules: A `Rules` value or a preset's name. A `card` brings its own.
        card: Prepares only for what can follow this card, if the whole game would be slow.
        threads: By default, every core.
        progress: Is told the share done, from 0 to 1.

    Raises:
        OverBudgetError: A table is past `dicecore.memory_budget()`.
        InvalidRulesError: The level is Champion and the rules have saved rolls.
    """
    start, work = start_card(rules, card), job(threads, progress)
    if (level := as_level(level)) is Level.CHAMPION:
        native_champion(start.rules, work, start._state)
    else:
        native_level(level, start.rules, work, start._state)


def solved_rules(level: Level, rules: Rules) -> Rules:
    """The rules whose solution a level plays from."""
    return _without_bonus(rules) if level in _FORESIGHT else rules


def native_level(level: Level, rules: Rules, job: Job, state: State = EMPTY) -> _core.Level:
    """A level as it plays alone, from a card on."""
    solved = solution_for_play(solved_rules(level, rules), job, state)
    if level not in _FORESIGHT:
        return expert(solved)
    habit = _beginners_habit(rules) if level is Level.BEGINNER else None
    return _core.Level(solved, _FORESIGHT[level], habit)


def native_champion(rules: Rules, job: Job, *states: State) -> _core.Champion:
    """Champion's tables for these cards and all that follow."""
    refuse_saved_rolls("Champion", rules)
    root = root_for_play(rules, *states)

    def build() -> _core.Champion:
        solving, rest = solve_first(rules, job, root)
        return _core.Champion(solution(rules, solving, root), rest)

    return CACHE.get(
        Key("champion", rules),
        lambda table: all(map(table.covers, states or [EMPTY])),
        lambda: _core.Champion.bytes_needed(native_rules(rules), root),
        build,
    )


def _expected_total(card: Card) -> float:
    return card.total + solution_for_play(card.rules, job(), card._state).to_come(card._state)


@lru_cache(maxsize=16)
def _without_bonus(rules: Rules) -> Rules:
    return rules._without_bonus()


@lru_cache(maxsize=16)
def _beginners_habit(rules: Rules) -> tuple[list[int], list[int]]:
    """For each roll: keep the most common face, but stop for an open house or straight."""
    shapes = [row for row, scoring in rules._scoring.items() if scoring.is_shape]
    codes, keeps, stops = keep_codes(rules.dice), [], []
    for dice in rolls_of(rules.dice):
        count, face = max((dice.count(face), face) for face in dice)
        keeps.append(codes.get((face,) * count, _WRITE))
        stops.append(row_bits(rules, (row for row in shapes if rules._points(row, dice))))
    return keeps, stops
