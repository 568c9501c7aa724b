"""Positions to practise on: a player's own mistakes, and those where the obvious move is wrong."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import TypedDict

from ..._checks import Job, Progress, check_bool, check_int, check_type, job
from ..._dice.stream import DiceStream
from ..._public import public
from .._cards.moves import Advice, AdviceDict, Move, MoveDict
from .._cards.position import Position, PositionDict
from .._game import Game
from .._players.explanation import advice_on
from .._players.levels import Level, computer
from .._players.solver import Solver, solve
from .._rules import RulesLike, as_rules
from .judgement import judge

# A move that gives up less than this many points is not worth a question.
_COSTLY = 1.0
# After this many games in a row with no such move, the rules are taken to have none.
_MOST_BARREN_GAMES = 200


class PuzzleDict(TypedDict):
    """A `Puzzle` as plain data, with its answer."""

    position: PositionDict
    position_code: str
    tempting: MoveDict
    is_own: bool
    best: AdviceDict


@public
@dataclass(frozen=True)
class Puzzle:
    """A position in which a tempting move is wrong. The question is the best move for the mean.

    Args:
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

    def answer(self, move: Move) -> Advice:
        """Scores an answer.

        Args:
            move: One of `position.moves`.

        Returns:
            The move's advice. Its `loss` is what it gives up, which is 0 for a right answer.

        Raises:
            IllegalMoveError: A game would refuse the move.
        """
        return advice_on(move, self.position, self._options())

    def to_dict(self) -> PuzzleDict:
        """The puzzle and its answer as plain JSON data."""
        return {
            "position": self.position.to_dict(),
            "position_code": self.position.code,
            "tempting": self.tempting.to_dict(),
            "is_own": self.is_own,
            "best": self.best.to_dict(),
        }

    def _options(self) -> list[Advice]:
        now = self.position
        return solve(card=now.card).advise(now.card, now.dice, now.rolls_left)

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

    In each, the tempting move gives up at least a point. A seeded one arose in a game of Expert's,
    and its tempting move is the one that both Beginner and Easy would make.

    >>> puzzle = next(practice(seed=1))
    >>> puzzle.answer(puzzle.tempting).loss >= 1, puzzle.answer(puzzle.best.move).loss
    (True, 0.0)

    Args:
        games: The player's games, each with the index of their seat, or alone for every seat.
            They are judged now, under their own rules.
        rules: The rules of the seeded positions, which are solved now.
        seed: What fixes the seeded positions. By default the operating system draws one.
        most_mistakes: How many of the player's mistakes to take at most.
        winning: Whether to leave out gambles that were right for winning, as `judge` finds them.
        threads: By default, every core.
        progress: Is told the share done, from 0 to 1.

    Returns:
        An iterator, which ends only under rules so simple that the obvious move is always right.

    Raises:
        DiceError: A game has no such seat, or an argument is out of range.
        OverBudgetError: A table is past `dicecore.memory_budget()`.
    """
    rules, seed, work = as_rules(rules), DiceStream(seed).seed, job(threads, progress)
    winning, seats = check_bool("winning", winning), list(map(_seats, games))
    if most_mistakes is not None:
        most_mistakes = check_int("most_mistakes", most_mistakes, 0, 10**9)
    solver = solve(rules, threads, progress=work.stage(0, 2 if seats else 1).progress)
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
        mistakes += [m for seat in seats for m in verdicts[seat].mistakes if m.loss >= _COSTLY]
    puzzles: dict[Position, Puzzle] = {}
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.loss):
        position = _alone(mistake.position)
        puzzles.setdefault(position, Puzzle(position, mistake.move, is_own=True))
    return list(puzzles.values())


def _seeded(solver: Solver, seed: int) -> Iterator[Puzzle]:
    """One puzzle from each game, so that they are as varied as play is."""
    barren = 0
    for number in count():
        if found := list(_traps(solver, Game(["Expert"], solver.rules, seed, number))):
            yield found[(seed + number) % len(found)]
        barren = 0 if found else barren + 1
        if barren == _MOST_BARREN_GAMES:
            return


def _traps(solver: Solver, game: Game) -> Iterator[Puzzle]:
    """Plays a game as Expert, and gives the positions in which the obvious move is costly."""
    beginner, easy = computer(Level.BEGINNER), computer(Level.EASY)
    while not game.over:
        if not game.position.dice:
            game.roll()
        now = game.position
        options, obvious = solver.advise(now.card, now.dice, now.rolls_left), easy.choose(now)
        if advice_on(obvious, now, options).loss >= _COSTLY and beginner.choose(now) == obvious:
            yield Puzzle(_alone(now), obvious, is_own=False)
        game.play(options[0].move)


def _alone(position: Position) -> Position:
    """The mover's part of a position, with no dice held, since that would hint at an answer."""
    return Position((position.card,), 0, tuple(sorted(position.dice)), (), position.rolls_left)
