"""`odds` for Yatzy: each row's chance, or a level's totals."""

from ... import yatzy
from ..._errors import DiceError
from ..._input import is_faces, read_faces, tidy
from ..._text import counted, spaced, table
from ...yatzy._levels import as_level
from ...yatzy._rules.names import label
from ..arguments import DROP_DEAD, VARIANT_FLAGS, Arguments
from ..output import progress, prose, report
from ..values import game_named, given, refuse_flags, rules_named
from .charts import chart

_LEVEL_FLAGS = ("level", "against", "simulate", "plot")


def odds(arguments: Arguments) -> None:
    """Exact odds for either game."""
    if arguments.game and is_faces(tidy(arguments.game)):
        arguments.game, arguments.faces = None, [arguments.game, *arguments.faces]
    if arguments.simulate is None:
        refuse_flags(arguments, ["seed"], "goes with --simulate")
    if game_named(arguments.game) == DROP_DEAD:
        from .drop_dead_odds import drop_dead_odds

        return drop_dead_odds(arguments)
    refuse_flags(arguments, (*VARIANT_FLAGS, "turns"), "is for drop-dead")
    if flags := given(arguments, _LEVEL_FLAGS):
        if arguments.faces or arguments.rolls_left is not None:
            raise DiceError(f"{flags[0]} is about whole games, so it takes no dice or rolls left")
        return _level_odds(arguments)
    return _row_odds(arguments)


def _row_odds(arguments: Arguments) -> None:
    rules = rules_named(arguments.rules)
    dice = read_faces(" ".join(arguments.faces)) if arguments.faces else ()
    rolls_left = 1 if arguments.rolls_left is None else arguments.rolls_left
    rows = yatzy.odds(dice, rolls_left, rules)
    data = {
        row: {"chance": float(chance), "fraction": str(chance), "keep": keep and keep.faces}
        for row, (chance, keep) in rows.items()
    }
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
    rules, level = rules_named(arguments.rules), as_level(arguments.level or yatzy.Level.EXPERT)
    rival = None if arguments.against is None else as_level(arguments.against)
    if rival and yatzy.Level.CHAMPION in (level, rival):
        raise DiceError("Champion's play depends on the other card: use dicecore match")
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
        data["against"] = {"level": rival, **matchup._asdict(), "share": matchup.share}
        parts.append(
            prose(
                f"Against {rival.title()} it wins {matchup.win:.2%}, draws {matchup.draw:.2%} and",
                f"loses {matchup.loss:.2%}: a share of {matchup.share:.2%}.",
            )
        )
    report(arguments, data, *parts)
