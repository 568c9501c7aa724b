"""The score sheet and the dice, drawn to fit the terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ...yatzy import Position
from ...yatzy.text import Line, sheet, show_dice
from ..text import counted, spaced

_GAP = 2
_OFFER = 4
# A player's column, with the space before it.
_NARROWEST, _WIDEST = 5, 13
# Names are cut to this column before the card grows tall, which pushes a turn off the screen.
_CUT = 7


def draw_sheet(position: Position, names: Sequence[str], width: int) -> Text:
    """The two halves side by side if the names fit, and otherwise one above the other."""
    halves = [half for half in sheet(position) if half]
    labels = [max(cell_len(line.label) for line in half) for half in halves]
    columns = _columns(names, (width - sum(labels) - 2 * _OFFER - _GAP) // 2)
    too_narrow = sum(columns) < sum(min(column, _CUT) for column in _columns(names, width))
    if len(halves) == 1 or too_narrow:
        halves, labels = [tuple(line for half in halves for line in half)], [max(labels)]
        columns = _columns(names, width - labels[0] - _OFFER)
    blocks = [_block(position, names, *half, columns) for half in zip(halves, labels, strict=True)]
    blank = Text(" " * blocks[0][0].cell_len)
    lines = [Text(" " * _GAP).join(parts) for parts in zip_longest(*blocks, fillvalue=blank)]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def draw_dice(position: Position) -> Text:
    """The dice, which are held, and the rolls left."""
    dice = Text(show_dice(position), "bold")
    dice.highlight_regex(r"\*\d\*", "cyan")
    held = f"holding {spaced(position.held)}, " if position.held and position.rolls_left else ""
    return Text.assemble("Dice  ", dice, f"   {held}{counted(position.rolls_left, 'roll')} left")


def _columns(names: Sequence[str], room: int) -> list[int]:
    """The widest columns that fit, cutting the longest names first."""
    for cap in range(_WIDEST, _NARROWEST - 2, -1):
        columns = [min(max(cell_len(name) + 1, _NARROWEST), cap) for name in names]
        if sum(columns) <= room:
            break
    return columns


def _block(
    position: Position, names: Sequence[str], lines: Sequence[Line], label: int, columns: list[int]
) -> list[Text]:
    heading = Text(" " * label)
    for player, (name, column) in enumerate(zip(names, columns, strict=True)):
        short = set_cell_size(name, column - 1).rstrip()
        heading.append(" " * (column - cell_len(short)))
        heading.append(short, "bold underline" if player == position.player else "bold")
    heading.append(f"{'now' if position.dice else '':>{_OFFER}}", "green")
    block = [heading]
    for line in lines:
        text = Text(set_cell_size(line.label, label), "bold" if line.is_sum else "")
        for cell, column in zip(line.cells, columns, strict=True):
            text.append(cell.rjust(column), "dim" if cell == "." else "")
        text.append(f" {line.offer}".rjust(_OFFER), "dim" if line.offer == "0" else "green")
        block.append(text)
    return block
