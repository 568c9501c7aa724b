"""Telling luck from skill, by following the expected final total through a game."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from ..._checks import Dice, Progress, check_type, job
from ..._display import html as _html
from ..._display.drawn_list import DrawnList
from ..._public import public
from ..._text import spaced, when
from .._cards.card import Card
from .._cards.events import Event
from .._cards.moves import Advice, Keep, Move, MoveDict, Write
from .._cards.position import Position
from .._game import Game
from .._players.explanation import Comparison
from .._players.solver import Solver, solve

_DRAWN_MISTAKES = 5


class DecisionDict(TypedDict):
    """A `Decision` as plain data."""

    turn: int
    dice: list[int]
    rolls_left: int
    move: MoveDict
    best: MoveDict
    loss: float
    position_code: str


class LuckDict(TypedDict):
    """A `Luck` as plain data."""

    turn: int
    dice: list[int]
    luck: float


class ReviewDict(TypedDict):
    """A `Review` as plain data."""

    player: str
    total: float
    expected: float
    luck: float
    loss: float
    decisions: list[DecisionDict]
    rolls: list[LuckDict]


@public
class Decision(NamedTuple):
    """A move, and what it gave up against best play for the mean.

    Attributes:
        turn: The player's turn, from 1.
        position: The position as the player saw it, before they held any dice for this move.
        move: The move made.
        best: The best move.
        loss: The expected points between them.
    """

    turn: int
    position: Position
    move: Move
    best: Move
    loss: float

    def reason(self, *, threads: int | None = None, progress: Progress | None = None) -> Comparison:
        """Why the best move was better. It is worked out now, at the cost of `Solver.compare`.

        Args:
            threads: By default, every core.
            progress: Is told the share done, from 0 to 1.

        Returns:
            The best move beside this one; beside the next best, if this was the best.

        Raises:
            DiceError: There was no other move.
        """
        now = self.position
        return solve(card=now.card, threads=threads).compare(
            now.card, now.dice, now.rolls_left, self.move, threads=threads, progress=progress
        )

    def _repr_html_(self) -> str:
        return mistakes_html([self])

    def to_dict(self) -> DecisionDict:
        """The decision as plain JSON data."""
        return {
            "turn": self.turn,
            "dice": list(self.position.dice),
            "rolls_left": self.position.rolls_left,
            "move": self.move.to_dict(),
            "best": self.best.to_dict(),
            "loss": self.loss,
            "position_code": self.position.code,
        }


@public
class Luck(NamedTuple):
    """A roll, and what it added to the expected final total.

    A move that is not judged counts as luck too, with no dice: one that a stand-in made, or a turn
    of which only the points are known.
    """

    turn: int
    dice: Dice
    luck: float

    def to_dict(self) -> LuckDict:
        """The roll's luck as plain JSON data."""
        return {"turn": self.turn, "dice": list(self.dice), "luck": self.luck}


