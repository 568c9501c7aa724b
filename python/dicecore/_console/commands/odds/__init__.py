"""`odds`: exact odds for either game."""

from .... import DiceError
from ... import flags
from ...arguments import DROP_DEAD, Arguments, Parser
from ...output import declare_json

_WHOLE_GAME_FLAGS = ("level", "against", "simulate", "plot")


def declare(parser: Parser) -> None:
    parser.add_argument("game", nargs="?", help="yatzy (the default) or drop-dead")
    parser.add_argument("faces", nargs="*", metavar="DICE", help="Yatzy: the dice that you have")
    parser.number("--rolls-left", "Yatzy: the rolls to come (default: 1)")
    flags.declare_rules(parser)
    flags.declare_card(parser, "Yatzy: the filled rows")
    parser.text("--level", "LEVEL", "Yatzy: this level's totals, instead of the rows' odds")
    parser.text("--against", "LEVEL", "Yatzy: and its chance of beating this level")
    flags.declare_variant(parser, match=True)
    parser.number("--turns", "Drop Dead: chart the total of this many turns (default: 1)")
    parser.number("--simulate", "show this many simulated results too", passed_as=["games"])
    flags.declare_seed(parser)
    flags.declare_output(parser, "--plot", "draw the chart in an image file")
    flags.declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    # In `odds 11666`, argparse takes the dice for the game.
    if arguments.game and not arguments.game.lstrip()[:1].isalpha():
        arguments.game, arguments.faces = None, [arguments.game, *arguments.faces]
    if arguments.simulate is None:
        arguments.reject(["seed"], "goes with --simulate")
    if flags.read_game(arguments.game) == DROP_DEAD:
        from .drop_dead import drop_dead_odds

        return drop_dead_odds(arguments)
    arguments.reject((*flags.VARIANT_FLAGS, "turns"), "is for drop-dead")
    has_dice = bool(arguments.faces) or arguments.rolls_left is not None
    given = arguments.given(_WHOLE_GAME_FLAGS)
    if given and has_dice:
        message = f"{given[0]} is about whole games, so it takes no dice or rolls left"
        raise DiceError(message, code="usage")
    if given or (arguments.card is not None and not has_dice):
        from .level import level_odds

        return level_odds(arguments)
    from .rows import row_odds

    return row_odds(arguments)
