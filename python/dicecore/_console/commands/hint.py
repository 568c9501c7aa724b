"""`hint`: the best moves at a real table."""

from ... import yatzy
from ...yatzy.text import parse_dice
from ..arguments import Arguments, Parser
from ..flags import card_named, declare_card, declare_rules, rules_named
from ..output import declare_json, progress, prose, report
from ..refusals import within
from ..text import counted, spaced
from ..wording import SHOWN_MOVES, advice_table, chance_table


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("faces", nargs="+", metavar="DICE", help="the dice, such as 11666")
    parser.number("--rolls-left", "the rolls that the turn still has (default: all but one)")
    declare_card(parser, "the filled rows")
    declare_rules(parser)
    parser.number("--target", "play for a total of at least N, not for the mean")
    parser.flag("--all", "list every move")
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """The best moves for the mean, or for a target."""
    rules = rules_named(arguments.rules)
    card, dice = card_named(arguments.card, rules), parse_dice(" ".join(arguments.faces))
    rolls_left = rules.rolls - 1 if arguments.rolls_left is None else arguments.rolls_left
    within("--rolls-left", rolls_left, 0, rules.rolls - 1)
    shown = slice(None if arguments.all else SHOWN_MOVES)
    advice = yatzy.solve(rules).advise(card, dice, rolls_left)
    moves = {
        move: {**move_data(move), "expected": expected, "loss": loss}
        for move, expected, loss in advice
    }
    listing, settled = advice_table(advice[shown], card, dice), ""
    if arguments.target is not None:
        with progress("Solving") as draw:
            chase = yatzy.solve_target(arguments.target, rules, progress=draw)
            chances = chase.advise(card, dice, rolls_left)
        moves = {move: moves[move] | {"probability": chance} for move, chance in chances}
        if chances[0].probability and card.total < arguments.target:
            listing = chance_table(chances[shown], card, dice, f"Chance of {arguments.target}+")
        else:
            state = "already reached" if chances[0].probability else "out of reach"
            settled = f"{arguments.target} is {state}, so these moves are for the mean."
    heading = prose(
        f"Dice {spaced(dice)} with {counted(rolls_left, 'roll')} left,",
        f"{counted(card.total, 'point')} so far ({rules.name}).",
        settled,
    )
    report(arguments, {"moves": list(moves.values())}, heading, listing)


def move_data(move: yatzy.Move) -> dict[str, object]:
    """A move as `--json` gives it."""
    return {"keep": move.faces} if isinstance(move, yatzy.Keep) else {"write": move.row}
