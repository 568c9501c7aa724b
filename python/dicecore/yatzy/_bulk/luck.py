"""The luck in a game for two, whoever played it."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import Job
from .._cards.arrays import pack, position_arrays
from .._cards.position import Position
from .._game import Game
from .._rules.rows import MAX_DICE
from .lockstep import Lockstep, Places


def first_players_luck(game: Game, referee: _core.Champion, work: Job) -> float:
    """What the rolls added to the first player's chance of winning. On average that is nothing."""
    rolled = [event.position for event in game.history if event.kind == "roll"]
    if not rolled:
        return 0.0
    signs = np.array([-1 if position.player else 1 for position in rolled], np.int32)
    leads = np.array([position.totals[0] - position.totals[1] for position in rolled], np.int32)
    kept = np.zeros((len(rolled), MAX_DICE), np.uint8)
    for faces, position in zip(kept, rolled, strict=True):
        faces[: len(position.held)] = position.held
    rivals = [replace(position, player=1 - position.player) for position in rolled]
    luck = np.empty(len(rolled))
    referee.luck(_records(rolled), kept, _records(rivals), signs * leads, luck, work)
    return math.fsum(signs * luck)


def luck_of_last_rolls(
    games: Lockstep, seat: int, places: Places, referee: _core.Champion, work: Job
) -> NDArray[np.float64]:
    """What the roll that a player has just made in each of some games added to their chance."""
    native, luck = games.native, np.empty(len(places))
    ours, theirs = native.records(places, seat), native.records(places, 1 - seat)
    leads = (games.totals(seat) - games.totals(1 - seat))[places].astype(np.int32)
    referee.luck(ours, native.held(places), theirs, leads, luck, work)
    return luck


def _records(positions: list[Position]) -> NDArray[np.uint16]:
    arrays = position_arrays(positions)
    cards = arrays["filled"], arrays["upper"], arrays["armed"]
    return pack(positions[0].rules, *cards, arrays["dice"], arrays["rolls_left"], None)
