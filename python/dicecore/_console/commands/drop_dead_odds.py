"""`odds drop-dead`."""

from fractions import Fraction
from typing import Any

from ... import DiceError, dropdead
from ..._store.rule_names import turn_name
from ..arguments import Arguments
from ..flags import variant
from ..output import progress, prose, report
from ..refusals import within
from ..text import counted, table
from .charts import chart, summary, summary_data

_USUAL_TARGET = 100
_MOST_TURNS = 10**9
# Under a hold, fractions can run to thousands of digits.
_MAX_FRACTION_BITS = 200


def drop_dead_odds(arguments: Arguments) -> None:
    """The tables by dice left, a match, a race and a histogram."""
    arguments.refuse(("rules", "card", "level", "against", "rolls_left"), "is for yatzy")
    if arguments.faces:
        raise DiceError(
            "odds drop-dead takes no dice; --dice N sets how many there are", code="usage"
        )
    rules, turns = variant(arguments), 1 if arguments.turns is None else arguments.turns
    target, sample = rules.target or _USUAL_TARGET, None
    with progress("Working"):
        scores, match = (dropdead.distribution(rules, count) for count in (turns, rules.rounds))
        draw_chance, race = match.versus(match).draw, dropdead.turns_to_reach(target, rules)
        by_dice = [_figures(rules, dice) for dice in range(rules.dice, 0, -1)]
    if arguments.simulate is not None:
        count = turns * within("--simulate", arguments.simulate, 1, _MOST_TURNS // turns)
        with progress("Simulating") as draw:
            sample = dropdead.simulate(rules, count, seed=arguments.seed, progress=draw)
        sample = sample.reshape(-1, turns).sum(axis=1)
    chart_data, chart_text = chart(arguments, counted(turns, "turn"), scores, sample)

    mean = dropdead.expected(rules)
    fraction = _printable(mean)
    data = {
        "expected": float(mean),
        "fraction": fraction,
        "by_dice": by_dice,
        "match": {"rounds": rules.rounds, **summary_data(match), "draw": draw_chance},
        "turns_to_target": {"target": target, **summary_data(race)},
        "distribution": {"turns": turns, **chart_data},
    }
    report(
        arguments,
        data,
        prose(
            f"Drop Dead with {turn_name(rules)}. A turn averages {float(mean):.6f}"
            + (f", exactly {fraction}," if fraction and mean.denominator > 1 else ""),
            f"and scores 0 with chance {dropdead.distribution(rules).pmf[0]:.2%}.",
        ),
        _by_dice_table(by_dice),
        summary(f"A match of {counted(rules.rounds, 'round')}", match)
        + f"\nTwo players draw {draw_chance:.2%} of such matches.\n"
        + summary(f"Turns to reach {target}", race),
        chart_text,
    )


def _printable(fraction: Fraction) -> str | None:
    return str(fraction) if fraction.denominator.bit_length() <= _MAX_FRACTION_BITS else None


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
    columns = [
        ("dice", "Dice", "left", "d"),
        ("clean_chance", "Clean", "chance", ".2%"),
        ("throws", "Throws", "to come", ".4f"),
        ("clean_throws", "Clean", "throws", ".4f"),
        ("expected", "Mean", "points", ".6f"),
        ("bank_from", "Bank", "from", "d"),
    ]
    shown = (
        (top, bottom, *(format(row[key], style) for row in by_dice))
        for key, top, bottom, style in columns
        if by_dice[0][key] is not None
    )
    return table(zip(*shown, strict=True), "r")
