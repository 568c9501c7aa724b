"""`match`: one level against another."""

from ... import yatzy
from ..arguments import Arguments, Parser
from ..flags import LEVELS, declare_games, declare_rules, level_named, rules_named, seed_note
from ..output import declare_json, progress, prose, report
from ..tables import Tables, declare_tables
from ..text import counted


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("level", nargs="?", default=yatzy.Level.CHAMPION, help=LEVELS)
    parser.add_argument("opponent", nargs="?", help="default: expert")
    declare_games(parser)
    declare_rules(parser)
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """One level against another."""
    level, opponent = level_named(arguments.level), level_named(arguments.opponent)
    rules, games = rules_named(arguments.rules), arguments.games
    tables = Tables(arguments)
    # The strongest has the largest tables, so any refusal comes at once.
    for player in sorted({level, opponent}, key=list(yatzy.Level).index, reverse=True):
        tables.prepare(player, rules)
    with progress("Playing") as draw:
        options = {name: vars(arguments)[name] for name in ("seed", "start", "threads")}
        result = yatzy.match(level, opponent, games, rules, **options, progress=draw)
    low, high = result.interval
    report(
        arguments,
        {"players": [level, opponent], **result.to_dict()},
        prose(
            f"{level.title()} against {opponent.title()}, {counted(games, 'game')} ({rules.name}):",
            f"won {result.wins:,}, drew {result.draws:,}, lost {result.losses:,}.",
            f"Its share is {result.share:.2%} (95% interval {low:.2%} to {high:.2%}).",
        ),
        seed_note(arguments, result.seed),
    )
