"""Moves, advice and results in words."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from .. import UnreadableInputError
from ..yatzy import Advice, Card, Chance, Keep, Move, Position, Write
from ..yatzy.text import Line, label, resolve, sheet
from .output import prose
from .text import listed, plain, quoted, table

if TYPE_CHECKING:
    from ..yatzy import Comparison

SHOWN_MOVES = 5

_SHOWN_ENDINGS = 2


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


def move_named(text: str, position: Position) -> Move:
    """The move that somebody typed."""
    move = resolve(text, position)
    if not isinstance(move, Keep | Write):
        message = f"expected a move such as keep 6 6 or a row's name, not {quoted(text)}"
        raise UnreadableInputError(message, code="not_a_move")
    return move


def card_words(card: Card) -> str:
    """`ones 3, fours 12`."""
    entries = [f"{row_name(row)} {points}" for row, points in card.points.items()]
    extras = {"extra yatzys": card.extra_yatzys, "saved rolls": card.saved_rolls}
    entries += [f"{name} {count}" for name, count in extras.items() if count]
    return ", ".join(entries) or "empty"


def card_table(position: Position) -> str:
    """The mover's card in two halves, with what the dice would score in brackets."""

    def cells(line: Line | None) -> tuple[str, str]:
        if line is None:
            return "", ""
        return line.label, f"({line.offer})" if line.offer else line.cells[position.player]

    halves = zip_longest(*sheet(position))
    return table(((*cells(upper), "", *cells(lower)) for upper, lower in halves), "lrllr")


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


def exactness(exact: bool) -> str:
    """How far chances of winning can be trusted."""
    if exact:
        return "The chances are exact, with best play on both sides."
    return "The chances are estimates: too much is left to solve exactly."


def why(comparison: "Comparison", position: Position) -> str:
    """Where the best move gains on another, in lines that add up to what the other gives up."""
    best, other = comparison.best, comparison.other
    best_words, other_words = (move_words(side.move, position) for side in (best, other))
    gain = f"gains {comparison.loss:.2f} on" if comparison.loss else "is worth the same as"
    lines = [prose(f"For the mean, {best_words} {gain} {other_words}:")]
    differences = comparison.differences(digits=2)
    lines.append(table((("", label(part), f"{points:+.2f}") for part, points in differences), "ll"))
    if abs(best.bonus_chance - other.bonus_chance) >= 0.01:
        chances = f"{best.bonus_chance:.0%} against {other.bonus_chance:.0%}"
        lines.append(prose(f"The upper bonus's chance is {chances}."))
    for side in (best, other):
        if isinstance(side.move, Keep):
            endings = list(side.endings.items())[:_SHOWN_ENDINGS]
            rows = listed((f"{row_name(row)} ({chance:.0%})" for row, chance in endings), "or")
            ending = f"the turn most often fills {rows}, with points or a zero"
            lines.append(prose(f"After {side.move}, {ending}."))
    return "\n".join(filter(None, lines))
