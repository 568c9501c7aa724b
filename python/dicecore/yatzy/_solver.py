"""Best play for the mean."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _core
from .._checks import Dice, DiceLike, Progress, check_dice, check_int, job
from ._card import Card, State, check_card
from ._engine.tables import expert, moves_by_code, native_rules, solution
from ._moves import Advice
from ._rules import Rules, RulesLike, as_rules

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._batch import Evaluation


class Solver:
    """A solved game. It never changes, so threads may share it, and it pickles as its rules.

    The constructor always solves afresh; `solve` reuses recent solutions.
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        threads: int | None = None,
        *,
        progress: Progress | None = None,
    ) -> None:
        rules = as_rules(rules)
        self._adopt(rules, _core.Solution(native_rules(rules), job(threads, progress)))

    def _adopt(self, rules: Rules, solved: _core.Solution) -> None:
        self._rules = rules
        self._solution = solved
        self._expert = expert(solved)
        self._moves = moves_by_code(rules)

    @property
    def rules(self) -> Rules:
        """The rules that were solved."""
        return self._rules

    def expected(self, card: Card | None = None) -> float:
        """The expected final total from a card between turns, or from an empty one."""
        state = check_card(Card(rules=self._rules) if card is None else card, self._rules)
        return state.total + self._solution.to_come(state)

    def advise(self, card: Card, dice: DiceLike, rolls_left: int) -> list[Advice]:
        """Every legal move, best first.

        Moves that agree to 12 digits are tied, and lose nothing. Among them a write comes before a
        keep, an earlier row before a later, fewer dice before more, and higher faces before lower.
        """
        state, faces, rolls_left = check_decision(self._rules, card, dice, rolls_left)
        # `tuple.__new__` takes half the time of calling `Advice`, which is most of this call.
        moves, total, new = self._moves, state.total, tuple.__new__
        return [
            new(Advice, (moves[code], total + worth, loss))
            for code, worth, loss in self._expert.rank(state, faces, rolls_left)
        ]

    def evaluate(
        self,
        *,
        filled: ArrayLike,
        upper: ArrayLike,
        armed: ArrayLike,
        dice: ArrayLike,
        rolls_left: ArrayLike,
        threads: int | None = None,
    ) -> Evaluation:
        """Values every action of `n` positions at once.

        `filled` is `(n, rows)` and true for a filled row; `dice` is `(n, 5)`. The others are `(n,)`
        or one value for all: the upper total, whether a further five alike pays, the rolls left.
        """
        from ._batch import evaluate, pack

        records = pack(self._rules, filled, upper, armed, dice, rolls_left)
        return evaluate(self._expert, self._rules, records, job(threads))

    def __reduce__(self) -> tuple[object, ...]:
        return solve, (self._rules,)

    def __repr__(self) -> str:
        return f"Solver({self._rules!r})"


def solve(
    rules: RulesLike = "standard", threads: int | None = None, *, progress: Progress | None = None
) -> Solver:
    """Solves the whole game exactly, unless it is among the last few solved.

    >>> round(solve().expected(), 9)
    254.587728734
    """
    rules = as_rules(rules)
    solver = Solver.__new__(Solver)
    solver._adopt(rules, solution(rules, job(threads, progress)))
    return solver


def check_decision(
    rules: Rules, card: Card, dice: DiceLike, rolls_left: int
) -> tuple[State, Dice, int]:
    """A moment at which a player must move, as the native module takes it."""
    state = check_card(card, rules)
    return state, check_dice(dice), check_int("rolls_left", rolls_left, 0, rules.rolls - 1)
