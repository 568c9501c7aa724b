"""The score sheet and the dice, drawn to fit the terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ...yatzy import Card, Position
from ...yatzy.text import Line, sheet, show_dice
from ..text import counted, spaced, when
from .names import Names

_Half = Sequence[Line]

_GAP = 2
_OFFER = 4
_MOVER = ">"
# The room for a name in a heading.
_SHORTEST_NAME, _LONGEST_NAME = 3, 12
# A taller sheet leaves a screen of 24 lines no room for the rest of a turn.
_TALLEST = 20


def draw_sheet(position: Position, names: Names, width: int, *, whole: bool = False) -> Text:
    """The two halves side by side if the players fit, and otherwise one above the other.

    If that is too tall as well, only the next few players have columns, unless it must be `whole`.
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
    """The dice, which are held, and the rolls left."""
    dice = Text(show_dice(position), "bold")
    dice.highlight_regex(r"\*\d\*", "cyan")
    held = f"holding {spaced(position.held)}, " if position.held and position.rolls_left else ""
    return Text.assemble("Dice  ", dice, f"   {held}{counted(position.rolls_left, 'roll')} left")


def _joined(lines: Sequence[Text]) -> Text:
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _halves(position: Position) -> list[_Half]:
    """The library's sheet, with what the bonus still needs under the bonus."""
    upper, lower = map(list, sheet(position))
    if position.rules.bonus:
        needs = Line("Still needs", tuple(map(_bonus_needs, position.cards)), is_sum=True)
        upper.insert(len(upper) - position.rules.saved_rolls, needs)
    return [half for half in (upper, lower) if half]


def _bonus_needs(card: Card) -> str:
    return "-" if card.bonus_needs is None else str(card.bonus_needs)


def _other_totals(position: Position, names: Names, shown: Sequence[int], width: int) -> list[Text]:
    entries = enumerate(zip(names.cut(_LONGEST_NAME), position.totals, strict=True))
    others = [f"{name} {total}" for seat, (name, total) in entries if seat not in shown]
    lines = ["Other totals:"] if others else []
    for entry in others:
        if cell_len(lines[-1] + entry) + _GAP > width:
            lines.append("")
        lines[-1] += " " * _GAP + entry
    return [Text(line, "bold") for line in lines]


def _lines(
    position: Position, names: Sequence[str], halves: Sequence[_Half], seats: Sequence[int]
) -> list[Text]:
    # A heading has room for the mover's mark, and all but the first for a space before that.
    columns = {
        seat: max(
            max(cell_len(names[seat]), _SHORTEST_NAME) + len(_MOVER) + (seat != seats[0]),
            *(len(line.cells[seat]) + 1 for half in halves for line in half),
        )
        for seat in seats
    }
    turn = when(not position.over, f"Turn {position.turn}/{len(position.rules.rows)}")
    blocks = [
        _block(position, names, half, when(half is halves[0], turn), columns) for half in halves
    ]
    blank = Text(" " * blocks[0][0].cell_len)
    return [Text(" " * _GAP).join(parts) for parts in zip_longest(*blocks, fillvalue=blank)]


def _block(
    position: Position, names: Sequence[str], lines: _Half, corner: str, columns: dict[int, int]
) -> list[Text]:
    label = max(len(corner) + 1, *(cell_len(line.label) for line in lines))
    heading = Text(corner.ljust(label))
    for seat, column in columns.items():
        moves = seat == position.player and not position.over
        name = when(moves, _MOVER) + names[seat]
        heading.append(" " * (column - cell_len(name)))
        heading.append(name, "bold cyan" if moves else "dim" if seat in position.out else "bold")
    heading.append(f"{'now' if position.dice else '':>{_OFFER}}", "green")
    block = [heading]
    for line in lines:
        text = Text(set_cell_size(line.label, label), "bold" if line.is_sum else "")
        for seat, column in columns.items():
            text.append(line.cells[seat].rjust(column), "dim" if line.cells[seat] == "." else "")
        text.append(f" {line.offer}".rjust(_OFFER), "dim" if line.offer == "0" else "green")
        block.append(text)
    return block
