"""`odds yatzy`: the chance of scoring in each row."""

from .... import yatzy
from ...._display.layout import table
from ...._text import counted, spaced, when
from ....yatzy.text import label, parse_dice
from ...arguments import Arguments
from ...flags import read_card
from ...output import prose, report, width
from ...progress import progress

_LONGEST_FRACTION = 21


def row_odds(arguments: Arguments) -> None:
    card = read_card(arguments)
    dice = parse_dice(" ".join(arguments.faces)) if arguments.faces else ()
    rolls_left = 1 if arguments.rolls_left is None else arguments.rolls_left
    with progress("Counting"):
        every_row = yatzy.odds(dice, rolls_left, card.rules)
    rows = {row: every_row[row] for row in card.open_rows}
    lines = []
    for row, (chance, keep) in rows.items():
        fraction = when(len(str(chance)) <= _LONGEST_FRACTION, str(chance))
        lines.append((label(row), f"{float(chance):.2%}", fraction, keep if keep and dice else ""))
    listing = table(lines, "lrrl")
    if max(map(len, listing.splitlines()), default=0) > width():
        listing = table(((name, chance, keep) for name, chance, _, keep in lines), "lrl")
    data = {row: odds.to_dict() for row, odds in rows.items()}
    report(
        arguments,
        {"dice": dice, "rolls_left": rolls_left, "rows": data},
        prose(
            f"The chance of scoring in each row{when(dice, f' from {spaced(dice)}')} with",
            f"{counted(rolls_left, 'roll')} spent on that row ({card.rules.name}):",
        ),
        listing,
    )
