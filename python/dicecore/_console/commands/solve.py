"""`solve`: the mean of best play."""

from ... import instruction_set, yatzy
from ..arguments import Arguments, Parser
from ..flags import card_named, declare_card, declare_rules, declare_threads, rules_named
from ..output import declare_json, progress, prose, report
from ..tables import Tables, declare_tables


def declare(parser: Parser) -> None:
    """Adds the flags."""
    declare_rules(parser)
    declare_card(parser, "start from these filled rows")
    parser.number("--target", "also give the best chance of a total of at least N")
    declare_threads(parser)
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """The mean of best play, and the best chance of a target."""
    rules = rules_named(arguments.rules)
    card = card_named(arguments.card, rules)
    tables, chance = Tables(arguments), None
    # A target is the larger job, so it goes first: if it is refused, that is at once.
    if arguments.target is not None:
        with progress("Solving") as draw:
            chase = yatzy.solve_target(arguments.target, rules, arguments.threads, progress=draw)
            chance = chase.probability(card)
    expected = tables.solver(rules, card).expected(card)
    data = {"expected": expected, "rules": rules.name, "instruction_set": instruction_set()}
    start = " from that card" if card.points else ""
    text = [f"Best play{start} averages {expected:.9f} ({rules.name})."]
    if chance is not None:
        data |= {"target": arguments.target, "probability": chance}
        text.append(f"The best chance of {arguments.target} or more is {chance:.10g}.")
    report(arguments, data, prose(*text))
