"""Best play in a game for two."""

from functools import lru_cache
from itertools import permutations
from typing import TypeAlias

from ... import _core
from ..._checks import Progress, check_type, job
from ..._errors import DiceError
from ..._public import public
from ..._tables.cache import Key
from .._cards.card import State, check_card
from .._cards.moves import Chance
from .._cards.position import Position, turn_of
from .._engine.compiling import native_rules
from .._engine.tables import find_or_build, is_quick_search
from .._rules import Rules
from .solver import check_decision
from .target import break_ties_by_score

# The mover's card, and then the rival's.
_States: TypeAlias = tuple[State, State]

# A share is computed as 1 minus the rival's, so even a tiny one has the rounding error of 1.
_ROUNDING = 1e-14


@public
class Duel:
    """A game for two, solved from one position on. A share counts a draw as half a win.

    It never changes, so threads may share it. The constructor takes the arguments of `solve_duel`,
    and a pickle holds only the position.
    """

    def __init__(
        self, position: Position, *, threads: int | None = None, progress: Progress | None = None
    ) -> None:
        work, rules = job(threads, progress), _check_for_two(position).rules
        self._position, self._threads = position, work.threads
        self._table: _core.Duel | None = None
        if not position.over:
            states = _next_turn(position)
            self._table = find_or_build(
                Key("duel", rules),
                lambda table: table.covers(states),
                lambda: _bytes_needed(rules, states),
                lambda work: _core.Duel(native_rules(rules), states, work),
                work,
            )

    @property
    def position(self) -> Position:
        """The position that was solved from."""
        return self._position

    def share(self, position: Position) -> float:
        """The share of the player to move, if both sides play best from here on.

        Args:
            position: The one that was solved from or a later one, mid-turn or even finished.

        Raises:
            DiceError: The position cannot follow the one that was solved from.
        """
        if self._check(position).over:
            return final_shares(position)[position.player]
        if not position.card.open_rows:
            return 1 - self._table_for(position).share(_next_turn(position))
        if position.dice:
            return min(self._rank(position)[0][1], 1.0)
        return self._table_for(position).share(_next_turn(position))

    def advise(self, position: Position) -> list[Chance]:
        """Every legal move with its share, best first.

        Of moves with the best share, the one with the higher expected score comes first.

        Args:
            position: The one that was solved from or a later one, with dice on the table.

        Raises:
            IllegalMoveError: The dice have not been rolled, or the game is over.
            DiceError: The position cannot follow the one that was solved from.
        """
        rules = self._check(position).rules
        decision = check_decision(rules, position)
        return break_ties_by_score(rules, decision, self._rank(position), self._threads, _ROUNDING)

    def _check(self, position: Position) -> Position:
        check_card(_check_for_two(position).card, self._position.rules)
        return position

    def _rank(self, position: Position) -> list[tuple[int, float, float]]:
        mover, rival = _next_turn(position)
        return self._table_for(position).rank(mover, position.dice, position.rolls_left, rival)

    def _table_for(self, position: Position) -> _core.Duel:
        states = _next_turn(position)
        # The table may cover more than was asked for, which must not change what is refused.
        if self._table and self._table.covers(states) and _follows(position, self._position):
            return self._table
        message = "that position cannot follow the one that was solved"
        raise DiceError(message, code="position_not_covered", parameter="position")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._position,)

    def __repr__(self) -> str:
        return f"Duel({self._position!r})"


def solve_duel(
    position: Position, *, threads: int | None = None, progress: Progress | None = None
) -> Duel:
    """Solves a game for two exactly, with both sides playing to win.

    The result answers for this position and all that can follow it. Three open rows a side take
    less time than `solve`, and each further row can cost 20 times as much.

    >>> from dicecore.yatzy import Card, Rules
    >>> rules = Rules("yacht")
    >>> card = Card(dict.fromkeys(set(rules.rows) - {"choice", "sixes"}, 0), rules=rules)
    >>> position = Position((card, card), player=0, dice=(), held=(), rolls_left=3)
    >>> round(solve_duel(position).share(position), 4)
    0.4919

    Args:
        position: Any moment of a game for two, or of one in which all but two have resigned.

    Raises:
        OverBudgetError: The table does not fit in `dicecore.memory_budget()`. Nothing was solved.
        DiceError: The game is not between two players.
    """
    return Duel(position, threads=threads, progress=progress)


def is_quick_duel(position: Position) -> bool:
    """Whether two players are left in an unfinished game, and solving it takes only a moment."""
    cards = [position.card, *position._rivals]
    if len(cards) != 2:
        return False
    return is_quick_search(_bytes_needed(position.rules, _next_turn(position)), cards)


def final_shares(position: Position) -> tuple[float, ...]:
    """Each player's share of a finished game."""
    winners = position.winners
    return tuple(1 / len(winners) if s in winners else 0.0 for s in range(len(position.cards)))


@lru_cache(maxsize=64)
def _bytes_needed(rules: Rules, states: _States) -> int:
    return _core.Duel.bytes_needed(native_rules(rules), states)


def _check_for_two(position: Position) -> Position:
    players = len(check_type(position, Position).cards)
    if players == 1 or len(position._rivals) > 1:
        message = f"a duel is between two players, not {players - len(position.out) or 1}"
        raise DiceError(message, code="player_count", parameter="position")
    return position


def _next_turn(position: Position) -> _States:
    """The states at the start of this turn, or of the rival's if the mover's card is full."""
    start = turn_of(position.cards, position.player, position.out)
    return start.card._state, start._rivals[0]._state


def _follows(later: Position, earlier: Position) -> bool:
    """Whether each earlier card's points are all on a later card, in either seat."""
    olds = [earlier.card, *earlier._rivals]
    return any(
        all(old.points.items() <= new.points.items() for old, new in zip(olds, news, strict=True))
        for news in permutations([later.card, *later._rivals])
    )
