"""`hint`: the best moves at a real table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ... import DiceError, IllegalMoveError, yatzy
from ...yatzy.text import parse_dice
from ..arguments import Arguments, Parser
from ..flags import card_named, declare_card, declare_rules, position_named, rules_named
from ..output import declare_json, progress, prose, report
from ..refusals import naming, within
from ..tables import Tables, declare_tables
from ..text import counted, spaced
from ..wording import SHOWN_MOVES, advice_table, chance_table, exactness, move_named, why

_MOST_RIVALS = 7


class _Goal(NamedTuple):
    """The moves for something other than the mean. With no heading, the mean's are shown."""

    chances: Sequence[yatzy.Chance] = ()
    heading: str | None = None
    note: str = ""
    exact: bool = True


def declare(parser: Parser) -> None:
    """Adds the flags."""
    text = "the dice, such as 11666, or a position's code"
    parser.add_argument("words", nargs="*", metavar="DICE|CODE", help=text)
    parser.number("--rolls-left", "the rolls that the turn still has (default: all but one)")
    declare_card(parser, "the filled rows")
    declare_rules(parser)
    parser.number("--target", "play for a total of at least N, not for the mean")
    text = "play to beat this card; repeat it for each rival, in the order of play after you"
    parser.text("--rival", "FILE|TEXT", text, action="append")
    parser.flag("--win", "with a code: play to beat its other cards")
    text = "say why the best move for the mean beats the next, or this move, such as 'keep 66'"
    parser.text("--why", "MOVE", text, nargs="?", const="")
    parser.flag("--all", "list every move")
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """The best moves for the mean, for a target or for winning."""
    _take_back_the_dice(arguments)
    position, tables = _position(arguments), Tables(arguments)
    card, dice, rolls_left = position.card, position.dice, position.rolls_left
    with naming("--why"):
        other = move_named(arguments.why, position) if arguments.why else None
    # A goal is the larger job, so it goes first: if it is refused, that is at once.
    goal = _Goal()
    if arguments.target is not None:
        arguments.refuse(["rival", "win"], "does not go with --target")
        goal = _for_target(position, arguments.target, tables)
    elif arguments.win or arguments.rival:
        goal = _for_winning(position, tables)
    solver = tables.solver(position.rules, card)
    advice = solver.advise(card, dice, rolls_left)

    moves = {option.move: dict(option.to_dict()) for option in advice}
    ranked = [moves[chance.move] | chance.to_dict() for chance in goal.chances]
    data = {"moves": ranked or list(moves.values()), "code": position.code, "exact": goal.exact}
    shown = slice(None if arguments.all else SHOWN_MOVES)
    parts = [
        prose(
            f"Dice {spaced(dice)} with {counted(rolls_left, 'roll')} left,",
            f"{counted(card.total, 'point')} so far ({position.rules.name}).",
            goal.note,
        ),
        chance_table(goal.chances[shown], position, goal.heading)
        if goal.heading
        else advice_table(advice[shown], position),
    ]
    if arguments.why is not None and len(advice) == 1 and other is None:
        data["why"] = None
        parts.append("There is no other move.")
    elif arguments.why is not None:
        with progress("Explaining") as draw:
            comparison = solver.compare(card, dice, rolls_left, other, progress=draw)
        data["why"] = comparison.to_dict()
        parts.append(why(comparison, position))
    report(arguments, data, *parts)


def _take_back_the_dice(arguments: Arguments) -> None:
    """In `hint --why 11666`, what follows the flag is no move."""
    if not arguments.words:
        if not arguments.why:
            raise DiceError("give the dice, such as 11666, or a position's code", code="usage")
        arguments.words, arguments.why = [arguments.why], ""
    elif arguments.why and arguments.why.isdecimal():
        arguments.words, arguments.why = [arguments.why, *arguments.words], ""


def _position(arguments: Arguments) -> yatzy.Position:
    """The position of a code, or of the dice and the cards. Dice may follow a code with none."""
    first, *faces = arguments.words
    if re.search(r"[a-zA-Z]\.|\.\d*[a-zA-Z]", first):
        arguments.refuse(["card", "rival"], "does not go with a code, which has the cards")
        position = position_named(first, arguments.rules)
    else:
        rules, faces, rivals = rules_named(arguments.rules), arguments.words, arguments.rival or []
        within("the number of rivals", len(rivals), 0, _MOST_RIVALS)
        card = card_named(arguments.card, rules)
        cards = (card, *(card_named(rival, rules, "--rival") for rival in rivals))
        position = yatzy.Position(cards, 0, (), (), rules.rolls + card.saved_rolls)
    if not position.card.open_rows or position.over:
        raise IllegalMoveError("the card is finished, so there is no move", code="game_over")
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


def _for_target(position: yatzy.Position, target: int, tables: Tables) -> _Goal:
    card = position.card
    with progress("Solving") as draw:
        chase = yatzy.solve_target(target, position.rules, progress=draw)
        chase.probability(card)
    # The mean settles ties between equal chances.
    tables.solver(position.rules, card)
    chances = chase.advise(card, position.dice, position.rolls_left)
    if chances[0].probability and card.total < target:
        return _Goal(chances, f"Chance of {target}+")
    state = "already reached" if chances[0].probability else "out of reach"
    return _Goal(chances, None, f"{target} is {state}, so these moves are for the mean.")


def _for_winning(position: yatzy.Position, tables: Tables) -> _Goal:
    if len(position.cards) == 1:
        raise DiceError("--win needs another card, which --rival gives", code="no_rival")
    tables.allow_champion(position.cards)
    with progress("Solving") as draw:
        outlook = yatzy.win_outlook(position, progress=draw)
    return _Goal(outlook.moves, "Chance to win", exactness(outlook.exact), outlook.exact)
