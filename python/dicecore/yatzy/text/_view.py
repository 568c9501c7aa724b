"""A position as text."""

from collections.abc import Mapping, Sequence

from ..._checks import check_type
from ..._display.layout import table
from ..._errors import DiceError
from ..._text import counted, plain, spaced
from .._cards.position import Position
from .._cards.sheet import Line, grid, halves
from ._words import check_labels


def sheet(
    position: Position, *, labels: Mapping[str, str] | None = None
) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """The upper and lower half of the score sheet, for a front end that lays it out itself.

    `labels` is as for `view`.
    """
    labels = check_labels(labels, check_type(position, Position).rules)
    return halves(position.rules, position._columns(with_offers=False), position.options, labels)


def show_dice(position: Position) -> str:
    """The dice of a position as `[1] *6* *6* [2] [3]`, where stars mark those that are held."""
    dice = zip(check_type(position, Position).dice, position.is_held, strict=True)
    return " ".join(f"*{face}*" if held else f"[{face}]" for face, held in dice)


def view(
    position: Position,
    names: Sequence[str] | None = None,
    *,
    labels: Mapping[str, str] | None = None,
) -> str:
    """The cards and the dice as text for a fixed-width font, with the offers in brackets.

    Args:
        names: One for each player; P1, P2 and so on by default.
        labels: Your own words for rows, and for "Upper sum", "Par", "Bonus at", "Saved rolls",
            "Extra Yatzys", "Total", "now", "holding", "roll left", "rolls left" and "to roll".

    Raises:
        DiceError: There is not one name for each player, or a label is for nothing that exists.
    """
    count = len(check_type(position, Position).cards)
    names = [f"P{n + 1}" for n in range(count)] if names is None else [plain(n) for n in names]
    if len(names) != count:
        message = f"expected {counted(count, 'name')}, not {len(names)}"
        raise DiceError(message, code="wrong_name_count", parameter="names", expected=count)

    words = check_labels(labels, position.rules)

    def say(english: str) -> str:
        return plain(words.get(english, english))

    heading = ["", *names]
    if position.dice:
        heading[1 + position.player] += f" ({say('now')})"
    lines = [table([heading, *grid(position.rules, position._columns(with_offers=True), words)])]
    if position.dice:
        held = f", {say('holding')} {spaced(position.held)}" if position.held else ""
        left = counted(position.rolls_left, say("roll left"), say("rolls left"))
        lines.append(f"{names[position.player]}: {show_dice(position)}{held}, {left}")
    elif position.card.open_rows and not position.over:
        lines.append(f"{names[position.player]} {say('to roll')}")
    return "\n".join(lines)
