"""Readers for the `Verdict` and the `Judgement` that 0.1.0 pickled.

This package lies below the analysis, so each reader is given the class of the entries it adds.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any


def upgrade_verdict_state(state: dict[str, Any], luck: Callable[..., object]) -> dict[str, Any]:
    """Makes a verdict's review agree with it, by counting the moves it did not judge as luck."""
    review = state["review"]
    if "exact" in vars(review):
        return state
    charged = state["mistakes"] + state["gambles"]
    unjudged = [move for move in review.decisions if move.loss and move not in charged]
    decisions = tuple(move for move in review.decisions if move not in unjudged)
    rolls = (*review.rolls, *(luck(move.turn, (), -move.loss) for move in unjudged))
    return state | {"review": replace(review, decisions=decisions, rolls=rolls)}


def upgrade_judgement_state(state: dict[str, Any], entry: Callable[..., object]) -> dict[str, Any]:
    """Adds the chances by round, taking a round to be one turn for each player."""
    if "rounds" in state:
        return state
    chances, players = state["chances"], len(state["verdicts"])
    by_round = [*chances[:-1:players], *chances[-1:]]
    return state | {"rounds": tuple(entry(n, shares, False) for n, shares in enumerate(by_round))}
