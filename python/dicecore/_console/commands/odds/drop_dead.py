"""`odds drop-dead`: a turn by the dice left, a match, a race and a histogram."""

from typing import Any

from .... import DiceError, Distribution, dropdead
from ...._checks import check_int
from ...._display.layout import table
from ...._store.rule_names import turn_name
from ...._text import counted, when
from ...arguments import Arguments
from ...charts import chart, read_plot, summary
from ...flags import read_variant
from ...output import prose, report
from ...progress import progress

_DEFAULT_TARGET = 100
_MOST_TURNS = 10**9
# With a hold, the mean's fraction can have thousands of digits.
_MOST_FRACTION_BITS = 200
# A JSON key, a heading in two lines, and a format.
_COLUMNS = [
    ("dice", "Dice", "left", "d"),
    ("clean_chance", "Clean", "chance", ".2%"),
    ("throws", "Throws", "to come", ".4f"),
    ("clean_throws", "Clean", "throws", ".4f"),
    ("expected", "Mean", "points", ".6f"),
    ("bank_from", "Bank", "from", "d"),
]


def drop_dead_odds(arguments: Arguments) -> None:
    arguments.reject(("rules", "card", "level", "against", "rolls_left"), "is for yatzy")
    if arguments.faces:
        message = "odds drop-dead takes no dice; --dice N sets how many there are"
        raise DiceError(message, code="usage")
    rules, turns = read_variant(arguments), 1 if arguments.turns is None else arguments.turns
    target, path, sample = rules.target or _DEFAULT_TARGET, read_plot(arguments), None
    with progress("Working"):
        scores, match = (dropdead.distribution(rules, count) for count in (turns, rules.rounds))
        draw_chance, race = match.versus(match).draw, dropdead.turns_to_reach(target, rules)
        by_dice = [_figures(rules, dice) for dice in range(rules.dice, 0, -1)]
    if arguments.simulate is not None:
        count = turns * check_int("--simulate", arguments.simulate, 1, _MOST_TURNS // turns)
        with progress("Simulating") as update:
            sample = dropdead.simulate(rules, count, seed=arguments.seed, progress=update)
        sample = sample.reshape(-1, turns).sum(axis=1)
    chart_data, chart_text = chart(counted(turns, "turn"), scores, sample, path)

    mean = dropdead.expected(rules)
    fraction = str(mean) if mean.denominator.bit_length() <= _MOST_FRACTION_BITS else None
    data = {
        "expected": float(mean),
        "fraction": fraction,
        "by_dice": by_dice,
        "match": {"rounds": rules.rounds, **_without_pmf(match), "draw": draw_chance},
        "turns_to_target": {"target": target, **_without_pmf(race)},
        "distribution": {"turns": turns, **chart_data},
    }
    exactly = when(fraction and mean.denominator > 1, f", exactly {fraction},")
    report(
        arguments,
        data,
        prose(
            f"Drop Dead with {turn_name(rules)}. A turn averages {float(mean):.6f}{exactly}",
            f"and scores 0 with chance {dropdead.distribution(rules).pmf[0]:.2%}.",
        ),
        _by_dice_table(by_dice),
        summary(f"A match of {counted(rules.rounds, 'round')}", match)
        + f"\nTwo players draw {draw_chance:.2%} of such matches.\n"
        + summary(f"Turns to reach {target}", race),
        chart_text,
    )


def _without_pmf(scores: Distribution) -> dict[str, object]:
    return {key: value for key, value in scores.to_dict().items() if key != "pmf"}


def _figures(rules: dropdead.Rules, dice: int) -> dict[str, Any]:
    return {
        "dice": dice,
        "clean_chance": float(dropdead.clean_chance(rules, dice)),
        "throws": float(dropdead.expected_throws(rules, dice)),
        "clean_throws": float(dropdead.expected_clean_throws(rules, dice)),
        "expected": float(dropdead.expected(rules, dice)),
        "bank_from": dropdead.bank_from(rules, dice) if rules.hold else None,
    }


def _by_dice_table(by_dice: list[dict[str, Any]]) -> str:
    columns = (
        (top, bottom, *(format(row[key], style) for row in by_dice))
        for key, top, bottom, style in _COLUMNS
        if by_dice[0][key] is not None
    )
    return table(zip(*columns, strict=True), "r")
