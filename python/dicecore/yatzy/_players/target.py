"""Best play for reaching a total."""

from ... import _core
from ..._checks import Dice, DiceLike, Job, Progress, check_int, check_type, job
from ..._display.drawn_list import DrawnList
from ..._errors import InvalidRulesError
from ..._public import public
from ..._tables.cache import CACHE, Key
from .._cards.card import Card, State, check_card
from .._cards.moves import Chance, Move
from .._cards.position import Position
from .._engine.compiling import moves_by_code, native_rules
from .._engine.solutions import expert, solution_for_play
from .._rules import Rules, RulesLike, as_rules
from .solver import check_decision

MAX_TARGET = 50_000


@public
class Chase:
    """The play that gives the best chance of a total of at least `target`. It is a `Player`.

    The first question solves all that can follow its card, and no more. Later questions reuse
    that table if it covers their card, as it does every card later in the same game.

    The constructor takes what `solve_target` does: `target`, `rules`, `threads` and `progress`.
    """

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
        refuse_saved_rolls("play for a target", self._rules)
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
        """The best chance from a `card` between turns, or from an empty one."""
        state = check_card(Card(rules=self._rules) if card is None else card, self._rules)
        return self._covering(state).probability(state)

    def advise(self, card: Card, dice: DiceLike, rolls_left: int) -> list[Chance]:
        """Every legal move with its chance, best first. Of equal chances, the best mean leads.

        Args:
            card: The player's card.
            dice: The faces on the table, in any order.
            rolls_left: The rolls that the turn still has.

        Raises:
            DiceError: The card is full or under other rules, or the dice or rolls do not fit them.
        """
        decision = check_decision(self._rules, card, dice, rolls_left)
        ranking = self._covering(card._state).rank(*decision)
        return best_mean_first(self._rules, decision, ranking, self._job.threads)

    def choose(self, position: Position, /) -> Move:
        """The first move that `advise` gives for a `position` with the dice rolled."""
        check_type(position, Position)._check_rolled()
        # An executor unpickles a player anew for each piece, so its table must outlive it.
        self._covering(check_card(position.card, self._rules), keep=True)
        return self.advise(position.card, position.dice, position.rolls_left)[0].move

    def _covering(self, state: State, keep: bool = False) -> _core.Chase:
        table = self._table
        if table is None or not table.covers(state):
            # The old table goes first, so that the two are never in memory together.
            table = self._table = None
            rules, target = native_rules(self._rules), self._target
            table = self._table = CACHE.get(
                Key(f"target {target}{' or a draw' * self._DRAWS}", self._rules),
                lambda table: table.covers(state),
                lambda: _core.Chase.bytes_needed(rules, target, state),
                lambda: _core.Chase(rules, target, self._DRAWS, state, self._job),
                keep=keep,
            )
        return table

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._target, self._rules)

    def __repr__(self) -> str:
        return f"Chase({self._target}, {self._rules!r})"


class _Overtake(Chase):
    """A chase in which one point short is a draw, and counts half."""

    _DRAWS = True


def overtake(total: int, position: Position, work: Job) -> list[Chance]:
    """The advice for beating a total that is final."""
    chase = _Overtake(total + 1, position.rules, work.threads, progress=work.progress)
    card = position.card
    chase._covering(card._state, keep=True)
    return chase.advise(card, position.dice, position.rolls_left)


def solve_target(
    target: int,
    rules: RulesLike = "standard",
    threads: int | None = None,
    *,
    progress: Progress | None = None,
) -> Chase:
    """The play for a total of at least `target`, solved exactly when it is first asked.

    From an empty card that takes about a hundred times the time and the memory of `solve`, and a
    question that would pass the memory budget raises `OverBudgetError`.

    >>> round(solve_target(200, "yacht").probability(), 4)
    0.2181

    Args:
        target: The total to reach, up to 50,000.
        rules: A `Rules` value or a preset's name.
        threads: By default, every core.
        progress: Is told the share done of each table that is solved.

    Raises:
        InvalidRulesError: The rules have saved rolls.
    """
    return Chase(target, rules, threads, progress=progress)


def best_mean_first(
    rules: Rules,
    decision: tuple[State, Dice, int],
    ranking: list[tuple[int, float, float]],
    threads: int,
    rounding: float = 0.0,
) -> list[Chance]:
    """A native ranking by chance, with the moves within `rounding` of the best in order of mean."""
    chances = {code: min(chance, 1.0) for code, chance, _ in ranking}
    tied = {code for code, _, loss in ranking if loss <= rounding}
    if len(tied) > 1:
        by_mean = expert(solution_for_play(rules, job(threads), decision[0])).rank(*decision)
        best = chances[ranking[0][0]]
        others = {code: chance for code, chance in chances.items() if code not in tied}
        chances = {code: best for code, _, _ in by_mean if code in tied} | others
    moves = moves_by_code(rules)
    return DrawnList([Chance(moves[code], chance) for code, chance in chances.items()])


def refuse_saved_rolls(what: str, rules: Rules) -> None:
    """Tables by points would need a copy for each number of saved rolls."""
    if rules.saved_rolls:
        message = f"{what} does not support saved rolls, which {rules.name} has"
        raise InvalidRulesError(message, code="unsupported_rules", parameter="rules")
