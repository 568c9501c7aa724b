"""`odds` for Yatzy: each row's chance, or a level's totals."""

from ... import DiceError, yatzy
from ...yatzy.text import label, parse_dice
from ..arguments import DROP_DEAD, Arguments, Parser
from ..flags import (
    VARIANT_FLAGS,
    declare_rules,
    declare_seed,
    declare_variant,
    game_named,
    level_named,
    playing_alone,
    rules_named,
)
from ..output import declare_json, progress, prose, report
from ..tables import Tables, declare_tables
from ..text import counted, spaced, table
from .charts import chart

_LEVEL_FLAGS = ("level", "against", "simulate", "plot")


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("game", nargs="?", help="yatzy (the default) or drop-dead")
    parser.add_argument("faces", nargs="*", metavar="DICE", help="Yatzy: the dice that you have")
    parser.number("--rolls-left", "Yatzy: the rolls to come (default: 1)")
    declare_rules(parser)
    parser.text("--level", "LEVEL", "Yatzy: this level's totals, instead of the rows' odds")
    parser.text("--against", "LEVEL", "Yatzy: and its chance of beating this level")
    declare_variant(parser, match=True)
    parser.number("--turns", "Drop Dead: chart the total of this many turns (default: 1)")
    parser.number(
        "--simulate", "set this many simulated results beside the chart", passed_as=["games"]
    )
    declare_seed(parser)
    parser.text("--plot", "FILE", "draw the chart in an image file")
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Exact odds for either game."""
    if arguments.game and not arguments.game.lstrip()[:1].isalpha():
        arguments.game, arguments.faces = None, [arguments.game, *arguments.faces]
    if arguments.simulate is None:
        arguments.refuse(["seed"], "goes with --simulate")
    if game_named(arguments.game) == DROP_DEAD:
        from .drop_dead_odds import drop_dead_odds

        return drop_dead_odds(arguments)
    arguments.refuse((*VARIANT_FLAGS, "turns"), "is for drop-dead")
    if flags := arguments.given(_LEVEL_FLAGS):
        if arguments.faces or arguments.rolls_left is not None:
            raise DiceError(
                f"{flags[0]} is about whole games, so it takes no dice or rolls left", code="usage"
            )
        return _level_odds(arguments)
    return _row_odds(arguments)


def _row_odds(arguments: Arguments) -> None:
    rules = rules_named(arguments.rules)
    dice = parse_dice(" ".join(arguments.faces)) if arguments.faces else ()
    rolls_left = 1 if arguments.rolls_left is None else arguments.rolls_left
    with progress("Counting"):
        rows = yatzy.odds(dice, rolls_left, rules)
    data = {row: found.to_dict() for row, found in rows.items()}
    lines = [
        (label(row), f"{float(chance):.2%}", _short(str(chance)), keep if keep and dice else "")
        for row, (chance, keep) in rows.items()
    ]
    start = f" from {spaced(dice)}" if dice else ""
    report(
        arguments,
        {"dice": dice, "rolls_left": rolls_left, "rows": data},
        prose(
            f"The chance of scoring in each row{start} with {counted(rolls_left, 'roll')}",
            f"spent on that row ({rules.name}):",
        ),
        table(lines, "lrrl"),
    )


def _short(fraction: str) -> str:
    return fraction if len(fraction) <= 21 else ""


def _level_odds(arguments: Arguments) -> None:
    rules, level = rules_named(arguments.rules), level_named(arguments.level)
    rival = None if arguments.against is None else level_named(arguments.against)
    if rival and yatzy.Level.CHAMPION in (level, rival):
        raise DiceError(
            "Champion's play depends on the other card: use dicecore match", code="usage"
        )
    tables = Tables(arguments)
    for player in filter(None, (level, rival)):
        tables.prepare(playing_alone(player), rules)
    with progress("Working") as draw:
        sample = None
        if arguments.simulate is not None:
            run = yatzy.simulate(level, arguments.simulate, rules, arguments.seed, progress=draw)
            sample = run.totals
        totals = yatzy.distribution(level, rules, progress=draw)
        matchup = rival and totals.versus(yatzy.distribution(rival, rules, progress=draw))
    data, text = chart(arguments, f"{level.title()} ({rules.name})", totals, sample)
    data |= {
        "level": level,
        "bonus_chance": totals.bonus_chance,
        "extra_mean": totals.extra_mean,
        "row_means": totals.row_means,
    }
    means = {label(row): mean for row, mean in totals.row_means.items()}
    if rules.bonus:
        means[f"Bonus, in {totals.bonus_chance:.2%} of games"] = rules.bonus * totals.bonus_chance
    if rules.extra_yatzy:
        means["Extra Yatzys"] = totals.extra_mean
    parts = [
        table([("Row", "Mean"), *((name, f"{mean:.2f}") for name, mean in means.items())]),
        text,
    ]
    if rival and matchup:
        data["against"] = {"level": rival, **matchup.to_dict()}
        parts.append(
            prose(
                f"Against {rival.title()} it wins {matchup.win:.2%}, draws {matchup.draw:.2%} and",
                f"loses {matchup.loss:.2%}: a share of {matchup.share:.2%}.",
            )
        )
    report(arguments, data, *parts)
