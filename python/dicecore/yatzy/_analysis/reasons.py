"""Computing the reasons for many moves of one player's game together."""

from collections.abc import Iterable
from contextlib import suppress

from ..._checks import Job
from ..._errors import OverBudgetError
from .._cards.moves import Move
from .._cards.position import Position
from .._players.comparison import Comparison
from .._players.explanation import is_quick_to_explain
from .._players.solver import solve

Played = tuple[Position, Move]


class Reasons:
    """The reasons for some moves, computed when they are first asked for and then kept.

    Explaining a move follows play to the end of the game, and the same pass can explain moves from
    later turns at little extra cost. So the first request explains those too. A second request
    suggests that more will come, and explains all that are left.

    Args:
        moves: Moves of one player, in order of play.
        exact: The `exact` that the game was reviewed with.
    """

    def __init__(self, moves: Iterable[Played], *, exact: bool) -> None:
        self._moves = list(moves)
        self._exact = exact
        self._found: dict[Played, Comparison] = {}

    def get(self, played: Played, work: Job) -> Comparison:
        """The reason for one of the moves. It is the same whichever moves share its pass."""
        if played not in self._found and len(together := self._to_explain_with(played)) > 1:
            with suppress(OverBudgetError):
                self._explain(together, work)
        if played not in self._found:
            self._explain([played], work)
        work.finish()
        return self._found[played]

    def _to_explain_with(self, played: Played) -> list[Played]:
        # A sampled reason would depend on the other moves in its pass.
        if not is_quick_to_explain(played[0].card):
            return [played]
        first_turn = 1 if self._found else played[0].turn
        return [
            (position, move)
            for position, move in self._moves
            if position.turn >= first_turn
            and (position, move) not in self._found
            and is_quick_to_explain(position.card)
        ]

    def _explain(self, moves: list[Played], work: Job) -> None:
        solver = solve(card=moves[0][0].card, exact=self._exact, threads=work.threads)
        self._found.update(zip(moves, solver._compare_all(moves, work), strict=True))
