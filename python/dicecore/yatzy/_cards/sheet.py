"""Cards side by side as cells of text, for any front end to lay out."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from ..._text import plain
from .._rules.names import label

if TYPE_CHECKING:
    from .card import Card
    from .position import Position

OPEN = "."


class Line(NamedTuple):
    """A line of a score sheet.

    Attributes:
        label: A row's label, or a heading such as "Total".
        cells: One for each player; "." where there is nothing yet.
        offer: What the dice would score there now; empty if they cannot go there.
        is_sum: Whether the line sums up, rather than being a row to write in.
    """

    label: str
    cells: tuple[str, ...]
    offer: str = ""
    is_sum: bool = False


def halves(
    cards: Sequence["Card"], position: "Position | None", labels: Mapping[str, str]
) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """The upper and the lower half, each with its sums. `position` adds the turn in progress."""
    offers = position.options if position else {}
    rules = cards[0].rules

    def row(name: str) -> Line:
        cells = tuple(str(card._points.get(name, OPEN)) for card in cards)
        return Line(plain(labels.get(name, label(name))), cells, str(offers.get(name, "")))

    def sum_of(heading: str, value: Callable[["Card"], object], after: str = "") -> Line:
        cells = tuple(str(value(card)) for card in cards)
        return Line(plain(labels.get(heading, heading)) + after, cells, is_sum=True)

    upper = [row(name) for name in rules.upper_rows]
    lower = [row(name) for name in rules.rows[len(upper) :]]
    if rules.bonus:
        upper.append(sum_of("Upper sum", lambda card: card.upper))
        upper.append(sum_of("Par", lambda card: f"{card.par:+}" if card.par else 0))
        threshold = f" {rules.bonus_threshold}{'+' if len(rules.bonus_steps) > 1 else ''}"
        upper.append(sum_of("Bonus at", lambda card: card.bonus or OPEN, threshold))
    if rules.saved_rolls:
        saved = [card.saved_rolls for card in cards]
        if position:
            # A card's own count changes only at the write, but the mover may be spending them now.
            saved[position.player] = min(saved[position.player], position.rolls_left)
        heading = plain(labels.get("Saved rolls", "Saved rolls"))
        upper.append(Line(heading, tuple(map(str, saved)), is_sum=True))
    if any(card.extra_yatzys for card in cards):
        lower.append(sum_of("Extra Yatzys", lambda card: card.extra_yatzys * rules.extra_yatzy))
    lower.append(sum_of("Total", lambda card: card.total))
    return tuple(upper), tuple(lower)


def grid(
    cards: Sequence["Card"], position: "Position | None", labels: Mapping[str, str]
) -> list[list[str]]:
    """The whole sheet as rows of cells, with the offers in brackets in the mover's column."""
    rows = []
    for line in chain(*halves(cards, position, labels)):
        cells = list(line.cells)
        if position and line.offer:
            cells[position.player] = f"({line.offer})"
        rows.append([line.label, *cells])
    return rows


def sheet_html(
    cards: Sequence["Card"], position: "Position | None", names: Sequence[str], caption: str
) -> str:
    """The cards as a table for a notebook."""
    from ..._display.html import table

    return table(grid(cards, position, {}), ("", *names), caption)
