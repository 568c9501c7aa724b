"""Who will win: exactly where a duel is quick to solve, and otherwise by Champion's model."""

from typing import NamedTuple, TypedDict

from ..._checks import Job, Progress, check_type, job
from ..._display.json_data import fields_dict
from ..._errors import DiceError
from ..._public import public
from .._cards.moves import Chance, ChanceDict
from .._cards.position import Position, turn_of
from .champion import champion_advice, champion_shares
from .duel import Duel, final_shares, is_quick_duel


class WinOutlookDict(TypedDict):
    """A `WinOutlook` as plain data."""

    shares: list[float]
    moves: list[ChanceDict]
    exact: bool


@public
class WinOutlook(NamedTuple):
    """Who will win, and how to play for it.

    Attributes:
        shares: What `win_chances` gives.
        moves: What `advise_win` gives. There are none before the turn's first roll, after the
            end, or in a game for one.
        exact: Whether the figures are those of best play, rather than estimates.
    """

    shares: tuple[float, ...]
    moves: tuple[Chance, ...]
    exact: bool

    def to_dict(self) -> WinOutlookDict:
        """The outlook as plain JSON data."""
        return fields_dict(self, WinOutlookDict)


def advise_win(
    position: Position, *, threads: int | None = None, progress: Progress | None = None
) -> list[Chance]:
    """Every legal move with the mover's share of the win after it, best first.

    Of moves that win equally often, the one with the higher expected score comes first. The
    figures are exact when those of `win_chances` are.

    >>> from dicecore.yatzy import Card
    >>> card = Card({"ones": 3, "twos": 6}, "yacht")
    >>> advise_win(Position((card, card), 0, (6, 6, 6, 6, 2), (), 2))[0].move
    Keep(faces=(6, 6, 6, 6))

    Raises:
        DiceError: The game is for one.
        IllegalMoveError: The dice are not rolled, or the game is over.
        OverBudgetError: A table does not fit in `dicecore.memory_budget()`.
    """
    check_type(position, Position)._check_rolled()
    if not position._rivals:
        raise DiceError("there is nobody to beat in a game for one", code="player_count")
    work = job(threads, progress)
    if is_quick_duel(position):
        advice = Duel(position, threads=threads, progress=progress).advise(position)
    else:
        advice = champion_advice(position, work)
    work.finish()
    return advice


def win_chances(
    position: Position, *, threads: int | None = None, progress: Progress | None = None
) -> tuple[float, ...]:
    """Each player's share: the chance of winning, with a draw split among those in it.

    The shares are exact if two players are left and have few turns to go, usually four each.
    Otherwise they are estimates; `win_outlook` tells which. That depends only on the position.

    Args:
        position: Any moment of a game: mid-turn, between turns or after the end.

    Returns:
        A share for each seat. A player who has resigned has 0, and the others add up to 1.

    Raises:
        OverBudgetError: A table does not fit in `dicecore.memory_budget()`.
    """
    work = job(threads, progress)
    shares = _shares(check_type(position, Position), work)
    work.finish()
    return shares


def win_outlook(
    position: Position, *, threads: int | None = None, progress: Progress | None = None
) -> WinOutlook:
    """The shares of `win_chances`, the moves of `advise_win`, and whether they are exact.

    Args:
        position: Any moment of a game: mid-turn, between turns or after the end.

    Raises:
        OverBudgetError: A table does not fit in `dicecore.memory_budget()`.
    """
    # This builds all the tables, so the moves need no progress of their own.
    shares = win_chances(position, threads=threads, progress=progress)
    if position.over or not position._rivals:
        return WinOutlook(shares, (), exact=True)
    has_moves = position.dice and position.card.open_rows
    moves = tuple(advise_win(position, threads=threads)) if has_moves else ()
    return WinOutlook(shares, moves, is_quick_duel(position))


def estimated_shares(position: Position, work: Job) -> tuple[float, ...]:
    """Each seat's share by Champion's model, in an unfinished game for two or more.

    After a roll, the mover's share is that of Champion's move. The others divide the rest in the
    proportions that they had before the turn.
    """
    if not position.dice:
        return _by_seat(position, _scaled(champion_shares(position, work), 1.0))
    chance = champion_advice(position, work.stage(0, 2))[0].probability
    others = champion_shares(position, work.stage(1, 2))
    del others[position.player]
    return _by_seat(position, _scaled(others, 1 - chance) | {position.player: chance})


def _shares(position: Position, work: Job) -> tuple[float, ...]:
    if position.over:
        return final_shares(position)
    if not position._rivals:
        return (1.0,)
    if not position.card.open_rows:
        position = turn_of(position.cards, position.player, position.out)
    if not is_quick_duel(position):
        return estimated_shares(position, work)
    share = Duel(position, threads=work.threads, progress=work.progress).share(position)
    still_in = (seat for seat in range(len(position.cards)) if seat not in position.out)
    return _by_seat(position, dict.fromkeys(still_in, 1 - share) | {position.player: share})


def _scaled(weights: dict[int, float], total: float) -> dict[int, float]:
    """Divides a total in proportion to the weights, or evenly if they are all 0."""
    weights = weights if any(weights.values()) else dict.fromkeys(weights, 1.0)
    whole = sum(weights.values())
    return {seat: total * weight / whole for seat, weight in weights.items()}


def _by_seat(position: Position, shares: dict[int, float]) -> tuple[float, ...]:
    return tuple(shares.get(seat, 0.0) for seat in range(len(position.cards)))
