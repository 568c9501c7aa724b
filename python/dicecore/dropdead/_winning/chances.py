"""Each player's chance of winning."""

from typing import NamedTuple, TypedDict, cast

import numpy as np

from ..._checks import check_bool, check_type
from ..._display.json_data import fields_dict
from ..._public import public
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


@public
class WinChance(NamedTuple):
    """One player's chances.

    Attributes:
        win: The chance of finishing alone in front.
        draw: The chance of sharing the lead, which is then split or rolled off.
        share: The expected share of the pot; with a roll-off, the chance of winning in the end.
    """

    win: float
    draw: float
    share: float

    def to_dict(self) -> WinChanceDict:
        """The three figures as plain JSON data."""
        return cast(WinChanceDict, fields_dict(self))


def win_chances(position: Position, *, to_win: bool = True) -> tuple[WinChance, ...]:
    """Each player's chances, at any point of a match. A player who has resigned has zeros.

    Without a hold they are exact, except in a race whose end is more than 120 average turns away.
    A long race between many players can take seconds.

    Args:
        to_win: With a hold, everybody banks as `advise_win` says, and the figures are estimates
            unless that advice is `exact`. With False, everybody banks for the best mean score.
    """
    to_win = check_bool("to_win", to_win)
    if check_type(position, Position).over:
        tied = len(position.winners) > 1
        chances = {
            seat: WinChance(float(not tied), float(tied), 1 / len(position.winners))
            for seat in position.winners
        }
    else:
        contest = contest_at(position)
        seats = (entrant.seat for entrant in contest.entrants)
        chances = dict(zip(seats, _entrants_chances(position, contest, to_win), strict=True))
    nothing = WinChance(0.0, 0.0, 0.0)
    return tuple(chances.get(seat, nothing) for seat in range(len(position.totals)))


def _entrants_chances(position: Position, contest: Contest, to_win: bool) -> list[WinChance]:
    if len(contest.entrants) == 1:
        return [WinChance(1.0, 0.0, 1.0)]
    if not position.dice_left:
        turn = certain(position.turn_score)
    elif to_win and contest.rules.hold:
        turn = turn_played_to_win(position)
    elif banks_for_mean(position):
        turn = certain(position.turn_score)
    else:
        turn = rest_of_turn(contest.rules, position.dice_left, position.turn_score)
    if to_win and is_duel(contest):
        figures = _duel_chances(contest, turn)
    else:
        figures = forecast(contest, position.turn_score, to_win=to_win).chances(turn).tolist()
    return [WinChance(*row) for row in np.clip(figures, 0, 1).tolist()]


def _duel_chances(contest: Contest, turn: Distribution) -> list[list[float]]:
    share, draw = (payoff.mean(turn) for payoff in after_turn(contest))
    shares = (1 - share, share) if contest.mover else (share, 1 - share)
    return [
        [share - draw * tie, draw, share]
        for share, tie in zip(shares, tie_shares(contest), strict=True)
    ]
