"""Best play for reaching a total."""

from ... import _core
from ..._checks import Dice, DiceLike, Job, Progress, check_int, check_type, job
from ..._display.drawn_list import DrawnList
from ..._public import public
from ..._tables.cache import Key
from .._cards.card import Card, State, check_card
from .._cards.moves import Chance, Move
from .._cards.position import Position
from .._engine.compiling import moves_by_code, native_rules
from .._engine.tables import (
    advice_table,
    best_play,
    find_or_build,
    is_quick_search,
    solution_for_move,
)
from .._rules import Rules, RulesLike, as_rules
from .solver import check_decision

MAX_TARGET = 50_000


@public
class Chase:
    """A player that maximises the chance of a total of at least `target`.

    The first question solves its card and all that can follow it, and later questions about those
    cards reuse the table. The constructor takes the arguments of `solve_target`.
    """

    # Whether falling one point short counts as half a success.
    _DRAWS = False

    def __init__(
        self,
        target: int,
        rules: RulesLike = "standard",
        threads: int | None = None,
        *,
        progress: Progress | None = None,
    ) -> None:
        self._target = check_int("target", target, 0, MAX_TARGET)
        self._rules = as_rules(rules)
        self._job = job(threads, progress)
        self._table: _core.Chase | None = None

    @property
    def target(self) -> int:
        """The total to reach."""
        return self._target

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._rules

    def probability(self, card: Card | None = None) -> float:
        """The best chance from a card between turns, by default an empty one."""
        state = check_card(Card(rules=self._rules) if card is None else card, self._rules)
        return self._table_for(state).probability(state)

    def advise(
        self, card: Card | Position, dice: DiceLike | None = None, rolls_left: int | None = None
    ) -> list[Chance]:
        """Every legal move with its chance, best first. It takes the arguments of `Solver.advise`.

        Of moves with the best chance, the one with the higher expected score comes first.

        Raises:
            DiceError: The card is full or under other rules, or the dice or rolls do not fit them.
        """
        decision = check_decision(self._rules, card, dice, rolls_left)
        ranking = self._table_for(decision[0]).rank(*decision)
        return break_ties_by_score(self._rules, decision, ranking, self._job.threads)

    def choose(self, position: Position, /) -> Move:
        """The first move that `advise` gives."""
        return self.advise(check_type(position, Position))[0].move

    def _table_for(self, state: State) -> _core.Chase:
        table = self._table
        if table is None or not table.covers(state):
            # Letting go of the old table allows the cache to free it, if the new one needs room.
            table = self._table = None
            rules, target = native_rules(self._rules), self._target
            table = self._table = find_or_build(
                Key(f"target {target}{' or a draw' * self._DRAWS}", self._rules),
                lambda table: table.covers(state),
                lambda: _core.Chase.bytes_needed(rules, target, state),
                lambda work: _core.Chase(rules, target, self._DRAWS, state, work),
                self._job,
            )
        return table

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._target, self._rules)

    def __repr__(self) -> str:
        return f"Chase({self._target}, {self._rules!r})"


def solve_target(
    target: int,
    rules: RulesLike = "standard",
    threads: int | None = None,
    *,
    progress: Progress | None = None,
) -> Chase:
    """The best play for a total of at least `target`, solved exactly when it is first asked.

    From an empty card that takes about a hundred times the time and memory of `solve`. The table
    stays in the cache. A question whose table does not fit raises `OverBudgetError`.

    >>> round(solve_target(200, "yacht").probability(), 4)
    0.2181

    Args:
        target: Up to 50,000.
        progress: Is told the fraction done of each table that is solved.
    """
    return Chase(target, rules, threads, progress=progress)


class _ChaseOrDraw(Chase):
    _DRAWS = True


def advice_to_beat(total: int, position: Position, work: Job) -> list[Chance]:
    """The advice for beating a rival's final total. A draw counts as half a win."""
    chase = _ChaseOrDraw(total + 1, position.rules, work.threads, progress=work.progress)
    return chase.advise(position)


def is_quick_to_beat(total: int, card: Card) -> bool:
    """Whether `advice_to_beat` takes no more than a moment."""
    size = _core.Chase.bytes_needed(native_rules(card.rules), total + 1, card._state)
    return is_quick_search(size, [card])


def break_ties_by_score(
    rules: Rules,
    decision: tuple[State, Dice, int],
    ranking: list[tuple[int, float, float]],
    threads: int,
    tolerance: float = 0.0,
) -> list[Chance]:
    """A native ranking as advice. Moves within `tolerance` of the best go by expected score."""
    chances = {code: min(chance, 1.0) for code, chance, _ in ranking}
    tied = {code for code, _, loss in ranking if loss <= tolerance}
    if len(tied) > 1:
        solution = solution_for_move(advice_table(rules, decision[0]), threads)
        by_score = [code for code, _, _ in best_play(solution).rank(*decision) if code in tied]
        others = {code: chance for code, chance in chances.items() if code not in tied}
        chances = dict.fromkeys(by_score, chances[ranking[0][0]]) | others
    moves = moves_by_code(rules)
    return DrawnList([Chance(moves[code], chance) for code, chance in chances.items()])
