"""`odds yatzy --level`: the exact distribution of a level's totals, and of each row."""

from .... import DiceError, yatzy
from ...._display.layout import table
from ...._text import when
from ....yatzy.text import label
from ...arguments import Arguments
from ...charts import chart, read_plot
from ...flags import read_card, read_level
from ...output import prose, report
from ...progress import progress


def level_odds(arguments: Arguments) -> None:
    level, card, path = read_level(arguments.level), read_card(arguments), read_plot(arguments)
    rival = None if arguments.against is None else read_level(arguments.against)
    if rival and yatzy.Level.CHAMPION in (level, rival):
        message = "Champion's play depends on the other card: use dicecore match"
        raise DiceError(message, code="usage")

    # A stronger level needs more memory, so it goes first: if it does not fit, no time is lost.
    totals, sample = {}, None
    for player in reversed(yatzy.Level):
        if player in (level, rival):
            with progress("Working") as update:
                totals[player] = yatzy.distribution(player, card=card, progress=update)
    if arguments.simulate is not None:
        with progress("Playing") as update:
            sample = yatzy.simulate(
                level, arguments.simulate, seed=arguments.seed, card=card, progress=update
            ).totals
    title = f"{level.title()}{when(card.points, ' from that card')} ({card.rules.name})"
    data, text = chart(title, totals[level], sample, path)
    data["level"], parts = level, [_rows_table(totals[level], card.rules), text]
    if rival:
        matchup = totals[level].versus(totals[rival])
        data["against"] = {"level": rival, **matchup.to_dict()}
        parts.append(
            prose(
                f"Against {rival.title()} it wins {matchup.win:.2%}, draws {matchup.draw:.2%} and",
                f"loses {matchup.loss:.2%}. With draws as half, that is {matchup.share:.2%}.",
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
        # For a bonus in several steps, the SD would need the chance of each step.
        sd = rules.bonus * (missed * totals.bonus_chance) ** 0.5
        lines.append(line("Upper bonus", mean, sd if len(rules.bonus_steps) == 1 else None, missed))
    if extras := totals.extra_yatzys:
        sd = extras.sd * rules.extra_yatzy
        lines.append(line("Extra Yatzys", totals.extra_mean, sd, extras.at_most(0)))
    return table([("Row", "Mean", "SD", "Zeros"), *lines])
