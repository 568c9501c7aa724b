"""`solve`: the average score of best play."""

from ... import instruction_set, yatzy
from ..._text import when
from ..arguments import Arguments, Parser
from ..flags import declare_card, declare_memory, declare_rules, declare_threads, read_card
from ..output import declare_json, prose, report
from ..progress import progress
from ..solving import solve_exactly


def declare(parser: Parser) -> None:
    declare_rules(parser)
    declare_card(parser, "start from these filled rows")
    parser.number("--target", "also give the best chance of a total of at least N")
    declare_threads(parser)
    declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    card, target, chance = read_card(arguments), arguments.target, None
    # A target needs more memory, so it goes first: if it does not fit, no time is wasted.
    if target is not None:
        with progress("Solving") as update:
            target_solver = yatzy.solve_target(
                target, card.rules, arguments.threads, progress=update
            )
            chance = target_solver.probability(card)
    expected = solve_exactly(card, arguments).expected(card)
    data = {"expected": expected, "rules": card.rules.name, "instruction_set": instruction_set()}
    start = when(card.points, " from that card")
    text = [f"Best play{start} averages {expected:.9f} ({card.rules.name})."]
    if chance is not None:
        data |= {"target": target, "probability": chance}
        text.append(f"The best chance of {target} or more is {chance:.10g}.")
    report(arguments, data, prose(*text))