@public
@dataclass(frozen=True)
class Review:
    """One player's game, in which `total == expected + luck - loss`.

    Attributes:
        player: The player's name.
        total: The final total; for a card that is not full, the expected one from where it stands.
        expected: The mean of best play from the game's start.
        decisions: The moves that the player made themselves.
        rolls: The luck of each roll.
    """

    player: str
    total: float
    expected: float
    decisions: tuple[Decision, ...] = field(repr=False)
    rolls: tuple[Luck, ...] = field(repr=False)

    @property
    def luck(self) -> float:
        """What the dice gave, above or below the average."""
        return math.fsum(roll.luck for roll in self.rolls)

    @property
    def loss(self) -> float:
        """What the decisions gave up."""
        return math.fsum(decision.loss for decision in self.decisions)

    @property
    def turns(self) -> int:
        """The turns in which the player has made a move."""
        return len({decision.turn for decision in self.decisions})

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that gave something up, costliest first."""
        return sorted((d for d in self.decisions if d.loss > 0), key=lambda d: -d.loss)

    def to_dict(self) -> ReviewDict:
        """The review as plain JSON data."""
        return {
            "player": self.player,
            "total": self.total,
            "expected": self.expected,
            "luck": self.luck,
            "loss": self.loss,
            "decisions": [decision.to_dict() for decision in self.decisions],
            "rolls": [roll.to_dict() for roll in self.rolls],
        }

    def _repr_html_(self) -> str:
        return self._html_table([self]) + mistakes_html(self.mistakes)

    @staticmethod
    def _html_table(reviews: Sequence["Review"]) -> str:
        lines = [
            (r.player, f"{r.total:.1f}", f"{r.expected:.1f}", f"{r.luck:+.1f}", f"{r.loss:.1f}")
            for r in reviews
        ]
        return _html.table(lines, ("", "Total", "= Expected", "+ Luck", "- Loss"))


def review(
    game: Game, *, threads: int | None = None, progress: Progress | None = None
) -> list[Review]:
    """Splits each player's total into what was to be expected, luck, and what their moves lost.

    Every move is measured against best play for the mean; `judge` allows for playing to win.

    Args:
        game: A finished or unfinished game. What can follow its first cards is solved, if need be.
        threads: By default, every core.
        progress: Is told the share done, from 0 to 1.

    Returns:
        A review for each player.

    Raises:
        OverBudgetError: A table is past `dicecore.memory_budget()`.
    """
    cards, work = check_type(game, Game)._opening.cards, job(threads, progress)
    distinct = first_cards(game)
    solvers = {
        card: solve(card=card, threads=threads, progress=work.stage(number, len(distinct)).progress)
        for number, card in enumerate(distinct)
    }
    reviews = DrawnList(_review_of(game, seat, solvers[card]) for seat, card in enumerate(cards))
    work.finish()
    return reviews


def first_cards(game: Game) -> list[Card]:
    """A game's distinct first cards, the emptiest first, since its table may serve them all."""
    return sorted(dict.fromkeys(game._opening.cards), key=lambda card: -len(card.open_rows))


def mistakes_html(mistakes: Sequence[Decision]) -> str:
    """The first few of some mistakes, as a table for a notebook."""
    lines = [
        (d.turn, spaced(d.position.dice), d.position.rolls_left, d.move, d.best, f"{d.loss:.2f}")
        for d in mistakes[:_DRAWN_MISTAKES]
    ]
    heading = ("Turn", "Dice", "Rolls left", "Played", "Best", "Loss")
    caption = when(
        mistakes[len(lines) :], f"The costliest {len(lines)} of {len(mistakes)} mistakes"
    )
    return when(lines, _html.table(lines, heading, caption, "rlrll"))


def _review_of(game: Game, player: int, solver: Solver) -> Review:
    opening = game._opening
    options = _options(solver, opening) if opening.player == player and opening.dice else []
    outlook = start = options[0].expected if options else solver.expected(opening.cards[player])
    decisions, rolls = [], []
    for seen, event in _rolls_and_writes(game, player):
        after = event.position
        if seen.dice:
            move = Keep(after.held) if event.row is None else Write(event.row)
            chosen = next(option for option in options if option.move == move)
            if not event.stand_in:
                decisions.append(Decision(event.turn, seen, move, options[0].move, chosen.loss))
            elif chosen.loss:
                rolls.append(Luck(event.turn, (), -chosen.loss))
            outlook = chosen.expected
        if event.kind == "roll":
            options = _options(solver, after)
            rolls.append(Luck(event.turn, after.dice, options[0].expected - outlook))
            outlook = options[0].expected
        elif not seen.dice:
            rolls.append(Luck(event.turn, (), solver.expected(after.cards[player]) - outlook))
            outlook = solver.expected(after.cards[player])
    return Review(game.players[player], outlook, start, tuple(decisions), tuple(rolls))


def _options(solver: Solver, position: Position) -> list[Advice]:
    return solver.advise(position.card, position.dice, position.rolls_left)


def _rolls_and_writes(game: Game, player: int) -> Iterator[tuple[Position, Event]]:
    """A player's rolls and writes, each after the position in which it was chosen."""
    seen = game._opening
    for event in game.history:
        if event.kind in ("roll", "write") and event.player == player:
            yield seen, event
        if event.kind != "hold":
            seen = event.position
