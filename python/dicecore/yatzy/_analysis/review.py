"""Splitting a player's total into luck and loss, by following the expected total through a game."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from ..._checks import Dice, Job, Progress, check_bool, check_type, job
from ..._display import html
from ..._display.drawn_list import DrawnList
from ..._display.json_data import fields_dict
from ..._public import public
from ..._text import when
from .._cards.card import Card
from .._cards.events import Event
from .._cards.moves import Keep, Write
from .._cards.position import Position
from .._game import Game
from .._players.solver import Solver, solve
from .decision import Decision, DecisionDict, decision_for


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
    exact: bool


@public
class Luck(NamedTuple):
    """A roll, and what it added to the expected final total.

    An entry with no dice stands for something else that was not the player's choice: a move that
    is not judged, or the change from an estimate to exact values.
    """

    turn: int
    dice: Dice
    luck: float

    def to_dict(self) -> LuckDict:
        """The roll's luck as plain JSON data."""
        return fields_dict(self, LuckDict)


@public
@dataclass(frozen=True)
class Review:
    """Where one player's points came from: `total == expected + luck - loss`.

    Attributes:
        player: The player's name.
        total: The final total. If the card is not full, it is the expected final total.
        expected: The average total of best play from the game's start.
        decisions: The moves that the player chose.
        rolls: The luck of each roll.
        exact: False if any figure comes from an estimate.
    """

    player: str
    total: float
    expected: float
    decisions: tuple[Decision, ...] = field(repr=False)
    rolls: tuple[Luck, ...] = field(repr=False)
    exact: bool = True

    @property
    def luck(self) -> float:
        """The points that the dice gave above or below the average."""
        return math.fsum(roll.luck for roll in self.rolls)

    @property
    def loss(self) -> float:
        """The expected points that the player's moves gave up."""
        return math.fsum(decision.loss for decision in self.decisions)

    @property
    def turns(self) -> int:
        """The number of turns that have a move among the `decisions`."""
        return len({decision.turn for decision in self.decisions})

    def to_dict(self) -> ReviewDict:
        """The review as plain JSON data."""
        return fields_dict(self, ReviewDict)

    def _repr_html_(self) -> str:
        return self._html_table([self])

    @staticmethod
    def _html_table(reviews: Sequence["Review"]) -> str:
        lines = [
            (r.player, f"{r.total:.1f}", f"{r.expected:.1f}", f"{r.luck:+.1f}", f"{r.loss:.1f}")
            for r in reviews
        ]
        caption = when(not all(r.exact for r in reviews), "Estimated")
        return html.table(lines, ("", "Total", "= Expected", "+ Luck", "- Loss"), caption)


def review(
    game: Game,
    *,
    exact: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Review]:
    """Splits each player's total into the expected total, luck, and the points that moves lost.

    To find the mistakes among those moves, use `judge`.

    Moves that the player may not have chosen count as luck: those of a stand-in, a turn given by
    `write_points`, and a turn of real dice that was written after one roll, since only its final
    dice may have been typed.

    Args:
        game: A finished or unfinished game.
        exact: Solves large rules exactly, however long that takes. By default their early turns
            are estimated. Other rules are always exact.

    Raises:
        OverBudgetError: A table would exceed `dicecore.memory_budget()`.
    """
    cards, work = check_type(game, Game)._opening.cards, job(threads, progress)
    exact = check_bool("exact", exact)
    # The table for the emptiest card may serve the other players too, so it is solved first.
    seats = sorted(range(len(cards)), key=lambda seat: -len(cards[seat].open_rows))
    reviews = {
        seat: _review_player(game, seat, exact, work.stage(number, len(seats)))
        for number, seat in enumerate(seats)
    }
    work.finish()
    return DrawnList(reviews[seat] for seat in range(len(cards)))


def _review_player(game: Game, seat: int, exact: bool, work: Job) -> Review:
    def solver_for(card: Card, progress: Progress | None = None) -> Solver:
        return solve(card=card, exact=exact, threads=work.threads, progress=progress)

    opening = game._opening
    solver = first_solver = solver_for(opening.cards[seat], work.progress)
    options = solver.advise(opening) if opening.player == seat and opening.dice else []
    start = options[0].expected if options else solver.expected(opening.cards[seat])
    expected, decisions, rolls = start, [], []
    for before, event in _rolls_and_writes(game, seat):
        after = event.position
        if before.dice:
            move = Keep(after.held) if event.row is None else Write(event.row)
            chosen = next(option for option in options if option.move == move)
            if _is_own_choice(game, before, event):
                decisions.append(decision_for(before, chosen, options[0], solver))
            elif chosen.loss:
                rolls.append(Luck(event.turn, (), -chosen.loss))
            expected = chosen.expected
        if event.kind == "roll":
            options = solver.advise(after)
            rolls.append(Luck(event.turn, after.dice, options[0].expected - expected))
            expected = options[0].expected
            continue
        card, was_exact = after.cards[seat], solver.exact
        if not was_exact:
            solver = solver_for(card)
        if not before.dice or solver.exact != was_exact:
            rolls.append(Luck(event.turn, (), solver.expected(card) - expected))
            expected = solver.expected(card)
    name = game.players[seat]
    return Review(name, expected, start, tuple(decisions), tuple(rolls), first_solver.exact)


def _rolls_and_writes(game: Game, seat: int) -> Iterator[tuple[Position, Event]]:
    """A player's rolls and writes, each with the position before it and before any hold."""
    before = game._opening
    for event in game.history:
        if event.kind in ("roll", "write") and event.player == seat:
            yield before, event
        if event.kind != "hold":
            before = event.position


def _is_own_choice(game: Game, before: Position, event: Event) -> bool:
    """Whether the player is known to have chosen this move in this position."""
    rerolls = before.rules.rolls - 1 + before.card.saved_rolls
    written_at_once = event.kind == "write" and before.rolls_left == rerolls > 0
    return not (event.stand_in or (game.real_dice and written_at_once))
