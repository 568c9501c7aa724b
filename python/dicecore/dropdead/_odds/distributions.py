"""Distributions of scores, and the chance of winning."""

from typing import NamedTuple, TypedDict

import numpy as np

from ..._checks import check_bool, check_int, check_type
from ..._public import public
from ..._stats.distribution import Distribution
from .._position import Position
from .._rules import MAX_ROUNDS, MAX_TARGET, Handicap, Rules, as_rules
from .._winning.advice import turn_played_to_win
from .._winning.contest import Contest, contest_at
from .._winning.duel import after_turn, is_duel, tie_shares
from .._winning.forecast import forecast
from .banking import banks_for_mean
from .spread import NEGLIGIBLE, Spread, certain, rest_of_turn, whole_turn, whole_turns
from .throws import turn_rules


class WinChanceDict(TypedDict):
    """A `WinChance` as plain JSON data."""

    win: float
    draw: float
    share: float


@public
class WinChance(NamedTuple):
    """One player's prospects.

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
        return {"win": self.win, "draw": self.draw, "share": self.share}


def distribution(
    rules: Rules | None = None, turns: int = 1, *, handicap: Handicap | None = None
) -> Distribution:
    """The exact distribution of the total of some turns; with a hold, played for the mean.

    >>> match = distribution(turns=3)
    >>> round((match - match).at_least(25), 4)
    0.2554

    Args:
        rules: The variant; by default the usual game.
        turns: From 1 to 1,000.
        handicap: The player's bonus and extra die, if any.

    Returns:
        A distribution whose `omitted`, the probability left out, is below 1e-12.

    Raises:
        DiceError: `turns` is out of range.
    """
    rules, turns = as_rules(rules), check_int("turns", turns, 1, MAX_ROUNDS)
    handicap = Handicap() if handicap is None else check_type(handicap, Handicap)
    total = whole_turns(turn_rules(rules), rules.dice + handicap.extra_dice, turns)
    impossible = np.zeros(total.first + handicap.bonus * turns)
    return Distribution(np.concatenate([impossible, total.chances]), total.omitted)


def turns_to_reach(target: int, rules: Rules | None = None) -> Distribution:
    """The exact distribution of the turns that one player needs; with a hold, played for the mean.

    Args:
        target: The total to reach or pass, from 1 to 10,000. The highest take about a second, and
            longer under rules that seldom score.
        rules: The variant; by default the usual game.

    Raises:
        DiceError: `target` is out of range.
    """
    rules, target = as_rules(rules), check_int("target", target, 1, MAX_TARGET)
    turn = whole_turn(turn_rules(rules), rules.dice)
    short, chances = certain(0), [0.0]
    while short.chances.sum() > 100 * NEGLIGIBLE:
        total = short.plus(turn)
        short = total.below(target)
        chances.append(total.chances[len(short.chances) :].sum())
    # `plus` counts a turn's own cut in full each time, though little of the chance is still short.
    return Distribution(chances, short.omitted + short.chances.sum(), quantity="turns")


def win_chances(position: Position, *, to_win: bool = True) -> tuple[WinChance, ...]:
    """Each player's prospects, from any point of a match or a race.

    They are exact, but in a race whose end is more than 120 average turns away. A long race at a
    large table can take seconds.

    Args:
        position: Any point of a match, even its end.
        to_win: With a hold, everybody banks as `advise_win` says, and the figures are estimates
            unless that advice is `exact`. With False, everybody banks for the best mean score.

    Returns:
        An entry for each seat, all zeros for a player who is out.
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


def _duel_chances(contest: Contest, turn: Spread) -> list[list[float]]:
    share, draw = (payoff.mean(turn) for payoff in after_turn(contest))
    shares = (1 - share, share) if contest.mover else (share, 1 - share)
    return [
        [share - draw * tie, draw, share]
        for share, tie in zip(shares, tie_shares(contest), strict=True)
    ]
