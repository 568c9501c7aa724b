"""One move of a game, set beside the best move."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypedDict

from ..._checks import Progress, job
from ..._display import html
from ..._display.json_data import fields_dict
from ..._public import Frozen, public
from ..._text import spaced, tilde, when
from .._cards.moves import Advice, Move, MoveDict
from .._cards.position import Position
from .._players.comparison import Comparison, Gamble, GambleDict
from .._players.solver import Solver
from .reasons import Reasons

_MOST_MISTAKES_SHOWN = 5


class DecisionDict(TypedDict):
    """A `Decision` as plain data."""

    turn: int
    dice: list[int]
    rolls_left: int
    move: MoveDict
    best: MoveDict
    loss: float
    position_code: str
    exact: bool
    gamble: GambleDict | None


class _Fields(NamedTuple):
    turn: int
    position: Position
    move: Move
    best: Move
    loss: float


# Programs unpack a decision into its five fields, so anything more is an attribute.
@public
class Decision(_Fields, Frozen):
    """A move that a player made, and what it cost against the move with the best expected total.

    Attributes:
        turn: The player's turn, counted from 1.
        position: The position as the player saw it, before holding any dice for this move.
        move: The move made.
        best: The best move.
        loss: The expected points that `move` gave up.
        exact: False if `best` and `loss` come from an estimate.
        gamble: If the move was judged a gamble, the chances of winning that made it right.
    """

    exact: bool = True
    gamble: Gamble | None = None
    # Whether the review was asked to be exact. If so, the reason must be exact too.
    _asked_exact: bool = True
    # Shared by the mistakes and gambles of a verdict.
    _reasons: Reasons | None = None

    def reason(self, *, threads: int | None = None, progress: Progress | None = None) -> Comparison:
        """Compares the move with the best one, or with the second best if it was the best.

        The result prints as one line: where the points were lost or, for a gamble, the two chances
        of winning.

        Raises:
            DiceError: There was no other move.
        """
        played = self.position, self.move
        reasons = self._reasons or Reasons([played], exact=self._asked_exact)
        return replace(reasons.get(played, job(threads, progress)), gamble=self.gamble)

    def to_dict(self) -> DecisionDict:
        """The decision as plain JSON data."""
        now = self.position
        turn = {"dice": list(now.dice), "rolls_left": now.rolls_left}
        return fields_dict(self, DecisionDict, position_code=now.code, **turn)

    def _as_gamble(self, gamble: Gamble) -> "Decision":
        copy = Decision(*self)
        copy._set(**vars(self) | {"gamble": gamble})
        return copy

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_reasons"}

    def _repr_html_(self) -> str:
        return mistakes_html([self])


def decision_for(position: Position, chosen: Advice, best: Advice, solver: Solver) -> Decision:
    """The decision to play `chosen`, where the solver advised `best`."""
    decision = Decision(position.turn, position, chosen.move, best.move, chosen.loss)
    decision._set(exact=solver.exact, _asked_exact=solver._asked_exact)
    return decision


def share_reasons(decisions: Sequence[Decision]) -> None:
    """Lets one player's decisions, in order of play, have their reasons computed together."""
    if decisions:
        moves = [(decision.position, decision.move) for decision in decisions]
        reasons = Reasons(moves, exact=decisions[0]._asked_exact)
        for decision in decisions:
            decision._set(_reasons=reasons)


def mistakes_html(mistakes: Sequence[Decision]) -> str:
    """The first few mistakes, as a table for a notebook."""
    lines = [
        (d.turn, spaced(d.position.dice), d.position.rolls_left, d.move, d.best, _loss_text(d))
        for d in mistakes[:_MOST_MISTAKES_SHOWN]
    ]
    heading = ("Turn", "Dice", "Rolls left", "Played", "Best", "Loss")
    caption = when(
        len(mistakes) > len(lines), f"The costliest {len(lines)} of {len(mistakes)} mistakes"
    )
    return when(lines, html.table(lines, heading, caption, "rlrll"))


def _loss_text(decision: Decision) -> str:
    return f"{tilde(decision.exact)}{decision.loss:.2f}"
