"""Cards side by side as cells of text, for any front end to lay out."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..._text import plain
from .._rules.names import label

if TYPE_CHECKING:
    from .card import Card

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
    cards: Sequence["Card"], offers: Mapping[str, int], labels: Mapping[str, str]
) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """The upper and the lower half, each with its sums."""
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
        upper.append(sum_of("Saved rolls", lambda card: card.saved_rolls))
    if any(card.extra_yatzys for card in cards):
        lower.append(sum_of("Extra Yatzys", lambda card: card.extra_yatzys * rules.extra_yatzy))
    lower.append(sum_of("Total", lambda card: card.total))
    return tuple(upper), tuple(lower)


def sheet_html(
    cards: Sequence["Card"],
    names: Sequence[str],
    offers: Mapping[str, int] | None = None,
    caption: str = "",
) -> str:
    """The cards as a table for a notebook, with a column for the offers if there are any."""
    from ..._display.html import table

    upper, lower = halves(cards, offers or {}, {})
    width = 1 + len(cards) + bool(offers)
    rows = [(line.label, *line.cells, line.offer)[:width] for line in upper + lower]
    return table(rows, ("", *names, "now")[:width], caption)
