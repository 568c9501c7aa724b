"""Whether to bank."""

from ..._checks import check_bool, check_type
from .._odds.banking import banks_for_mean
from .._position import Position


def should_bank(position: Position, *, to_win: bool = True) -> bool:
    """Whether to bank now, as the computer would. It is false wherever banking is not allowed.

    It plays for the best chance of winning, as `advise_win` explains. With `to_win=False` it plays
    for the best mean score, and ignores the other players.
    """
    to_win = check_bool("to_win", to_win)
    if not check_type(position, Position).can_bank or position.over:
        return False
    if not to_win or len(position.totals) == 1:
        return banks_for_mean(position)
    # Imported here so that a game that needs no such advice never loads numpy.
    from .advice import advise_win

    return advise_win(position).should_bank
