"""Whether to throw or to bank, for the best share of the match."""

from typing import NamedTuple, TypedDict

from ..._checks import check_type
from ..._errors import IllegalMoveError
from ..._public import public
from .._odds.banking import banks_for_mean
from .._odds.spread import Spread, certain, rest_of_turn
from .._position import Position
from .contest import Contest, contest_at
from .duel import after_turn, is_duel
from .forecast import forecast, share_by_turn_score
from .stopping import UNLIKELY, Payoff, Plan


class WinAdviceDict(TypedDict):
    """A `WinAdvice` as plain JSON data."""

    throw: float
    bank: float | None
    should_bank: bool
    exact: bool


@public
class WinAdvice(NamedTuple):
    """The mover's expected share of the pot after each choice.

    Attributes:
        throw: The share after throwing on.
        bank: The share after banking, or None if that is not allowed.
        should_bank: Whether to bank. It also chooses between shares too close to tell apart.
        exact: Whether the shares are exact, to ten decimals, or estimates.
    """

    throw: float
    bank: float | None
    should_bank: bool
    exact: bool

    def to_dict(self) -> WinAdviceDict:
        """The advice as plain JSON data."""
        return {
            "throw": self.throw,
            "bank": self.bank,
            "should_bank": self.should_bank,
            "exact": self.exact,
        }


def advise_win(position: Position) -> WinAdvice:
    """What throwing and banking are worth to the mover, if everybody plays to win the match.

    With a hold the shares are exact for two players with few enough rounds left (25 with the usual
    dice), and on a match's last turn if ties are split. Elsewhere they are estimates, which still
    never bank into a certain loss or pass up a certain win. The first call for some rules can take
    a few tenths of a second.

    >>> from dicecore.dropdead import Handicap, Rules
    >>> last_turn = {"round": 3, "player": 1, "turn_score": 38, "throws": 2, "can_bank": True}
    >>> advice = advise_win(Position(Rules(hold=True), (Handicap(),) * 2, (60, 0), **last_turn))
    >>> round(advice.throw, 6), advice.bank, advice.should_bank
    (0.277512, 0.0, False)

    Args:
        position: Any point of a match that is not over.

    Returns:
        Both shares, the choice, and whether the shares are exact.

    Raises:
        IllegalMoveError: The match is over, or the mover's last die has died.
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
        throw = _share(Plan(contest.rules, position.dice_left, score, payoff).value)
    else:
        throw = _share(payoff.mean(rest_of_turn(contest.rules, position.dice_left, score)))
    if not position.can_bank:
        return WinAdvice(throw, None, False, exact)
    bank = _share(payoff.at(score))
    if abs(bank - throw) > 10 * UNLIKELY:
        should_bank = bank > throw
    elif contest.ends_this_round(score):
        should_bank = bank > 0.5  # Take what is all but won, and fight on when all but lost.
    else:
        should_bank = banks_for_mean(position)
    return WinAdvice(throw, bank, should_bank, exact)


def turn_played_to_win(position: Position) -> Spread:
    """The final score of the mover's turn under that advice, given a hold and a rival."""
    if advise_win(position).should_bank:
        return certain(position.turn_score)
    contest = contest_at(position)
    payoff, _ = _payoff(contest, position.turn_score)
    return Plan(contest.rules, position.dice_left, position.turn_score, payoff).scores()


def _payoff(contest: Contest, turn_score: int) -> tuple[Payoff, bool]:
    """The mover's share by the turn's final score, and whether that is exact."""
    if is_duel(contest):
        return after_turn(contest).share, True
    supposed = forecast(contest, turn_score, to_win=True)
    return share_by_turn_score(supposed), supposed.exact


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)
