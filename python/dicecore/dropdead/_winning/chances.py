"""Each player's chance of winning."""

from typing import NamedTuple, TypedDict

import numpy as np

from ..._checks import check_bool, check_type
from ..._display.json_data import fields_dict
from ..._public import Frozen, public
from ..._stats.distribution import Distribution
from .._odds.banking import banks_for_mean
from .._odds.turns import certain, rest_of_turn
from .._position import Position
from .advice import turn_played_to_win
from .contest import Contest, contest_at
from .duel import after_turn, is_duel, tie_shares
from .forecast import forecast


class WinChanceDict(TypedDict):
    """A `WinChance` as plain JSON data."""

    win: float
    draw: float
    share: float
    exact: bool


class _Fields(NamedTuple):
    win: float
    draw: float
    share: float


# Programs unpack it into three figures, so `exact` is an attribute and not a field.
@public
class WinChance(_Fields, Frozen):
    """One player's chances.

    Attributes:
        win: The chance of finishing alone in front.
        draw: The chance of sharing the lead, which is then split or rolled off.
        share: The expected share of the pot; with a roll-off, the chance of winning in the end.
        exact: Whether the figures are exact, to ten decimals, or estimates.
    """

    exact: bool = True

    def to_dict(self) -> WinChanceDict:
        """The chances as plain JSON data."""
        return fields_dict(self, WinChanceDict)


def win_chances(position: Position, *, to_win: bool = True) -> tuple[WinChance, ...]:
    """Each player's chances, at any point of a match. A player who has resigned has zeros.

    Each result's `exact` says whether they are estimates, which they can be with a hold or in a
    very long race. A long race between many players can take seconds.

    Args:
        to_win: With a hold, everybody banks as `advise_win` says. With False, everybody banks for
            the best mean score.
    """
    to_win = check_bool("to_win", to_win)
    if check_type(position, Position).over:
        tied, exact = len(position.winners) > 1, True
        by_seat = {
            seat: [float(not tied), float(tied), 1 / len(position.winners)]
            for seat in position.winners
        }
    else:
        contest = contest_at(position)
        figures, exact = _entrants_chances(position, contest, to_win)
        seats = (entrant.seat for entrant in contest.entrants)
        by_seat = dict(zip(seats, np.clip(figures, 0, 1).tolist(), strict=True))
    chances = [WinChance(*by_seat.get(seat, [0.0] * 3)) for seat in range(len(position.totals))]
    for chance in chances:
        chance._set(exact=exact)
    return tuple(chances)


def _entrants_chances(
    position: Position, contest: Contest, to_win: bool
) -> tuple[list[list[float]], bool]:
    """Each entrant's win, draw and share, and whether they are exact."""
    if len(contest.entrants) == 1:
        return [[1.0, 0.0, 1.0]], True
    if not position.dice_left:
        turn = certain(position.turn_score)
    elif to_win and contest.rules.hold:
        turn = turn_played_to_win(position)
    elif banks_for_mean(position):
        turn = certain(position.turn_score)
    else:
        turn = rest_of_turn(contest.rules, position.dice_left, position.turn_score)
    if to_win and is_duel(contest):
        return _duel_chances(contest, turn), True
    model = forecast(contest, position.turn_score, to_win=to_win)
    return model.chances(turn).tolist(), model.exact


def _duel_chances(contest: Contest, turn: Distribution) -> list[list[float]]:
    share, draw = (payoff.mean(turn) for payoff in after_turn(contest))
    shares = (1 - share, share) if contest.mover else (share, 1 - share)
    return [
        [share - draw * tie, draw, share]
        for share, tie in zip(shares, tie_shares(contest), strict=True)
    ]
