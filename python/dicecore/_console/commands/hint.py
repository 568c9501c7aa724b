"""`hint`: the best moves for dice at a real table."""

import re
from dataclasses import replace

from ... import DiceError, IllegalMoveError, yatzy
from ..._checks import check_int
from ..._reading.documents import naming
from ..._store.hints import hint_data
from ..._text import counted, spaced
from ...yatzy.text import parse_dice
from .. import advice
from ..arguments import Arguments, Parser
from ..flags import (
    card_from,
    declare_card,
    declare_memory,
    declare_rules,
    read_card,
    read_position,
)
from ..output import declare_json, prose, report
from ..progress import progress
from ..solving import solve_exactly, solve_or_estimate

_MOST_RIVALS = 7


def declare(parser: Parser) -> None:
    text = "the dice, such as 11666, or a position's code"
    parser.add_argument("words", nargs="*", metavar="DICE|CODE", help=text)
    parser.number("--rolls-left", "the rolls left this turn (default: as after the first roll)")
    declare_card(parser, "the filled rows")
    declare_rules(parser)
    parser.number("--target", "play for a total of at least N, not for the best average")
    text = "play to beat this card; repeat it for each rival, in the order of play after you"
    parser.text("--rival", "FILE|TEXT", text, action="append")
    parser.flag("--win", "with a code: play to beat its other cards")
    text = "say why the best move beats the next best, or this move, such as 'keep 66'"
    parser.text("--why", "MOVE", text, nargs="?", const="")
    parser.flag("--all", "list every move")
    parser.flag("--exact", "under large rules: solve exactly, which is slow, rather than estimate")
    declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    _separate_dice_from_why(arguments)
    position, target = _position(arguments), arguments.target
    card, shown = position.card, slice(None if arguments.all else advice.SHOWN_MOVES)
    with naming("--why", parameter=None):
        other = advice.read_move(arguments.why, position) if arguments.why else None

    # Chances need more memory than averages, so they go first: if they do not fit, no time is lost.
    chances: list[yatzy.Chance] = []
    exact, note, moves = True, "", ""
    if target is not None:
        arguments.reject(["rival", "win"], "does not go with --target")
        chances = _chances_of(target, position)
        if chances[0].probability and card.total < target:
            moves = advice.chance_table(chances[shown], position, f"Chance of {target}+", exact)
        else:
            state = "already reached" if chances[0].probability else "out of reach"
            note = f"{target} is {state}, so these moves are for the best average."
    elif arguments.win or arguments.rival:
        outlook = advice.win_outlook(position)
        chances, exact = list(outlook.moves), outlook.exact
        moves = advice.chance_table(chances[shown], position, "Chance to win", exact)

    solver = solve_exactly(card, arguments) if arguments.exact else solve_or_estimate(card)
    data = hint_data(position, solver, chances) | {"exact": exact and solver.exact}
    heading = prose(
        f"Dice {spaced(position.dice)} with {counted(position.rolls_left, 'roll')} left,",
        f"{counted(card.total, 'point')} so far ({position.rules.name}).",
        note,
    )
    moves = moves or advice.advice_table(solver.advise(position)[shown], position, solver.exact)
    parts = [heading, moves]
    if arguments.why is not None and len(position.moves) == 1 and other is None:
        data["why"] = None
        parts.append("There is no other move.")
    elif arguments.why is not None:
        comparison = advice.compare(solver, position, other)
        data["why"] = comparison.to_dict()
        parts.append(advice.comparison_text(comparison, position))
    report(arguments, data, *parts)


def _separate_dice_from_why(arguments: Arguments) -> None:
    """In `hint --why 11666`, argparse takes the dice for the value of `--why`."""
    if not arguments.words and not arguments.why:
        raise DiceError("give the dice, such as 11666, or a position's code", code="usage")
    if not arguments.words or (arguments.why and arguments.why.isdecimal()):
        arguments.words, arguments.why = [arguments.why, *arguments.words], ""


def _position(arguments: Arguments) -> yatzy.Position:
    """The position of a code, or of the dice and cards. A code without dice needs them too."""
    first, *faces = arguments.words
    # A code has a letter beside a dot. Anything else, even `1.1.6`, gets the errors for dice.
    if re.search(r"[a-zA-Z]\.|\.\d*[a-zA-Z]", first):
        arguments.reject(["card", "rival"], "does not go with a code, which has the cards")
        position = read_position(first, arguments.rules)
    else:
        card, faces, rivals = read_card(arguments), arguments.words, arguments.rival or []
        check_int("the number of rivals", len(rivals), 0, _MOST_RIVALS)
        cards = (card, *(card_from(rival, card.rules, "--rival") for rival in rivals))
        position = yatzy.Position(cards, 0, (), (), card.rules.rolls + card.saved_rolls)
    if not position.card.open_rows or position.over:
        raise IllegalMoveError("the card is finished, so there is no move", code="game_over")
    if position.dice:
        arguments.reject(["rolls_left"], "does not go with a code that has its dice")
        if faces:
            raise DiceError("that code has its dice already", code="usage")
        return position
    if not faces:
        message = "that code is from before the roll: give the dice after it"
        raise IllegalMoveError(message, code="not_rolled")
    rolls_left = position.rolls_left - 1 if arguments.rolls_left is None else arguments.rolls_left
    return replace(position, dice=parse_dice(" ".join(faces)), rolls_left=rolls_left)


def _chances_of(target: int, position: yatzy.Position) -> list[yatzy.Chance]:
    with progress("Solving") as update:
        return yatzy.solve_target(target, position.rules, progress=update).advise(position)
