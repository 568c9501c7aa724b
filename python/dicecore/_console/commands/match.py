"""`match`: one level against another."""

from ... import yatzy
from ..._display.layout import table
from ..._text import counted, listed, when
from ..arguments import Arguments, Parser
from ..flags import declare_games, declare_memory, declare_rules, read_level, read_rules, seed_note
from ..output import declare_json, prose, report, with_interval
from ..progress import progress


def declare(parser: Parser) -> None:
    parser.add_argument("level", nargs="?", default="champion", help=listed(yatzy.Level, "or"))
    parser.add_argument("opponent", nargs="?", help="default: expert")
    declare_games(parser)
    declare_rules(parser)
    parser.flag("--remove-luck", "also give the share of wins with the luck taken out")
    declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    level, opponent = read_level(arguments.level), read_level(arguments.opponent)
    rules, games = read_rules(arguments.rules), arguments.games
    options = {name: vars(arguments)[name] for name in ("seed", "start", "threads")}
    options["remove_luck"] = bool(arguments.remove_luck)
    with progress("Playing") as update:
        result = yatzy.match(level, opponent, games, rules, **options, progress=update)
    data = result.to_dict()
    text = [
        f"{level.title()} against {opponent.title()}, {counted(games, 'game')} ({rules.name}):",
        f"won {result.wins:,}, drew {result.draws:,}, lost {result.losses:,}.",
        f"Its share of the wins is {with_interval(data['share'], data['interval'], '.2%')}.",
    ]
    if adjusted := data.get("luck_removed"):
        share = with_interval(adjusted["share"], adjusted["interval"], ".2%")
        text.append(f"With the luck taken out, it is {share}.")
    report(
        arguments,
        {"players": [level, opponent], **data},
        prose(*text),
        _by_seat(result),
        seed_note(arguments, result.seed),
    )


def _by_seat(result: yatzy.MatchResult) -> str:
    adjusted = result.adjusted_share is not None
    rows = [["Seat", "Won", "Drew", "Lost", "Share", when(adjusted, "No luck")]]
    for name, seat in [("First", result.starting), ("Second", result.second)]:
        if seat:
            tally = (f"{count:,}" for count in (seat.wins, seat.draws, seat.losses))
            shares = (seat.share, seat.adjusted_share)
            rows.append([name, *tally, *("" if s is None else f"{s:.2%}" for s in shares)])
    return table(rows)
