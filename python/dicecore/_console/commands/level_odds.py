"""`odds yatzy --level`: the exact distribution of a level's totals, and of each row."""

from ... import DiceError, yatzy
from ...yatzy.text import label
from ..arguments import Arguments
from ..flags import card_named, level_named, playing_alone, rules_named
from ..output import progress, prose, report
from ..tables import Tables
from ..text import table, when
from .charts import chart


def level_odds(arguments: Arguments) -> None:
    """The rows, the totals, and the chance of beating another level from the same card."""
    rules, level = rules_named(arguments.rules), level_named(arguments.level)
    card = card_named(arguments.card, rules)
    rival = None if arguments.against is None else level_named(arguments.against)
    if rival and yatzy.Level.CHAMPION in (level, rival):
        message = "Champion's play depends on the other card: use dicecore match"
        raise DiceError(message, code="usage")
    tables = Tables(arguments)

    def totals_of(player: yatzy.Level) -> yatzy.LevelDistribution:
        tables.prepare(playing_alone(player), rules, card)
        with progress("Working") as draw:
            return yatzy.distribution(player, card=card, progress=draw)

    totals, sample = totals_of(level), None
    if arguments.simulate is not None:
        with progress("Playing") as draw:
            sample = yatzy.simulate(
                level, arguments.simulate, seed=arguments.seed, card=card, progress=draw
            ).totals
    title = f"{level.title()}{when(card.points, ' from that card')} ({rules.name})"
    data, text = chart(arguments, title, totals, sample)
    data["level"], parts = level, [_rows_table(totals, rules), text]
    if rival:
        matchup = totals.versus(totals_of(rival))
        data["against"] = {"level": rival, **matchup.to_dict()}
        parts.append(
            prose(
                f"Against {rival.title()} it wins {matchup.win:.2%}, draws {matchup.draw:.2%} and",
                f"loses {matchup.loss:.2%}: a share of {matchup.share:.2%}.",
            )
        )
    report(arguments, data, *parts)


def _rows_table(totals: yatzy.LevelDistribution, rules: yatzy.Rules) -> str:
    def line(name: str, mean: float, sd: float | None, zeros: float) -> tuple[str, ...]:
        return name, f"{mean:.2f}", "" if sd is None else f"{sd:.2f}", f"{zeros:.2%}"

    lines = [
        line(label(row), points.mean, points.sd, points.at_most(0))
        for row, points in totals.rows.items()
    ]
    if rules.bonus:
        mean = max(totals.mean - sum(totals.row_means.values()) - totals.extra_mean, 0)
        missed = 1 - totals.bonus_chance
        # The chance of each step is not known, so a bonus in steps has no spread here.
        sd = rules.bonus * (missed * totals.bonus_chance) ** 0.5
        lines.append(line("Upper bonus", mean, sd if len(rules.bonus_steps) == 1 else None, missed))
    if extras := totals.extra_yatzys:
        sd = extras.sd * rules.extra_yatzy
        lines.append(line("Extra Yatzys", totals.extra_mean, sd, extras.at_most(0)))
    return table([("Row", "Mean", "SD", "Zeros"), *lines])
