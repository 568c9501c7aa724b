"""Yatzy's score sheet and dice, drawn to fit the terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ..._text import counted, spaced, when
from ...yatzy import Position
from ...yatzy.text import Line, sheet, show_dice
from ..names import Names

_Half = Sequence[Line]

_GAP = 2
_MOVER = ">"
# The columns that a name in the heading may take.
_SHORTEST_NAME, _LONGEST_NAME = 3, 12
# A taller sheet would leave no room for the rest of a turn on a screen of 24 lines.
_TALLEST = 20


def draw_sheet(position: Position, names: Names, width: int, *, whole: bool = False) -> Text:
    """The two halves side by side if the players fit, and otherwise one above the other.

    If that is too tall, only the next few players get columns, unless the `whole` sheet is wanted.
    """
    halves = _halves(position)
    stacked = [[line for half in halves for line in half]]
    everybody = range(len(names))
    layouts: list[tuple[Sequence[_Half], Sequence[int]]] = [(halves, everybody)]
    if whole or len(stacked[0]) < _TALLEST:
        layouts.append((stacked, everybody))
    else:
        in_order = [*everybody[position.player :], *everybody[: position.player]]
        layouts += [(halves, sorted(in_order[:count])) for count in reversed(everybody[1:])]
    for blocks, seats in layouts:
        for room in range(_LONGEST_NAME, _SHORTEST_NAME - 1, -1):
            lines = _lines(position, names.cut(room), blocks, seats)
            if max(line.cell_len for line in lines) <= width:
                return _joined(lines + _other_totals(position, names, seats, width))
    return _joined(_lines(position, names.cut(_SHORTEST_NAME), stacked, everybody))


def draw_dice(position: Position) -> Text:
    """The dice, which of them are held, and the rolls left."""
    dice = Text(show_dice(position), "bold")
    dice.highlight_regex(r"\*\d\*", "cyan")
    held = when(position.held and position.rolls_left, f"holding {spaced(position.held)}, ")
    return Text.assemble("Dice  ", dice, f"   {held}{counted(position.rolls_left, 'roll')} left")


def _joined(lines: Sequence[Text]) -> Text:
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _halves(position: Position) -> list[_Half]:
    """The library's sheet, with a line under the bonus for the points that it still needs."""
    upper, lower = map(list, sheet(position))
    if position.rules.bonus:
        needs = (card.bonus_needs for card in position.cards)
        cells = tuple("-" if points is None else str(points) for points in needs)
        index = len(upper) - 1 if position.rules.saved_rolls else len(upper)
        upper.insert(index, Line("Still needs", cells, is_sum=True))
    return [half for half in (upper, lower) if half]


def _other_totals(position: Position, names: Names, shown: Sequence[int], width: int) -> list[Text]:
    entries = enumerate(zip(names.cut(_LONGEST_NAME), position.totals, strict=True))
    others = [f"{name} {total}" for seat, (name, total) in entries if seat not in shown]
    lines = ["Other totals:"] if others else []
    for entry in others:
        if cell_len(lines[-1] + entry) + _GAP > width:
            lines.append("")
        lines[-1] += " " * _GAP + entry
    return [Text(line, "bold") for line in lines]


def _cell(position: Position, line: Line, seat: int) -> Text:
    """A player's points in a row. For the mover, an open row has what the dice would score."""
    if line.offer and seat == position.player:
        return Text(f"({line.offer})", "dim" if line.offer == "0" else "green")
    return Text(line.cells[seat], "dim" if line.cells[seat] == "." else "")


def _lines(
    position: Position, names: Sequence[str], halves: Sequence[_Half], seats: Sequence[int]
) -> list[Text]:
    # A heading has room for the mover's mark, and all but the first for a space before that.
    widths = {
        seat: max(
            max(cell_len(names[seat]), _SHORTEST_NAME) + len(_MOVER) + (seat != seats[0]),
            *(len(_cell(position, line, seat)) + 1 for half in halves for line in half),
            len(" (50)"),
        )
        for seat in seats
    }
    turn = when(not position.over, f"Turn {position.turn}/{len(position.rules.rows)}")
    blocks = [
        _block(position, names, half, when(half is halves[0], turn), widths) for half in halves
    ]
    blank = Text(" " * blocks[0][0].cell_len)
    return [Text(" " * _GAP).join(parts) for parts in zip_longest(*blocks, fillvalue=blank)]


def _block(
    position: Position, names: Sequence[str], lines: _Half, corner: str, widths: dict[int, int]
) -> list[Text]:
    label_width = max(len(corner) + 1, *(cell_len(line.label) for line in lines))
    heading = Text(corner.ljust(label_width))
    for seat, width in widths.items():
        moves = seat == position.player and not position.over
        name = when(moves, _MOVER) + names[seat]
        heading.append(" " * (width - cell_len(name)))
        heading.append(name, "bold cyan" if moves else "dim" if seat in position.out else "bold")
    block = [heading]
    for line in lines:
        text = Text(set_cell_size(line.label, label_width), "bold" if line.is_sum else "")
        for seat, width in widths.items():
            cell = _cell(position, line, seat)
            text.append(" " * (width - len(cell))).append(cell)
        block.append(text)
    return block
