"""`match`: one level against another."""

from ... import yatzy
from ..arguments import Arguments, Parser
from ..flags import LEVELS, declare_games, declare_rules, level_named, rules_named, seed_note
from ..output import declare_json, progress, prose, report
from ..tables import Tables, declare_tables
from ..text import counted, table, when


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("level", nargs="?", default=yatzy.Level.CHAMPION, help=LEVELS)
    parser.add_argument("opponent", nargs="?", help="default: expert")
    declare_games(parser)
    declare_rules(parser)
    parser.flag("--remove-luck", "also give the share with the luck taken out")
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """One level against another, in all and by seat."""
    level, opponent = level_named(arguments.level), level_named(arguments.opponent)
    rules, games, tables = rules_named(arguments.rules), arguments.games, Tables(arguments)
    remove_luck = bool(arguments.remove_luck)
    # Champion's tables also measure the luck. The strongest goes first, so a refusal is at once.
    needed = {level, opponent, *[yatzy.Level.CHAMPION] * remove_luck}
    for player in filter(needed.__contains__, reversed(yatzy.Level)):
        tables.prepare(player, rules)
    options = {name: vars(arguments)[name] for name in ("seed", "start", "threads")}
    with progress("Playing") as draw:
        result = yatzy.match(
            level, opponent, games, rules, **options, remove_luck=remove_luck, progress=draw
        )
    data = result.to_dict()
    text = [
        f"{level.title()} against {opponent.title()}, {counted(games, 'game')} ({rules.name}):",
        f"won {result.wins:,}, drew {result.draws:,}, lost {result.losses:,}.",
        f"Its share is {_share_words(data['share'], data['interval'])}.",
    ]
    if adjusted := data.get("luck_removed"):
        text.append(f"With the luck taken out, it is {_share_words(**adjusted)}.")
    report(
        arguments,
        {"players": [level, opponent], **data},
        prose(*text),
        _by_seat(result),
        seed_note(arguments, result.seed),
    )


def _share_words(share: float, interval: list[float] | None) -> str:
    if interval is None:
        return f"{share:.2%}"
    return f"{share:.2%} (95% interval {interval[0]:.2%} to {interval[1]:.2%})"


def _by_seat(result: yatzy.MatchResult) -> str:
    adjusted = result.adjusted_share is not None
    rows = [["Seat", "Won", "Drew", "Lost", "Share", when(adjusted, "No luck")]]
    for name, seat in [("First", result.starting), ("Second", result.second)]:
        if seat:
            tally = (f"{count:,}" for count in (seat.wins, seat.draws, seat.losses))
            shares = (seat.share, seat.adjusted_share)
            rows.append([name, *tally, *("" if s is None else f"{s:.2%}" for s in shares)])
    return table(rows)
