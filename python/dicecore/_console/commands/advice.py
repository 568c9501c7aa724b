"""`hint` and `solve`."""

from ... import instruction_set, yatzy
from ..._checks import check_int
from ..._input import read_faces
from ..._text import counted, spaced
from ..arguments import Arguments
from ..output import progress, prose, report
from ..values import card_named, rules_named
from ..wording import SHOWN_MOVES, advice_table, chance_table


def hint(arguments: Arguments) -> None:
    """The best moves for the mean, or for a target."""
    rules = rules_named(arguments.rules)
    card, dice = card_named(arguments.card, rules), read_faces(" ".join(arguments.faces))
    rolls_left = rules.rolls - 1 if arguments.rolls_left is None else arguments.rolls_left
    check_int("--rolls-left", rolls_left, 0, rules.rolls - 1)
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


def solve(arguments: Arguments) -> None:
    """The mean of best play, and the best chance of a target."""
    rules = rules_named(arguments.rules)
    card = card_named(arguments.card, rules)
    with progress("Solving") as draw:
        expected = yatzy.solve(rules, arguments.threads, progress=draw).expected(card)
        data = {"expected": expected, "rules": rules.name, "instruction_set": instruction_set()}
        start = " from that card" if card.points else ""
        text = [f"Best play{start} averages {expected:.9f} ({rules.name})."]
        if arguments.target is not None:
            chase = yatzy.solve_target(arguments.target, rules, arguments.threads, progress=draw)
            chance = chase.probability(card)
            data |= {"target": arguments.target, "probability": chance}
            text.append(f"The best chance of {arguments.target} or more is {chance:.10g}.")
    report(arguments, data, prose(*text))


def move_data(move: yatzy.Move) -> dict[str, object]:
    """A move as `--json` gives it."""
    return {"keep": move.faces} if isinstance(move, yatzy.Keep) else {"write": move.row}
