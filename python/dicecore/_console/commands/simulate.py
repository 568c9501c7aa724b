"""`simulate`: many games of Yatzy for one player, or many turns of Drop Dead."""

from typing import Any

from ... import DiceStream, Distribution, yatzy
from ..._store.rule_names import turn_name
from ..._text import counted, listed, when
from .. import flags
from ..arguments import DROP_DEAD, GAMES, YATZY, Arguments, Parser
from ..charts import plot, read_plot
from ..output import declare_json, prose, report, width, with_interval
from ..progress import progress

# A title, the games, and their exact distribution if it is to be plotted.
_Run = tuple[str, yatzy.Simulation, Distribution | None]


def declare(parser: Parser) -> None:
    parser.add_argument("game", nargs="?", help="yatzy (the default), a level, or drop-dead")
    parser.text("--level", "LEVEL", f"Yatzy: {listed(yatzy.Level, 'or')} (default: expert)")
    flags.declare_games(parser)
    flags.declare_rules(parser)
    flags.declare_card(parser, "Yatzy: start every game from these filled rows")
    parser.flag("--remove-luck", "Yatzy: also give the mean with the luck taken out")
    flags.declare_variant(parser, match=False)
    flags.declare_output(parser, "--plot", "draw the results over the exact distribution")
    flags.declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    word = flags.choice("game or level", arguments.game or YATZY, [*GAMES, *yatzy.Level])
    if word not in GAMES:
        arguments.reject(["level"], f"contradicts {word}")
        arguments.level = word
    path, seed = read_plot(arguments), DiceStream(arguments.seed).seed
    options = {"seed": seed, "start": arguments.start, "threads": arguments.threads}
    title, games, exact = (_drop_dead if word == DROP_DEAD else _yatzy)(arguments, options)
    data = games.to_dict()
    text = [
        f"{title}: mean {with_interval(data['mean'], data['interval'], '.3f')},",
        f"SD {data['sd']:.2f}, from {data['min']} to {data['max']}.",
    ]
    if adjusted := data.get("luck_removed"):
        mean = with_interval(adjusted["mean"], adjusted["interval"], ".3f")
        text.append(f"With the luck taken out, the mean is {mean}.")
    report(
        arguments,
        data,
        prose(*text),
        Distribution.from_sample(games.totals).histogram(width=width() - 1),
        "" if exact is None else plot(path, title, exact, games.totals),
        flags.seed_note(arguments, seed),
    )


def _yatzy(arguments: Arguments, options: dict[str, Any]) -> _Run:
    arguments.reject(flags.VARIANT_FLAGS, "is for drop-dead")
    level, card, exact = flags.read_level(arguments.level), flags.read_card(arguments), None
    # The distribution needs more memory, so it goes first: if it does not fit, no time is lost.
    if arguments.plot is not None:
        with progress("Working") as update:
            exact = yatzy.distribution(level, card=card, progress=update)
    count, remove_luck = arguments.games, bool(arguments.remove_luck)
    with progress("Playing") as update:
        games = yatzy.simulate(
            level, count, **options, card=card, remove_luck=remove_luck, progress=update
        )
    start = when(card.points, " from that card")
    return f"{level.title()}, {counted(count, 'game')}{start} ({card.rules.name})", games, exact


def _drop_dead(arguments: Arguments, options: dict[str, Any]) -> _Run:
    from ... import dropdead

    arguments.reject(("rules", "card", "level", "remove_luck"), "is for yatzy")
    rules = flags.read_variant(arguments)
    exact = None if arguments.plot is None else dropdead.distribution(rules)
    with progress("Playing") as update:
        scores = dropdead.simulate(rules, arguments.games, **options, progress=update)
    title = f"Drop Dead, {counted(arguments.games, 'turn')} ({turn_name(rules)})"
    # `Simulation` only summarises scores, so it serves for Drop Dead too.
    return title, yatzy.Simulation(scores, None, options["seed"], options["start"]), exact
