"""A score sheet as cells of text, for any front end to lay out."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from ..._text import plain
from .._rules import Rules
from .._rules.names import label

OPEN = "."

# What one player has in each filled row, and under each heading such as "Total".
Column: TypeAlias = Mapping[str, int | str]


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


# As `@public` does, but the module that exports this class is in another folder.
Line.__module__ = "dicecore.yatzy.text"


def halves(
    rules: Rules, columns: Sequence[Column], offers: Mapping[str, int], labels: Mapping[str, str]
) -> tuple[tuple[Line, ...], tuple[Line, ...]]:
    """The upper and the lower half of the sheet, each with its sums."""

    def line(name: str) -> Line:
        is_sum = name not in rules.rows
        text = plain(labels.get(name, name if is_sum else label(name)))
        if name == "Bonus at":
            text += f" {rules.bonus_threshold}{'+' if len(rules.bonus_steps) > 1 else ''}"
        cells = tuple(str(column.get(name, OPEN)) for column in columns)
        return Line(text, cells, str(offers.get(name, "")), is_sum)

    upper, lower = list(rules.upper_rows), list(rules.rows[len(rules.upper_rows) :])
    if rules.bonus:
        upper += ["Upper sum", "Par", "Bonus at"]
    if rules.saved_rolls:
        upper.append("Saved rolls")
    if any(column["Extra Yatzys"] for column in columns):
        lower.append("Extra Yatzys")
    return tuple(map(line, upper)), tuple(map(line, [*lower, "Total"]))


def grid(rules: Rules, columns: Sequence[Column], labels: Mapping[str, str]) -> list[list[str]]:
    """The whole sheet as rows of cells, each starting with its label."""
    return [[line.label, *line.cells] for line in chain(*halves(rules, columns, {}, labels))]


def sheet_html(rules: Rules, columns: Sequence[Column], names: Sequence[str], caption: str) -> str:
    """The sheet as a table for a notebook."""
    from ..._display.html import table

    return table(grid(rules, columns, {}), ("", *names), caption)
