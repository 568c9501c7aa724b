"""Who will win: by the duel where that is quick, and elsewhere by Champion's estimate."""

from typing import NamedTuple, TypedDict

from .._checks import check_type
from ._champion import advise_win, estimated_shares
from ._duel import Duel, duel_bytes, final_shares
from ._moves import Chance, ChanceDict
from ._position import Position, turn_of
from ._rules.rows import rolls_of
from ._target import refuse_saved_rolls

# The work of a duel is its bytes, times the rolls that the dice can show, times the rolls in a
# turn. This much is 4 MB with five dice and three rolls, and takes a fraction of a second.
_QUICK_WORK = 4 * 2**20 * 252 * 3


class WinOutlookDict(TypedDict):
    """A `WinOutlook` as plain data."""

    shares: list[float]
    moves: list[ChanceDict]
    exact: bool


class WinOutlook(NamedTuple):
    """Who will win, and how to play for it.

    Attributes:
        shares: For each player, as `win_chances` gives them.
        moves: Every legal move with the mover's share after it, best first. There are none before
            the turn's first roll, after the end, or in a game for one.
        exact: Whether the figures are those of best play, rather than Champion's estimates.
    """

    shares: tuple[float, ...]
    moves: tuple[Chance, ...]
    exact: bool

    def to_dict(self) -> WinOutlookDict:
        """The outlook as plain JSON data."""
        moves = [chance.to_dict() for chance in self.moves]
        return {"shares": list(self.shares), "moves": moves, "exact": self.exact}


def win_chances(position: Position) -> tuple[float, ...]:
    """Each player's share: the chance of winning, with a draw split among those in it.

    They are exact if two players are left and `solve_duel` is quick, as it usually is for the last
    four turns each. Otherwise they are Champion's estimates; `win_outlook` tells which. That
    depends on the position alone, and later positions reuse the tables of earlier ones. Early in a
    game of Maxi, Champion's are gigabytes: `prepare` builds them ahead of time, with progress.

    Args:
        position: Any moment of a game: mid-turn, between turns or after the end.

    Returns:
        A share for each seat. They add up to 1, unless a lone player has resigned: whoever is
        out has 0.

    Raises:
        InvalidRulesError: The rules have saved rolls, and the winner is still open.
        OverBudgetError: A table is past `dicecore.memory_budget()`.
    """
    if check_type(position, Position).over:
        return final_shares(position)
    if not position._rivals:
        return (1.0,)
    if not position.card.open_rows:
        position = turn_of(position.cards, position.player, position.out)
    if not _is_quick_duel(position):
        return estimated_shares(position)
    share = Duel(position).share(position)
    return tuple(
        0.0 if seat in position.out else share if seat == position.player else 1 - share
        for seat in range(len(position.cards))
    )


def win_outlook(position: Position) -> WinOutlook:
    """The shares of `win_chances`, the moves that play for them, and whether they are exact.

    Args:
        position: Any moment of a game: mid-turn, between turns or after the end.

    Returns:
        The outlook. Its moves are those of `Duel.advise` if it is exact, or else of `advise_win`.

    Raises:
        InvalidRulesError: The rules have saved rolls, and the winner is still open.
        OverBudgetError: A table is past `dicecore.memory_budget()`.
    """
    shares = win_chances(position)
    if position.over or not position._rivals:
        return WinOutlook(shares, (), exact=True)
    exact = _is_quick_duel(position)
    advise = Duel(position).advise if exact else advise_win
    has_move = position.dice and position.card.open_rows
    return WinOutlook(shares, tuple(advise(position)) if has_move else (), exact)


def _is_quick_duel(position: Position) -> bool:
    rules = position.rules
    refuse_saved_rolls("play to win", rules)
    return (
        len(position._rivals) == 1
        and duel_bytes(position) * len(rolls_of(rules.dice)) * rules.rolls <= _QUICK_WORK
    )
