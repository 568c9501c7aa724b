"""`hint`: the best moves at a real table."""

import re
from dataclasses import replace

from ... import DiceError, IllegalMoveError, yatzy
from ...yatzy.text import parse_dice
from ..arguments import Arguments, Parser
from ..flags import card_named, declare_card, declare_rules, position_named, rules_named
from ..output import declare_json, progress, prose, report
from ..tables import Tables, declare_tables
from ..text import counted, spaced
from ..wording import SHOWN_MOVES, advice_table, chance_table


def declare(parser: Parser) -> None:
    """Adds the flags."""
    text = "the dice, such as 11666, or a position's code"
    parser.add_argument("words", nargs="+", metavar="DICE|CODE", help=text)
    parser.number("--rolls-left", "the rolls that the turn still has (default: all but one)")
    declare_card(parser, "the filled rows")
    declare_rules(parser)
    parser.number("--target", "play for a total of at least N, not for the mean")
    parser.flag("--all", "list every move")
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """The best moves for the mean, or for a target."""
    position = _position(arguments)
    rules, card, dice, rolls_left = (
        position.rules,
        position.card,
        position.dice,
        position.rolls_left,
    )
    tables, shown = Tables(arguments), slice(None if arguments.all else SHOWN_MOVES)
    chase = None
    # A target is the larger job, so it goes first: if it is refused, that is at once.
    if arguments.target is not None:
        with progress("Solving") as draw:
            chase = yatzy.solve_target(arguments.target, rules, progress=draw)
            chase.probability(card)
    advice = tables.solver(rules, card).advise(card, dice, rolls_left)
    moves = {option.move: dict(option.to_dict()) for option in advice}
    listing, settled = advice_table(advice[shown], position), ""
    if chase:
        chances = chase.advise(card, dice, rolls_left)
        moves = {chance.move: moves[chance.move] | chance.to_dict() for chance in chances}
        if chances[0].probability and card.total < arguments.target:
            listing = chance_table(chances[shown], position, f"Chance of {arguments.target}+")
        else:
            state = "already reached" if chances[0].probability else "out of reach"
            settled = f"{arguments.target} is {state}, so these moves are for the mean."
    heading = prose(
        f"Dice {spaced(dice)} with {counted(rolls_left, 'roll')} left,",
        f"{counted(card.total, 'point')} so far ({rules.name}).",
        settled,
    )
    report(arguments, {"moves": list(moves.values()), "code": position.code}, heading, listing)


def _position(arguments: Arguments) -> yatzy.Position:
    """The position of a code, or of the dice and the cards. Dice may follow a code with none."""
    first, *faces = arguments.words
    if re.search(r"[a-zA-Z]\.|\.\d*[a-zA-Z]", first):
        arguments.refuse(["card"], "does not go with a code, which has the cards")
        position = position_named(first, arguments.rules)
    else:
        rules, faces = rules_named(arguments.rules), arguments.words
        card = card_named(arguments.card, rules)
        position = yatzy.Position((card,), 0, (), (), rules.rolls + card.saved_rolls)
    if not position.card.open_rows or position.over:
        raise IllegalMoveError("the game is over, so there is no move to make", code="game_over")
    if position.dice:
        arguments.refuse(["rolls_left"], "does not go with a code that has its dice")
        if faces:
            raise DiceError("that code has its dice already", code="usage")
        return position
    if not faces:
        message = "that code is from before the roll: give the dice after it"
        raise IllegalMoveError(message, code="not_rolled")
    rolls_left = position.rolls_left - 1 if arguments.rolls_left is None else arguments.rolls_left
    return replace(position, dice=parse_dice(" ".join(faces)), rolls_left=rolls_left)
