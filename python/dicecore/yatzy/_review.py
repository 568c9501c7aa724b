"""Telling luck from skill, by following the expected final total through a game."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .._checks import Dice, check_type
from ._game import Game
from ._moves import Advice, Move
from ._position import Position
from ._solver import solve


class Decision(NamedTuple):
    """A move, and what it gave up against best play for the mean. Turns count from 1."""

    turn: int
    position: Position
    move: Move
    best: Move
    loss: float


class Luck(NamedTuple):
    """A roll, and what it added to the expected final total."""

    turn: int
    dice: Dice
    luck: float


@dataclass(frozen=True)
class Review:
    """One player's game, in which `total == expected + luck - loss`."""

    player: str
    total: float
    """The final total; in an unfinished game, the expected one from here."""
    expected: float
    """The mean of best play from an empty card."""
    decisions: tuple[Decision, ...]
    rolls: tuple[Luck, ...]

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
        return self.decisions[-1].turn if self.decisions else 0

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that gave something up, costliest first."""
        return sorted((d for d in self.decisions if d.loss > 0), key=lambda d: -d.loss)


def review(game: Game) -> list[Review]:
    """A review for each player of a finished or unfinished game."""
    solver = solve(check_type(game, Game).rules)
    history = list(game._history())
    reviews = []
    for player, name in enumerate(game.players):
        outlook = start = solver.expected()
        decisions, rolls = [], []
        options: list[Advice] = []
        for before, move, after in (step for step in history if step[0].player == player):
            turn = len(before.card.points) + 1
            if move is not None:
                chosen = next(option for option in options if option.move == move)
                decisions.append(Decision(turn, before, move, options[0].move, chosen.loss))
                outlook = chosen.expected
            if after.dice:
                options = solver.advise(after.card, after.dice, after.rolls_left)
                rolls.append(Luck(turn, after.dice, options[0].expected - outlook))
                outlook = options[0].expected
        reviews.append(Review(name, outlook, start, tuple(decisions), tuple(rolls)))
    return reviews
