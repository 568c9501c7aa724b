"""The computer's levels."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from ... import _core
from ..._checks import Job, Progress, check_type, job
from ..._errors import DiceError
from ..._public import public
from ..._reading.documents import known_name
from .._cards.card import Card, State
from .._cards.moves import Move
from .._cards.position import Position
from .._engine.compiling import keep_codes, moves_by_code, row_bits
from .._engine.solutions import (
    EMPTY,
    expert,
    held_solution,
    is_quick,
    solution_bytes,
    solution_for_play,
)
from .._rules import Rules, RulesLike
from .._rules.rows import rolls_of
from .champion import advise_win, champion_bytes, held_champion, native_champion
from .solver import start_card


@public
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

# In a habit, any code that is no keep means the best write.
_WRITE = 0


@public
@dataclass(frozen=True, slots=True)
class Computer:
    """A level as a player, under whatever rules the position has."""

    level: Level

    def choose(self, position: Position, /) -> Move:
        """Decides one move. Only Champion looks at the other cards.

        Args:
            position: The player's own turn, with the dice rolled.

        Returns:
            One of `position.moves`.

        Raises:
            IllegalMoveError: The dice are not rolled, or the game is over.
            InvalidRulesError: Champion has rivals under rules with saved rolls.
            OverBudgetError: The level's tables are past `dicecore.memory_budget()`.
        """
        check_type(position, Position)._check_rolled()
        if self.level is Level.CHAMPION and position._rivals:
            return advise_win(position)[0].move
        state = position.card._state
        level = native_level(self.level, position.rules, None, state)
        code = level.choose(state, position.dice, position.rolls_left)
        return moves_by_code(position.rules)[code]

    def __repr__(self) -> str:
        return f"computer({self.level.value!r})"


def computer(level: str = Level.EXPERT) -> Computer:
    """The player for a level.

    >>> computer("Hard")
    computer('hard')

    Args:
        level: beginner, easy, medium, hard, expert or champion.

    Returns:
        A player for any rules. Its first move under them builds its tables; see `prepare`.

    Raises:
        DiceError: There is no such level.
    """
    return Computer(as_level(level))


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
    native_player(as_level(level), start_card(rules, card), job(threads, progress))


def table_bytes(
    rules: RulesLike = "standard", card: Card | None = None, *, level: str = Level.EXPERT
) -> int:
    """The memory that `solve` or a level needs for these rules, found without solving.

    >>> table_bytes("maxi") // 2**20
    250

    Args:
        rules: A `Rules` value or a preset's name. A `card` brings its own.
        card: Counts only what can follow this card.
        level: Counts all that `prepare` needs for this level. Expert's is the table of `solve`.

    Returns:
        The size in bytes, whether or not the tables are in memory already.

    Raises:
        DiceError: There is no such level.
        InvalidRulesError: The level is Champion and the rules have saved rolls.
    """
    root, level = start_card(rules, card), as_level(level)
    if level is Level.CHAMPION:
        return champion_bytes(root.rules, root._state)
    return solution_bytes(solved_rules(level, root.rules), root._state)


def solved_rules(level: Level, rules: Rules) -> Rules:
    """The rules whose solution a level plays from."""
    return _without_bonus(rules) if level in _FORESIGHT else rules


def native_level(level: Level, rules: Rules, work: Job | None, state: State = EMPTY) -> _core.Level:
    """A level as it plays alone, from a card on."""
    its_rules = solved_rules(level, rules)
    solved = held_solution(its_rules, state) or solution_for_play(its_rules, work or job(), state)
    if level not in _FORESIGHT:
        return expert(solved)
    habit = _beginners_habit(rules) if level is Level.BEGINNER else None
    return _core.Level(solved, _FORESIGHT[level], habit)


def native_player(level: Level, card: Card, job: Job) -> _core.Level | _core.Champion:
    """A level as it plays against others, from a card on."""
    if level is Level.CHAMPION:
        return native_champion(card.rules, job, card._state)
    return native_level(level, card.rules, job, card._state)


def is_ready(level: Level, card: Card) -> bool:
    """Whether a level can play from a card with no wait that anybody would notice."""
    if level is Level.CHAMPION:
        return held_champion(card.rules, card._state) is not None
    rules = solved_rules(level, card.rules)
    return is_quick(rules, card._state) or held_solution(rules, card._state) is not None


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
