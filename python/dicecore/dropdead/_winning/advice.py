"""Whether to throw or to bank, for the best chance of winning the match."""

from typing import NamedTuple, TypedDict

from ..._checks import check_type
from ..._display.json_data import fields_dict
from ..._errors import IllegalMoveError
from ..._public import public
from ..._stats.distribution import Distribution
from .._odds.banking import banks_for_mean
from .._odds.turns import certain, rest_of_turn
from .._position import Position
from .contest import Contest, contest_at
from .duel import after_turn, is_duel
from .forecast import forecast, share_by_turn_score
from .stopping import UNLIKELY, Payoff, Policy


class WinAdviceDict(TypedDict):
    """A `WinAdvice` as plain JSON data."""

    throw: float
    bank: float | None
    should_bank: bool
    exact: bool


@public
class WinAdvice(NamedTuple):
    """The current player's expected share of the pot after each choice.

    Attributes:
        throw: The share after throwing on.
        bank: The share after banking, or None if that is not allowed.
        should_bank: The better choice. It is also set when the shares are too close to tell apart.
        exact: Whether the shares are exact, to ten decimals, or estimates.
    """

    throw: float
    bank: float | None
    should_bank: bool
    exact: bool

    def to_dict(self) -> WinAdviceDict:
        """The advice as plain JSON data."""
        return fields_dict(self, WinAdviceDict)


def advise_win(position: Position) -> WinAdvice:
    """The current player's share of the pot after throwing and after banking.

    It assumes that everybody plays to win. With a hold the shares are exact for two players with
    few enough rounds left (25 with the usual dice), and on a match's last turn if ties are split.
    Elsewhere they are estimates, which never bank into a certain loss or pass up a certain win.

    >>> from dicecore.dropdead import Handicap, Rules
    >>> last_turn = {"round": 3, "player": 1, "turn_score": 38, "throws": 2, "can_bank": True}
    >>> advice = advise_win(Position(Rules(hold=True), (Handicap(),) * 2, (60, 0), **last_turn))
    >>> round(advice.throw, 6), advice.bank, advice.should_bank
    (0.277512, 0.0, False)

    Raises:
        IllegalMoveError: The match is over, or the player's last die has died.
    """
    if check_type(position, Position).over:
        raise IllegalMoveError("the game is over", code="game_over")
    if not position.dice_left:
        raise IllegalMoveError("the last die has died, so the turn is over", code="no_dice_left")
    contest, score = contest_at(position), position.turn_score
    if len(contest.entrants) == 1:
        return WinAdvice(1.0, 1.0 if position.can_bank else None, banks_for_mean(position), True)
    payoff, exact = _payoff(contest, score)
    if contest.rules.hold:
        throw = _share(Policy(contest.rules, position.dice_left, score, payoff).value)
    else:
        throw = _share(payoff.mean(rest_of_turn(contest.rules, position.dice_left, score)))
    if not position.can_bank:
        return WinAdvice(throw, None, False, exact)
    bank = _share(payoff.at(score))
    if abs(bank - throw) > 10 * UNLIKELY:
        should_bank = bank > throw
    elif contest.ends_this_round(score):
        should_bank = bank > 0.5  # Bank a nearly certain win, but never a nearly certain loss.
    else:
        should_bank = banks_for_mean(position)
    return WinAdvice(throw, bank, should_bank, exact)


def turn_played_to_win(position: Position) -> Distribution:
    """The final score of this turn if `advise_win` is followed. It needs a hold and a rival."""
    if advise_win(position).should_bank:
        return certain(position.turn_score)
    contest = contest_at(position)
    payoff, _ = _payoff(contest, position.turn_score)
    return Policy(contest.rules, position.dice_left, position.turn_score, payoff).scores()


def _payoff(contest: Contest, turn_score: int) -> tuple[Payoff, bool]:
    """The current player's share for each final score of the turn, and whether it is exact."""
    if is_duel(contest):
        return after_turn(contest).share, True
    model = forecast(contest, turn_score, to_win=True)
    return share_by_turn_score(model), model.exact


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)
