"""The score sheet as cells of text, and laid out plainly."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..._checks import check_type
from ..._errors import DiceError
from ..._text import counted, plain, spaced, table
from .._card import Card
from .._position import Position
from .._rules.names import label

OPEN = "."


class Line(NamedTuple):
    """A label, a cell for each player, and what the dice would score there now."""

    label: str
    cells: list[str]
    offer: str = ""
    is_sum: bool = False


def sheet(position: Position) -> tuple[list[Line], list[Line]]:
    """The upper and the lower half, each with its sums."""
    rules, cards = position.rules, position.cards
    offers = position.card.options(position.dice) if position.dice else {}

    def row(name: str) -> Line:
        cells = [str(card.points.get(name, OPEN)) for card in cards]
        return Line(label(name), cells, str(offers.get(name, "")))

    def sum_of(name: str, value: Callable[[Card], object]) -> Line:
        return Line(name, [str(value(card)) for card in cards], is_sum=True)

    upper = [row(name) for name in rules.upper_rows]
    lower = [row(name) for name in rules.rows[len(upper) :]]
    if rules.bonus:
        upper.append(sum_of("Upper sum", lambda card: card.upper))
        upper.append(sum_of("Par", lambda card: f"{card.par:+}" if card.par else 0))
        upper.append(sum_of(f"Bonus at {rules.bonus_threshold}", lambda card: card.bonus or OPEN))
    if any(card.extra_yatzys for card in cards):
        lower.append(sum_of("Extra Yatzys", lambda card: card.extra_yatzys * rules.extra_yatzy))
    lower.append(sum_of("Total", lambda card: card.total))
    return upper, lower


def show_dice(position: Position) -> str:
    """`[1] *6* *6* [2] [3]`, where stars mark the dice that are held."""
    dice = zip(position.dice, position.is_held, strict=True)
    return " ".join(f"*{face}*" if held else f"[{face}]" for face, held in dice)


def view(position: Position, names: Sequence[str] | None = None) -> str:
    """The cards, the dice and what each row would score, as plain text for a fixed-width font."""
    count = len(check_type(position, Position).cards)
    names = [f"P{n + 1}" for n in range(count)] if names is None else [plain(n) for n in names]
    if len(names) != count:
        raise DiceError(f"expected {counted(count, 'name')}, not {len(names)}")
    upper, lower = sheet(position)
    heading = ["", *names, "now" if position.dice else ""]
    lines = [table([heading, *([line.label, *line.cells, line.offer] for line in upper + lower)])]
    if position.dice:
        held = f", holding {spaced(position.held)}" if position.held else ""
        left = counted(position.rolls_left, "roll")
        lines.append(f"{names[position.player]}: {show_dice(position)}{held}, {left} left")
    elif position.card.open_rows:
        lines.append(f"{names[position.player]} to roll")
    return "\n".join(lines)
