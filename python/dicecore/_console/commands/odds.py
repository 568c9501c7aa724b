"""`odds`: its flags, and each row's chance from the dice of Yatzy."""

from ... import DiceError, yatzy
from ...yatzy.text import label, parse_dice
from ..arguments import DROP_DEAD, Arguments, Parser
from ..flags import (
    VARIANT_FLAGS,
    card_named,
    declare_card,
    declare_rules,
    declare_seed,
    declare_variant,
    game_named,
    rules_named,
)
from ..output import declare_json, progress, prose, report, width
from ..tables import declare_tables
from ..text import counted, spaced, table

_LEVEL_FLAGS = ("level", "against", "simulate", "plot")
_LONGEST_FRACTION = 21


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("game", nargs="?", help="yatzy (the default) or drop-dead")
    parser.add_argument("faces", nargs="*", metavar="DICE", help="Yatzy: the dice that you have")
    parser.number("--rolls-left", "Yatzy: the rolls to come (default: 1)")
    declare_rules(parser)
    declare_card(parser, "Yatzy: the filled rows")
    parser.text("--level", "LEVEL", "Yatzy: this level's totals, instead of the rows' odds")
    parser.text("--against", "LEVEL", "Yatzy: and its chance of beating this level")
    declare_variant(parser, match=True)
    parser.number("--turns", "Drop Dead: chart the total of this many turns (default: 1)")
    parser.number(
        "--simulate", "set this many simulated results beside the chart", passed_as=["games"]
    )
    declare_seed(parser)
    parser.text("--plot", "FILE", "draw the chart in an image file")
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Exact odds for either game."""
    if arguments.game and not arguments.game.lstrip()[:1].isalpha():
        arguments.game, arguments.faces = None, [arguments.game, *arguments.faces]
    if arguments.simulate is None:
        arguments.refuse(["seed"], "goes with --simulate")
    if game_named(arguments.game) == DROP_DEAD:
        from .drop_dead_odds import drop_dead_odds

        return drop_dead_odds(arguments)
    arguments.refuse((*VARIANT_FLAGS, "turns"), "is for drop-dead")
    has_dice = bool(arguments.faces) or arguments.rolls_left is not None
    flags = arguments.given(_LEVEL_FLAGS)
    if flags and has_dice:
        message = f"{flags[0]} is about whole games, so it takes no dice or rolls left"
        raise DiceError(message, code="usage")
    if flags or (arguments.card is not None and not has_dice):
        from .level_odds import level_odds

        return level_odds(arguments)
    return _row_odds(arguments)


def _row_odds(arguments: Arguments) -> None:
    rules = rules_named(arguments.rules)
    open_rows = card_named(arguments.card, rules).open_rows
    dice = parse_dice(" ".join(arguments.faces)) if arguments.faces else ()
    rolls_left = 1 if arguments.rolls_left is None else arguments.rolls_left
    with progress("Counting"):
        every_row = yatzy.odds(dice, rolls_left, rules)
    rows = {row: every_row[row] for row in open_rows}
    lines = [
        (label(row), f"{float(chance):.2%}", _short(str(chance)), keep if keep and dice else "")
        for row, (chance, keep) in rows.items()
    ]
    listing = table(lines, "lrrl")
    if max(map(len, listing.splitlines()), default=0) > width():
        listing = table(((name, chance, keep) for name, chance, _, keep in lines), "lrl")
    data = {row: found.to_dict() for row, found in rows.items()}
    start = f" from {spaced(dice)}" if dice else ""
    report(
        arguments,
        {"dice": dice, "rolls_left": rolls_left, "rows": data},
        prose(
            f"The chance of scoring in each row{start} with {counted(rolls_left, 'roll')}",
            f"spent on that row ({rules.name}):",
        ),
        listing,
    )


def _short(fraction: str) -> str:
    return fraction if len(fraction) <= _LONGEST_FRACTION else ""
