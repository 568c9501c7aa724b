"""Who will win: by the duel where that is quick, and elsewhere by Champion's estimate."""

from typing import NamedTuple, TypedDict

from ..._checks import Job, Progress, check_type, job
from ..._public import public
from .._cards.moves import Chance, ChanceDict
from .._cards.position import Position, turn_of
from .._rules.rows import rolls_of
from .champion import advise_win, estimated_shares
from .duel import Duel, duel_bytes, final_shares
from .target import refuse_saved_rolls

# The work of a duel is its bytes, times the rolls that the dice can show, times the rolls in a
# turn. This much is 4 MB with five dice and three rolls, and takes a fraction of a second.
_QUICK_WORK = 4 * 2**20 * 252 * 3


class WinOutlookDict(TypedDict):
    """A `WinOutlook` as plain data."""

    shares: list[float]
    moves: list[ChanceDict]
    exact: bool


@public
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


def win_chances(
    position: Position, *, threads: int | None = None, progress: Progress | None = None
) -> tuple[float, ...]:
    """Each player's share: the chance of winning, with a draw split among those in it.

    They are exact if two players are left and `solve_duel` is quick, as it usually is for the last
    four turns each. Otherwise they are Champion's estimates; `win_outlook` tells which. That
    depends on the position alone, and later positions reuse the tables of earlier ones. Early in a
    game of Maxi, Champion's are gigabytes: `prepare` builds them ahead of time.

    Args:
        position: Any moment of a game: mid-turn, between turns or after the end.
        threads: For a table that must be built; by default, every core.
        progress: Is told the share done, from 0 to 1.

    Returns:
        A share for each seat. They add up to 1, unless a lone player has resigned: whoever is
        out has 0.

    Raises:
        InvalidRulesError: The rules have saved rolls, and the winner is still open.
        OverBudgetError: A table is past `dicecore.memory_budget()`.
    """
    work = job(threads, progress)
    shares = _shares(check_type(position, Position), work)
    work.finish()
    return shares


def win_outlook(
    position: Position, *, threads: int | None = None, progress: Progress | None = None
) -> WinOutlook:
    """The shares of `win_chances`, the moves that play for them, and whether they are exact.

    Args:
        position: Any moment of a game: mid-turn, between turns or after the end.
        threads: For a table that must be built; by default, every core.
        progress: Is told the share done, from 0 to 1.

    Returns:
        The outlook. Its moves are those of `Duel.advise` if it is exact, or else of `advise_win`.

    Raises:
        InvalidRulesError: The rules have saved rolls, and the winner is still open.
        OverBudgetError: A table is past `dicecore.memory_budget()`.
    """
    # The shares take the tables that the moves need too.
    shares = win_chances(position, threads=threads, progress=progress)
    if position.over or not position._rivals:
        return WinOutlook(shares, (), exact=True)
    exact = _is_quick_duel(position)
    if not (position.dice and position.card.open_rows):
        return WinOutlook(shares, (), exact)
    if exact:
        return WinOutlook(shares, tuple(Duel(position, threads=threads).advise(position)), exact)
    return WinOutlook(shares, tuple(advise_win(position, threads=threads)), exact)


def _shares(position: Position, work: Job) -> tuple[float, ...]:
    if position.over:
        return final_shares(position)
    if not position._rivals:
        return (1.0,)
    if not position.card.open_rows:
        position = turn_of(position.cards, position.player, position.out)
    if not _is_quick_duel(position):
        return estimated_shares(position, work)
    share = Duel(position, threads=work.threads, progress=work.progress).share(position)
    return tuple(
        0.0 if seat in position.out else share if seat == position.player else 1 - share
        for seat in range(len(position.cards))
    )


def _is_quick_duel(position: Position) -> bool:
    rules = position.rules
    refuse_saved_rolls("play to win", rules)
    return (
        len(position._rivals) == 1
        and duel_bytes(position) * len(rolls_of(rules.dice)) * rules.rolls <= _QUICK_WORK
    )
