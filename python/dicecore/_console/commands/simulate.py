"""`simulate`: many games of one player alone."""

from typing import Any

from ... import DiceStream, Distribution, yatzy
from ..arguments import DROP_DEAD, GAMES, YATZY, Arguments, Parser
from ..flags import (
    LEVELS,
    VARIANT_FLAGS,
    card_named,
    declare_card,
    declare_games,
    declare_rules,
    declare_variant,
    level_named,
    playing_alone,
    rules_named,
    seed_note,
    variant,
)
from ..output import declare_json, progress, prose, report, width
from ..refusals import choice
from ..tables import Tables, declare_tables
from ..text import counted, when


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("game", nargs="?", help="yatzy (the default), a level, or drop-dead")
    parser.text("--level", "LEVEL", f"Yatzy: {LEVELS} (default: expert)")
    declare_games(parser)
    declare_rules(parser)
    declare_card(parser, "Yatzy: start every game from these filled rows")
    parser.flag("--remove-luck", "Yatzy: also give the mean with the luck taken out")
    declare_variant(parser, match=False)
    parser.text("--plot", "FILE", "draw the results over the exact distribution")
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Many games of Yatzy alone, or many turns of Drop Dead."""
    word = choice("game or level", arguments.game or YATZY, [*GAMES, *yatzy.Level])
    if word not in GAMES:
        arguments.refuse(["level"], f"contradicts {word}")
        arguments.level = word
    options = {
        "seed": DiceStream(arguments.seed).seed,
        "start": arguments.start,
        "threads": arguments.threads,
    }
    title, games = (_drop_dead if word == DROP_DEAD else _yatzy)(arguments, options)
    data = games.to_dict()
    text = [f"{title}: mean {_mean_words(data['mean'], data['interval'])},"]
    text.append(f"SD {data['sd']:.2f}, from {data['min']} to {data['max']}.")
    if adjusted := data.get("luck_removed"):
        text.append(f"With the luck taken out, the mean is {_mean_words(**adjusted)}.")
    histogram = Distribution.from_sample(games.totals).histogram(width=width() - 1)
    report(arguments, data, prose(*text), histogram, seed_note(arguments, games.seed))


def _yatzy(arguments: Arguments, options: dict[str, Any]) -> tuple[str, yatzy.Simulation]:
    arguments.refuse(VARIANT_FLAGS, "is for drop-dead")
    rules, level = rules_named(arguments.rules), level_named(arguments.level)
    card, remove_luck = card_named(arguments.card, rules), bool(arguments.remove_luck)
    tables = Tables(arguments)
    if remove_luck:
        tables.solver(rules, card)
    tables.prepare(playing_alone(level), rules, card)
    with progress("Playing") as draw:
        games = yatzy.simulate(
            level, arguments.games, **options, card=card, remove_luck=remove_luck, progress=draw
        )
    title = (
        f"{level.title()}, {counted(arguments.games, 'game')}{when(card.points, ' from that card')}"
    )
    title += f" ({rules.name})"
    if arguments.plot is not None:
        with progress("Drawing") as draw:
            exact = yatzy.distribution(level, card=card, progress=draw)
            exact.plot(arguments.plot, title=title, beside=games.totals)
    return title, games


def _drop_dead(arguments: Arguments, options: dict[str, Any]) -> tuple[str, yatzy.Simulation]:
    from ... import dropdead
    from ..._store.rule_names import turn_name

    arguments.refuse(("rules", "card", "level", "remove_luck"), "is for yatzy")
    rules = variant(arguments)
    with progress("Playing") as draw:
        scores = dropdead.simulate(rules, arguments.games, **options, progress=draw)
    title = f"Drop Dead, {counted(arguments.games, 'turn')} ({turn_name(rules)})"
    if arguments.plot is not None:
        dropdead.distribution(rules).plot(arguments.plot, title=title, beside=scores)
    # A simulation's figures are those of any sample of scores.
    return title, yatzy.Simulation(scores, None, options["seed"], options["start"])


def _mean_words(mean: float, interval: list[float] | None) -> str:
    if interval is None:
        return f"{mean:.3f}"
    return f"{mean:.3f} (95% interval {interval[0]:.3f} to {interval[1]:.3f})"
