"""Best play for the highest expected score."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from ... import _core
from ..._checks import (
    Dice,
    DiceLike,
    Job,
    Progress,
    check_bool,
    check_dice,
    check_int,
    check_type,
    job,
)
from ..._display.drawn_list import DrawnList, EstimatedList
from ..._errors import IllegalMoveError, InvalidCardError
from ..._lazy import LazyModule, npt
from ..._public import public
from ..._reading.documents import PathLike
from .._cards.card import Card, State, check_card, start_card
from .._cards.moves import Advice, Keep, Move, Write
from .._cards.position import Position
from .._engine.compiling import moves_by_code
from .._engine.tables import ExactTable, ScoreTable, advice_table, best_play
from .._rules import Rules, RulesLike

if TYPE_CHECKING:
    from .._cards import arrays
    from .._engine import table_files
    from . import comparison, explanation, solved_table
else:
    arrays = LazyModule("dicecore.yatzy._cards.arrays")
    table_files = LazyModule("dicecore.yatzy._engine.table_files")
    comparison = LazyModule(f"{__package__}.comparison")
    explanation = LazyModule(f"{__package__}.explanation")
    solved_table = LazyModule(f"{__package__}.solved_table")


@public
class Solver:
    """A solved game, and a player that follows it. It never changes, so threads may share it.

    The constructor takes the arguments of `solve`, but never reuses a table that is in memory.
    A pickle holds only those arguments, so unpickling calls `solve`.
    """

    def __init__(
        self,
        rules: RulesLike | None = None,
        threads: int | None = None,
        *,
        card: Card | None = None,
        exact: bool = True,
        progress: Progress | None = None,
    ) -> None:
        root, work = start_card(rules, card), job(threads, progress)
        solution = _table_for(root, exact).get(work, accept=lambda _: False, keep=False)
        self._assign(root, solution, exact)

    @classmethod
    def _of(cls, root: Card, solution: _core.Solution, asked_exact: bool = True) -> Solver:
        solver = cls.__new__(cls)
        solver._assign(root, solution, asked_exact)
        return solver

    def _assign(self, root: Card, solution: _core.Solution, asked_exact: bool) -> None:
        # Unless the caller asked for exact figures, explanations that would be slow are estimated.
        self._asked_exact = asked_exact and solution.is_exact()
        self._root = root
        self._rules = root.rules
        self._solution = solution
        self._expert = best_play(solution)
        self._moves = moves_by_code(root.rules)
        self._advice_list = DrawnList if solution.is_exact() else EstimatedList

    @property
    def rules(self) -> Rules:
        """The rules that were solved."""
        return self._rules

    @property
    def card(self) -> Card:
        """The card that was solved from: an empty one, unless `solve` was given another."""
        return self._root

    @property
    def exact(self) -> bool:
        """Whether its figures are exact. If not, they are all estimates, whatever the card."""
        return self._solution.is_exact()

    def expected(self, card: Card | None = None) -> float:
        """The expected final total from a card between turns, by default the one solved from.

        Raises:
            InvalidCardError: The card is under other rules, or cannot follow the one solved from.
        """
        state = self._check_covered(check_card(self._root if card is None else card, self._rules))
        return state.total + self._solution.to_come(state)

    def advise(
        self, card: Card | Position, dice: DiceLike | None = None, rolls_left: int | None = None
    ) -> list[Advice]:
        """Every legal move with its expected final total, best first. It takes microseconds.

        Moves that agree to 12 digits are tied, and lose nothing. Among them a write comes before a
        keep, an earlier row before a later, fewer dice before more, and higher faces before lower.

        Args:
            card: The player's card. Or give just a `Position`, which has all three arguments.
            dice: The faces on the table, in any order.
            rolls_left: The rolls that the turn still has, saved ones included.

        Raises:
            DiceError: The card is full or not covered, or the dice or rolls do not fit the rules.
        """
        state, faces, rolls_left = check_decision(self._rules, card, dice, rolls_left)
        # `tuple.__new__` takes half the time of calling `Advice`, which is most of this call.
        moves, total, new = self._moves, state.total, tuple.__new__
        ranking = self._expert.rank(self._check_covered(state), faces, rolls_left)
        return self._advice_list(
            [new(Advice, (moves[code], total + value, loss)) for code, value, loss in ranking]
        )

    def choose(self, position: Position, /) -> Move:
        """The first move that `advise` gives."""
        state, dice, rolls_left = check_decision(self._rules, check_type(position, Position))
        return self._moves[self._expert.choose(self._check_covered(state), dice, rolls_left)]

    def explain(
        self,
        card: Card | Position,
        dice: DiceLike | Move | None = None,
        rolls_left: int | None = None,
        move: Move | None = None,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> explanation.Explanation:
        """Splits a move's expected total into the rows, the bonus and the extra payments.

        Call it as `explain(position, move)` or `explain(card, dice, rolls_left, move)`. The move
        is by default the best. On an empty card it takes a few times as long as `solve`, and that
        about halves with each filled row. Under large rules, a solver made with `exact=False`
        estimates the parts until few rows are open.

        >>> why = solve("yacht").explain(Card(rules="yacht"), (2, 3, 4, 5, 5), rolls_left=1)
        >>> why.move, round(why.endings["large_straight"], 4)
        (Keep(faces=(2, 3, 4, 5)), 0.1667)

        Raises:
            DiceError: `advise` would refuse the position, or the move is illegal.
            OverBudgetError: The work, about the size of the card's table, does not fit the budget.
        """
        position, move = self._position_and_move(card, dice, rolls_left, move)
        options = self.advise(position)
        chosen = options[0] if move is None else explanation.advice_on(move, position, options)
        return self._explain_all([(position, chosen)], job(threads, progress))[0]

    def compare(
        self,
        card: Card | Position,
        dice: DiceLike | Move | None = None,
        rolls_left: int | None = None,
        move: Move | None = None,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> comparison.Comparison:
        """Says why the best move is better than `move`. It takes the arguments of `explain`.

        If `move` is the best, or is left out, the best is compared with the next best.

        Raises:
            DiceError: `explain` would refuse the move, or only one move is legal.
        """
        asked = self._position_and_move(card, dice, rolls_left, move)
        return self._compare_all([asked], job(threads, progress))[0]

    def table(self) -> solved_table.SolvedTable:
        """The table as numpy arrays, over every card that play can reach from `card`.

        Cards with the same rows filled share an entry, unless they differ in a way that affects
        the points to come. The first entry is `card`, and full cards are included.

        >>> table = solve().table()
        >>> table["filled"].shape, round(float(table["to_come"][0]), 4)
        ((536448, 13), 254.5877)

        Raises:
            OverBudgetError: The arrays do not fit in `dicecore.memory_budget()`.
        """
        return solved_table.solved_table(self._solution, self._root, job())

    def evaluate(
        self,
        *,
        filled: npt.ArrayLike,
        upper: npt.ArrayLike,
        armed: npt.ArrayLike,
        dice: npt.ArrayLike,
        rolls_left: npt.ArrayLike,
        saved_rolls: npt.ArrayLike | None = None,
        threads: int | None = None,
    ) -> arrays.Evaluation:
        """Values every action of `n` positions at once. All but `dice` may be given once for all.

        Args:
            filled: `(n, rows)`: true for a filled row.
            upper: `(n,)`: the total of the upper rows.
            armed: `(n,)`: whether a further five alike pays.
            dice: `(n, dice)`: the faces.
            rolls_left: `(n,)`: the rolls that the turn still has, saved ones included.
            saved_rolls: `(n,)`: the cards' saved rolls, under rules that have them.

        Raises:
            DiceError: An array has the wrong shape or type, or a position is impossible.
        """
        records = arrays.pack(self._rules, filled, upper, armed, dice, rolls_left, saved_rolls)
        return arrays.evaluate(self._expert, self._rules, records, job(threads))

    def save(self, path: PathLike) -> None:
        """Writes the table to a file, for `load_solver`. An old file is replaced atomically.

        Raises:
            OSError: The file cannot be written.
        """
        solution, root = self._solution, self._root._state
        # The cache may have supplied a bigger table, solved from an earlier card.
        if self.exact and not solution.starts_at(root):
            solution = Solver(card=self._root)._solution
        table_files.save_table(path, self._root, solution)

    def _position_and_move(
        self,
        card: Card | Position,
        dice: DiceLike | Move | None,
        rolls_left: int | None,
        move: Move | None,
    ) -> tuple[Position, Move | None]:
        """The arguments of `explain`, from either way of calling it."""
        if isinstance(dice, Keep | Write):
            if move is not None:
                raise TypeError("expected one move, not two")
            dice, move = None, dice
        _, faces, rolls_left = check_decision(self._rules, card, dice, rolls_left)
        own_card = card.card if isinstance(card, Position) else card
        return Position((own_card,), 0, faces, (), rolls_left), move

    def _compare_all(
        self, moves: Sequence[tuple[Position, Move | None]], work: Job
    ) -> list[comparison.Comparison]:
        """Compares several moves of one player's game, in order of play, at the cost of one."""
        asked = [
            (position, advice)
            for position, move in moves
            for advice in comparison.pair_to_compare(position, move, self.advise(position))
        ]
        found = self._explain_all(asked, work)
        return [
            comparison.Comparison(best, other, advice.loss)
            for best, other, (_, advice) in zip(found[::2], found[1::2], asked[1::2], strict=True)
        ]

    def _explain_all(
        self, moves: Sequence[tuple[Position, Advice]], work: Job
    ) -> list[explanation.Explanation]:
        first = moves[0][0].card
        exact = self._asked_exact or (self.exact and explanation.is_quick_to_explain(first))
        return explanation.explain_moves(self._expert, moves, work, exact=exact)

    def _check_covered(self, state: State) -> State:
        # The table may cover more than was asked for, which must not change what is refused.
        filled = self._root._state.filled
        if filled and self.exact and (filled & ~state.filled or not self._solution.covers(state)):
            message = "that card cannot follow the one that was solved"
            raise InvalidCardError(message, code="card_not_covered", parameter="card")
        return state

    def __reduce__(self) -> tuple[object, ...]:
        return partial(solve, card=self._root, exact=self._asked_exact), ()

    def __repr__(self) -> str:
        card = f", card={self._root!r}" if self._root.points else ""
        return f"Solver({self._rules!r}{card}{'' if self.exact else ', exact=False'})"


