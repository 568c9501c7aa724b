"""Moves, advice and results in words."""

from collections.abc import Sequence

from ..yatzy import Advice, Chance, Move, Position, Write
from ..yatzy.text import label
from .text import listed, plain, table

SHOWN_MOVES = 5


def row_name(row: str) -> str:
    """A row's name inside a sentence."""
    return label(row).lower()


def scoreline(players: Sequence[str], totals: Sequence[int]) -> str:
    """`Ada 212 and Bo 198`."""
    return listed(f"{plain(name)} {total}" for name, total in zip(players, totals, strict=True))


def move_words(move: Move, position: Position) -> str:
    """`keep 6 6`, or `write full house (25)`."""
    if isinstance(move, Write):
        return f"write {row_name(move.row)} ({position.options[move.row]})"
    return str(move)


def advice_table(advice: Sequence[Advice], position: Position) -> str:
    """Moves with their expected totals."""
    rows = [
        (move_words(move, position), f"{expected:.2f}", f"{loss:.2f}" if loss else "best")
        for move, expected, loss in advice
    ]
    return table([("Move", "Expected total", "Gives up"), *rows])


def chance_table(chances: Sequence[Chance], position: Position, heading: str) -> str:
    """Moves with their chances."""
    rows = [(move_words(move, position), f"{chance:.2%}") for move, chance in chances]
    return table([("Move", heading), *rows])
