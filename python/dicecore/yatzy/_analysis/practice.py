"""Puzzles: a player's own mistakes, and positions in which the obvious move is wrong."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import TypedDict

from ..._checks import Job, Progress, check_bool, check_int, check_type, job
from ..._dice.stream import DiceStream
from ..._display.json_data import fields_dict
from ..._public import public
from .._cards.moves import Advice, AdviceDict, Move, MoveDict
from .._cards.position import Position, PositionDict
from .._game import Game
from .._players.explanation import advice_on
from .._players.levels import Level, computer
from .._players.solver import Solver, solve
from .._rules import RulesLike, as_rules
from .judgement import judge
from .move_verdict import judge_move

# A puzzle's tempting move gives up at least this many points.
_LEAST_LOSS = 1.0
# If this many games in a row have no puzzle, the rules are assumed to have none.
_MOST_GAMES_WITHOUT_PUZZLE = 200


class PuzzleDict(TypedDict):
    """A `Puzzle` as plain data, with its answer."""

    position: PositionDict
    position_code: str
    tempting: MoveDict
    is_own: bool
    best: AdviceDict
    exact: bool


@public
@dataclass(frozen=True)
class Puzzle:
    """A position in which a tempting move is wrong. The task is to find the best expected total.

    Attributes:
        position: One card, and the dice on the table.
        tempting: The move that was played, or the obvious one.
        is_own: Whether it is from one of the player's own games.
    """

    position: Position
    tempting: Move
    is_own: bool

    @property
    def best(self) -> Advice:
        """The right answer."""
        return self._options()[0]

    @property
    def exact(self) -> bool:
        """False if the answer and the losses come from an estimate."""
        return self._solver().exact

    def answer(self, move: Move) -> Advice:
        """Scores an answer. The result's `loss` is what the move gives up: 0 for a right answer.

        Raises:
            IllegalMoveError: A game would refuse the move.
        """
        return advice_on(move, self.position, self._options())

    def to_dict(self) -> PuzzleDict:
        """The puzzle and its answer as plain JSON data."""
        return fields_dict(self, PuzzleDict, position_code=self.position.code)

    def _solver(self) -> Solver:
        return solve(card=self.position.card, exact=False)

    def _options(self) -> list[Advice]:
        return self._solver().advise(self.position)

    def _repr_html_(self) -> str:
        return self.position._repr_html_()


def practice(
    games: Iterable[Game | tuple[Game, int]] = (),
    rules: RulesLike = "standard",
    *,
    seed: int | None = None,
    most_mistakes: int | None = None,
    winning: bool = True,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Puzzle]:
    """Puzzles: the mistakes of some games, costliest first, and then positions from seeded play.

    In each puzzle the tempting move gives up at least a point. The seeded positions come from
    games played by Expert. Their tempting move is the one that both Beginner and Easy would make.

    >>> puzzle = next(practice(seed=1))
    >>> puzzle.answer(puzzle.tempting).loss >= 1, puzzle.answer(puzzle.best.move).loss
    (True, 0.0)

    Args:
        games: Games to take mistakes from, under any rules. Give `(game, index)` to take only one
            player's mistakes.
        rules: The rules of the seeded positions.
        seed: Fixes the seeded positions. By default it is random.
        most_mistakes: The most mistakes to take from `games`.
        winning: Whether to leave out gambles that were right for winning, as `judge` finds them.

    Returns:
        An endless iterator, unless the rules are so simple that the obvious move is always right.

    Raises:
        OverBudgetError: A table would exceed `dicecore.memory_budget()`.
    """
    rules, seed, work = as_rules(rules), DiceStream(seed).seed, job(threads, progress)
    winning, seats = check_bool("winning", winning), list(map(_seats, games))
    if most_mistakes is not None:
        most_mistakes = check_int("most_mistakes", most_mistakes, 0, 10**9)
    solver = solve(rules, threads, exact=False, progress=work.stage(0, 2 if seats else 1).progress)
    own = _own_mistakes(seats, winning, work.stage(1, 2))
    return chain(own[:most_mistakes], _seeded(solver, seed))


def _seats(entry: Game | tuple[Game, int]) -> tuple[Game, Iterable[int]]:
    if not isinstance(entry, tuple):
        return entry, range(len(check_type(entry, Game).players))
    game, seat = entry
    last = len(check_type(game, Game).players) - 1
    return game, [check_int("a seat", seat, 0, last, parameter="games")]


def _own_mistakes(
    games: list[tuple[Game, Iterable[int]]], winning: bool, work: Job
) -> list[Puzzle]:
    mistakes = []
    for number, (game, seats) in enumerate(games):
        progress = work.stage(number, len(games)).progress
        verdicts = judge(game, winning=winning, threads=work.threads, progress=progress).verdicts
        mistakes += [m for seat in seats for m in verdicts[seat].mistakes if m.loss >= _LEAST_LOSS]
    puzzles: dict[Position, Puzzle] = {}
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.loss):
        position = _as_solo(mistake.position)
        puzzles.setdefault(position, Puzzle(position, mistake.move, is_own=True))
    return list(puzzles.values())


def _seeded(solver: Solver, seed: int) -> Iterator[Puzzle]:
    """Takes one puzzle from each game, so that the puzzles are as varied as the games."""
    games_without_puzzle = 0
    for number in count():
        games_without_puzzle += 1
        if found := list(_candidates(solver, Game(["Expert"], solver.rules, seed, number))):
            puzzle = found[(seed + number) % len(found)]
            # Under large rules the candidates come from an estimate, which may be wrong.
            verdict = judge_move(puzzle.position, puzzle.tempting)
            if verdict.kind == "mistake" and verdict.decision.loss >= _LEAST_LOSS:
                games_without_puzzle = 0
                yield puzzle
        if games_without_puzzle == _MOST_GAMES_WITHOUT_PUZZLE:
            return


def _candidates(solver: Solver, game: Game) -> Iterator[Puzzle]:
    """Plays the game as Expert, and yields each position in which the obvious move is costly."""
    beginner, easy = computer(Level.BEGINNER), computer(Level.EASY)
    while not game.over:
        if not game.position.dice:
            game.roll()
        now = game.position
        options, obvious = solver.advise(now), easy.choose(now)
        is_costly = advice_on(obvious, now, options).loss >= _LEAST_LOSS
        if is_costly and beginner.choose(now) == obvious:
            yield Puzzle(_as_solo(now), obvious, is_own=False)
        game.play(options[0].move)


def _as_solo(position: Position) -> Position:
    """The position with only the mover's card. No dice are held, as that would give a hint."""
    return Position((position.card,), 0, tuple(sorted(position.dice)), (), position.rolls_left)
