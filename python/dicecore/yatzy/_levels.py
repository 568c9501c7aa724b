"""The computer's levels."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from .. import _core
from .._checks import DICE, Job, check_type, job
from .._documents import known_name
from .._errors import DiceError
from ._engine.tables import FIRST_ROW_CODE, Recent, expert, moves_by_code, row_bits, solution
from ._moves import Chance, Move
from ._position import Position
from ._rules import Rules
from ._rules.rows import KEEPS, ROLLS
from ._solver import solve
from ._target import overtake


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

_CHAMPIONS = Recent[_core.Champion](1)


@dataclass(frozen=True, slots=True)
class Computer:
    """A level as a player, under whatever rules the position has."""

    level: Level

    def choose(self, position: Position, /) -> Move:
        """The move that this level makes."""
        check_type(position, Position)._check_rolled()
        if self.level is Level.CHAMPION and len(position.cards) > 1:
            return advise_win(position)[0].move
        level = native_level(self.level, position.rules, job())
        code = level.choose(position.card._state, position.dice, position.rolls_left)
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
    rival = max(rivals, key=solve(rules).expected)
    # In a game the tables are exact by then; only a card that plays catch-up needs more.
    if not rival.open_rows and len(card.open_rows) > 1:
        return overtake(rival.total, rules).advise(card, position.dice, position.rolls_left)
    champion, moves = native_champion(rules, job()), moves_by_code(rules)
    ranking = champion.rank(card._state, position.dice, position.rolls_left, rival._state)
    return [Chance(moves[code], min(p, 1.0) if p > _NO_CHANCE else 0.0) for code, p, _ in ranking]


def as_level(level: str) -> Level:
    """The level of that name."""
    return Level(known_name("level", level, Level, DiceError))


def native_level(level: Level, rules: Rules, job: Job) -> _core.Level:
    """A level as it plays alone."""
    if level not in _FORESIGHT:
        return expert(solution(rules, job))
    habit = _beginners_habit(rules) if level is Level.BEGINNER else None
    return _core.Level(solution(_without_bonus(rules), job), _FORESIGHT[level], habit)


def native_champion(rules: Rules, job: Job) -> _core.Champion:
    """Champion's tables, which are large, so only those of the last rules are kept."""
    return _CHAMPIONS.get(rules, lambda: _core.Champion(solution(rules, job), job))


@lru_cache(maxsize=16)
def _without_bonus(rules: Rules) -> Rules:
    return Rules.from_dict(rules.to_dict() | {"bonus": 0})


@lru_cache(maxsize=16)
def _beginners_habit(rules: Rules) -> tuple[bytes, list[int]]:
    """For each roll: keep the most common face, but stop for an open house or straight."""
    shapes = [row for row, scoring in rules._scoring.items() if scoring.is_shape]
    keeps, stops = [], []
    for dice in ROLLS:
        count, face = max((dice.count(face), face) for face in dice)
        keeps.append(KEEPS.index((face,) * count) if count < DICE else FIRST_ROW_CODE)
        stops.append(row_bits(rules, (row for row in shapes if rules._points(row, dice))))
    return bytes(keeps), stops
