"""Best play for the mean."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ... import _core
from ..._checks import Dice, DiceLike, Progress, check_dice, check_int, job
from ..._display.drawn_list import DrawnList
from ..._errors import DiceError, IllegalMoveError, InvalidCardError
from ..._lazy import LazyModule
from ..._public import public
from ..._reading.documents import PathLike
from .._cards.card import Card, State, check_card
from .._cards.moves import Advice, Move
from .._cards.position import Position
from .._engine.compiling import moves_by_code
from .._engine.solutions import expert, fresh_solution, solution
from .._rules import Rules, RulesLike, as_rules

if TYPE_CHECKING:
    import numpy.typing as npt

    from .._cards import arrays as batch
    from . import explanation, solved_table
else:
    npt, batch = LazyModule("numpy.typing"), LazyModule("dicecore.yatzy._cards.arrays")
    explanation = LazyModule(f"{__package__}.explanation")
    solved_table = LazyModule(f"{__package__}.solved_table")


@public
class Solver:
    """A solved game. It never changes, so threads may share it, and it pickles as its rules.

    The constructor always solves afresh, whereas `solve` reuses a table that is in memory.

    Args:
        rules: A `Rules` value or a preset's name. A `card` brings its own.
        threads: By default, every core.
        card: Solves only what can follow this card.
        progress: Is told the share done, from 0 to 1.

    Raises:
        OverBudgetError: The table is past `dicecore.memory_budget()`. Nothing was allocated.
        InvalidCardError: The card is under other rules.
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        threads: int | None = None,
        *,
        card: Card | None = None,
        progress: Progress | None = None,
    ) -> None:
        root, work = start_card(rules, card), job(threads, progress)
        self._adopt(root, fresh_solution(root.rules, work, root._state))

    @classmethod
    def _of(cls, root: Card, solved: _core.Solution) -> Solver:
        solver = cls.__new__(cls)
        solver._adopt(root, solved)
        return solver

    def _adopt(self, root: Card, solved: _core.Solution) -> None:
        self._root = root
        self._rules = root.rules
        self._solution = solved
        self._expert = expert(solved)
        self._moves = moves_by_code(root.rules)

    @property
    def rules(self) -> Rules:
        """The rules that were solved."""
        return self._rules

    @property
    def card(self) -> Card:
        """The card that was solved from: an empty one, unless `solve` was given another."""
        return self._root

    def expected(self, card: Card | None = None) -> float:
        """The expected final total under best play.

        Args:
            card: A card between turns; by default the one that was solved from.

        Raises:
            InvalidCardError: The card is under other rules, or cannot follow the one solved from.
        """
        state = self._covered(check_card(self._root if card is None else card, self._rules))
        return state.total + self._solution.to_come(state)

    def advise(self, card: Card, dice: DiceLike, rolls_left: int) -> list[Advice]:
        """Every legal move with its expected final total, best first. It takes microseconds.

        Moves that agree to 12 digits are tied, and lose nothing. Among them a write comes before a
        keep, an earlier row before a later, fewer dice before more, and higher faces before lower.

        Args:
            card: The player's card.
            dice: The faces on the table, in any order.
            rolls_left: The rolls that the turn still has, saved ones included.

        Returns:
            A list, which a notebook draws as a table.

        Raises:
            DiceError: The card is full or not covered, or the dice or rolls do not fit the rules.
        """
        state, faces, rolls_left = check_decision(self._rules, card, dice, rolls_left)
        # `tuple.__new__` takes half the time of calling `Advice`, which is most of this call.
        moves, total, new = self._moves, state.total, tuple.__new__
        ranking = self._expert.rank(self._covered(state), faces, rolls_left)
        return DrawnList(
            [new(Advice, (moves[code], total + worth, loss)) for code, worth, loss in ranking]
        )

    def explain(
        self,
        card: Card,
        dice: DiceLike,
        rolls_left: int,
        move: Move | None = None,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> explanation.Explanation:
        """Splits a move's value exactly into its parts, by following best play on from it.

        On an empty card it takes a few solves' time, which about halves with each filled row.

        >>> why = solve("yacht").explain(Card(rules="yacht"), (2, 3, 4, 5, 5), rolls_left=1)
        >>> why.move, round(why.endings["large_straight"], 4)
        (Keep(faces=(2, 3, 4, 5)), 0.1667)

        Args:
            card: The player's card.
            dice: The faces on the table, in any order.
            rolls_left: The rolls that the turn still has, saved ones included.
            move: A legal move; by default the best.
            threads: By default, every core.
            progress: Is told the share done, from 0 to 1.

        Returns:
            The expected points of each row, the bonus and the extras, and how this turn ends.

        Raises:
            DiceError: `advise` would refuse the position, or the move is illegal.
            OverBudgetError: The work, about the size of the card's table, is past the budget.
        """
        position, options = self._options(card, dice, rolls_left)
        chosen = options[0] if move is None else explanation.advice_on(move, position, options)
        return explanation.explained(self._expert, position, [chosen], job(threads, progress))[0]

    def compare(
        self,
        card: Card,
        dice: DiceLike,
        rolls_left: int,
        move: Move | None = None,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> explanation.Comparison:
        """Says why the best move is better than another. It takes little longer than `explain`.

        Args:
            card: The player's card.
            dice: The faces on the table, in any order.
            rolls_left: The rolls that the turn still has, saved ones included.
            move: A legal move. If it is the best, or left out, the next best is taken.
            threads: By default, every core.
            progress: Is told the share done, from 0 to 1.

        Returns:
            Both moves' explanations, and the differences between them.

        Raises:
            DiceError: `explain` would refuse the move, or only one move is legal.
        """
        position, options = self._options(card, dice, rolls_left)
        best = options[0]
        other = best if move is None else explanation.advice_on(move, position, options)
        if len(options) == 1:
            raise DiceError(f"the only move is to {best.move}", code="only_move")
        pair = [best, options[1] if other is best else other]
        first, second = explanation.explained(self._expert, position, pair, job(threads, progress))
        return explanation.Comparison(first, second, pair[1].loss)

    def table(self) -> solved_table.SolvedTable:
        """The solved table as numpy arrays, over every card that play can reach from `card`.

        Cards that differ only in how their points are spread are one entry. The first entry is
        `card`, and full cards are included.

        >>> table = solve().table()
        >>> table["filled"].shape, round(float(table["to_come"][0]), 4)
        ((536448, 13), 254.5877)

        Returns:
            `filled`, `upper`, `armed` and `to_come`, and `saved_rolls` if the rules have them.

        Raises:
            OverBudgetError: The arrays are past `dicecore.memory_budget()`.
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
    ) -> batch.Evaluation:
        """Values every action of `n` positions at once. All but `dice` may be given once for all.

        Args:
            filled: `(n, rows)`: true for a filled row.
            upper: `(n,)`: the total of the upper rows.
            armed: `(n,)`: whether a further five alike pays.
            dice: `(n, dice)`: the faces.
            rolls_left: `(n,)`: the rolls that the turn still has, saved ones included.
            saved_rolls: `(n,)`: the cards' saved rolls, under rules that have them.
            threads: By default, every core.

        Raises:
            DiceError: An array has the wrong shape or type, or a position is impossible.
        """
        records = batch.pack(self._rules, filled, upper, armed, dice, rolls_left, saved_rolls)
        return batch.evaluate(self._expert, self._rules, records, job(threads))

    def save(self, path: PathLike) -> None:
        """Writes the table to a file of about `table_bytes`, for `load_solver`.

        Args:
            path: The file, which is replaced only once the new one is whole. It keeps its mode,
                and a link stays a link.

        Raises:
            OSError: The file cannot be written.
        """
        from .._engine.table_files import save_table

        solved = self._solution
        # The table in hand may have been solved from an earlier card.
        if not solved.starts_at(self._root._state):
            solved = Solver(self._rules, card=self._root)._solution
        save_table(path, self._root, solved)

    def _options(
        self, card: Card, dice: DiceLike, rolls_left: int
    ) -> tuple[Position, list[Advice]]:
        _, faces, rolls_left = check_decision(self._rules, card, dice, rolls_left)
        return Position((card,), 0, faces, (), rolls_left), self.advise(card, faces, rolls_left)

    def _covered(self, state: State) -> State:
        solved = self._root._state.filled
        if solved and (solved & ~state.filled or not self._solution.covers(state)):
            message = "that card cannot follow the one that was solved"
            raise InvalidCardError(message, code="card_not_covered", parameter="card")
        return state

    def __reduce__(self) -> tuple[object, ...]:
        return partial(solve, card=self._root) if self._root.points else solve, (self._rules,)

    def __repr__(self) -> str:
        return f"Solver({self._rules!r}{f', card={self._root!r}' if self._root.points else ''})"


@public
def solve(
    rules: RulesLike = "standard",
    threads: int | None = None,
    *,
    card: Card | None = None,
    progress: Progress | None = None,
) -> Solver:
    """Solves a game exactly, unless its table is in memory.

    Five-dice presets take a fraction of a second. The time grows with `table_bytes`.

    >>> round(solve().expected(), 9)
    254.587728734

    Args:
        rules: A `Rules` value or a preset's name. A `card` brings its own.
        threads: By default, every core.
        card: Solves only what can follow this card, which is quick for a late one.
        progress: Is told the share done, from 0 to 1.

    Returns:
        The solver.

    Raises:
        OverBudgetError: The table is past `dicecore.memory_budget()`. Nothing was allocated.
        InvalidCardError: The card is under other rules.
    """
    root = start_card(rules, card)
    return Solver._of(root, solution(root.rules, job(threads, progress), root._state))


def load_solver(path: PathLike) -> Solver:
    """The solver that `Solver.save` wrote. Its table then serves `solve` and the levels too.

    Args:
        path: The file.

    Returns:
        A solver from the card that the table was solved from.

    Raises:
        InvalidSaveError: The file is no table, or is damaged, cut off or from a newer version.
        UnreadableInputError: The file cannot be read.
        OverBudgetError: The table is past `dicecore.memory_budget()`.
    """
    from .._engine.table_files import load_table

    return Solver._of(*load_table(path))


def start_card(rules: RulesLike, card: Card | None) -> Card:
    """The card to start from. It brings its rules, unless others than the default are named."""
    if card is None:
        return Card(rules=as_rules(rules))
    if not (isinstance(card, Card) and rules == "standard"):
        check_card(card, as_rules(rules))
    return card


def check_decision(
    rules: Rules, card: Card, dice: DiceLike, rolls_left: int
) -> tuple[State, Dice, int]:
    """A moment at which a player must move, as the native module takes it."""
    state, faces = check_card(card, rules), check_dice(dice, rules.dice)
    if not card.open_rows:
        raise IllegalMoveError("the card is full, so there is no move", code="card_full")
    return state, faces, check_int("rolls_left", rolls_left, 0, rules.rolls - 1 + card.saved_rolls)