@public
def solve(
    rules: RulesLike | None = None,
    threads: int | None = None,
    *,
    card: Card | None = None,
    exact: bool = True,
    progress: Progress | None = None,
) -> Solver:
    """Finds the best play for the highest expected score, or reuses a table that is in memory.

    The presets with five dice take a fraction of a second. The time grows with `table_bytes`.

    >>> round(solve().expected(), 9)
    254.587728734

    Args:
        rules: By default those of `card`, or else the standard ones.
        card: Solves only this card and those that can follow it, which is quick for a late one.
        exact: If false, a quick estimate takes the place of an exact table of over 16 MiB.
            `Solver.exact` tells which you got.

    Raises:
        OverBudgetError: The table does not fit in `dicecore.memory_budget()`. Nothing was solved.
        InvalidCardError: The card is under other rules than `rules`.
    """
    root = start_card(rules, card)
    return Solver._of(root, _table_for(root, exact).get(job(threads, progress)), exact)


def load_solver(path: PathLike) -> Solver:
    """The solver that `Solver.save` wrote. Its table then serves `solve` and the levels too.

    Raises:
        InvalidSaveError: The file is not a table, or is damaged or from a newer version.
        UnreadableInputError: The file cannot be read.
        OverBudgetError: The table does not fit in `dicecore.memory_budget()`.
    """
    return Solver._of(*table_files.load_table(path))


def check_decision(
    rules: Rules, card: Card | Position, dice: DiceLike | None = None, rolls_left: int | None = None
) -> tuple[State, Dice, int]:
    """Checks the arguments of `advise`, and returns them as the native module takes them."""
    if isinstance(card, Position):
        if dice is not None or rolls_left is not None:
            raise TypeError("a position has its own dice and rolls_left, so leave them out")
        card._check_rolled()
        dice, rolls_left, card = card.dice, card.rolls_left, card.card
    state = check_card(card, rules)
    if dice is None or rolls_left is None:
        raise TypeError("expected a position, or else a card with both dice and rolls_left")
    faces = check_dice(dice, rules.dice)
    if not card.open_rows:
        raise IllegalMoveError("the card is full, so there is no move", code="card_full")
    return state, faces, check_int("rolls_left", rolls_left, 0, rules.rolls - 1 + card.saved_rolls)


def _table_for(card: Card, exact: bool) -> ScoreTable:
    kind = ExactTable if check_bool("exact", exact) else advice_table
    return kind(card.rules, card._state)
