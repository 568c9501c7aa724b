"""`simulate`: many games of one player alone."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import DiceStream, Distribution, yatzy
from ..._statistics import mean_interval, sample_sd
from ..arguments import DROP_DEAD, GAMES, YATZY, Arguments, Parser
from ..flags import (
    LEVELS,
    VARIANT_FLAGS,
    declare_games,
    declare_rules,
    declare_variant,
    level_named,
    rules_named,
    seed_note,
    variant,
)
from ..output import declare_json, progress, prose, report, width
from ..refusals import choice
from ..text import counted

_SLICE = 2**20


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("game", nargs="?", help="yatzy (the default), a level, or drop-dead")
    parser.text("--level", "LEVEL", f"Yatzy: {LEVELS} (default: expert)")
    declare_games(parser)
    declare_rules(parser)
    parser.flag("--remove-luck", "Yatzy: also give the mean with the luck taken out")
    declare_variant(parser, match=False)
    parser.text("--plot", "FILE", "draw the results over the exact distribution")
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Many games of Yatzy alone, or many turns of Drop Dead."""
    word = choice("game or level", arguments.game or YATZY, [*GAMES, *yatzy.Level])
    options = {
        "seed": DiceStream(arguments.seed).seed,
        "start": arguments.start,
        "threads": arguments.threads,
    }
    simulate_game = _drop_dead if word == DROP_DEAD else _yatzy
    if word not in GAMES:
        arguments.refuse(["level"], f"contradicts {word}")
        arguments.level = word
    title, scores, adjusted = simulate_game(arguments, options)

    data = {"games": len(scores), "seed": hex(options["seed"]), "sd": sample_sd(scores)}
    data |= {"min": int(scores.min()), "max": int(scores.max()), **_mean_data(scores)}
    text = [f"{title}: mean {_mean_words(scores)}, SD {data['sd']:.2f},"]
    text.append(f"from {data['min']} to {data['max']}.")
    if adjusted is not None:
        data["luck_removed"] = _mean_data(adjusted)
        text.append(f"With the luck taken out, the mean is {_mean_words(adjusted)}.")
    parts = (scores[start : start + _SLICE] for start in range(0, len(scores), _SLICE))
    counts = np.sum([np.bincount(part, minlength=scores.max() + 1) for part in parts], axis=0)
    histogram = Distribution(counts / len(scores)).histogram(width=width() - 1)
    report(arguments, data, prose(*text), histogram, seed_note(arguments, options["seed"]))


_Outcome = tuple[str, NDArray[np.int32], NDArray[np.float64] | None]


def _yatzy(arguments: Arguments, options: dict[str, Any]) -> _Outcome:
    arguments.refuse(VARIANT_FLAGS, "is for drop-dead")
    rules, level = rules_named(arguments.rules), level_named(arguments.level)
    remove_luck = bool(arguments.remove_luck)
    with progress("Playing") as draw:
        run = yatzy.simulate(
            level, arguments.games, rules, **options, remove_luck=remove_luck, progress=draw
        )
    title = f"{level.title()}, {counted(arguments.games, 'game')} ({rules.name})"
    if arguments.plot is not None:
        yatzy.distribution(level, rules).plot(arguments.plot, title=title, beside=run.totals)
    return title, run.totals, run.adjusted


def _drop_dead(arguments: Arguments, options: dict[str, Any]) -> _Outcome:
    from ... import dropdead
    from ..variant_wording import turn_name

    arguments.refuse(("rules", "level", "remove_luck"), "is for yatzy")
    rules = variant(arguments)
    with progress("Playing") as draw:
        scores = dropdead.simulate(rules, arguments.games, **options, progress=draw)
    title = f"Drop Dead, {counted(arguments.games, 'turn')} ({turn_name(rules)})"
    if arguments.plot is not None:
        dropdead.distribution(rules).plot(arguments.plot, title=title, beside=scores)
    return title, scores, None


def _mean_data(values: NDArray[Any]) -> dict[str, Any]:
    interval = mean_interval(values)
    return {
        "mean": float(values.mean()),
        "interval": interval if math.isfinite(interval[0]) else None,
    }


def _mean_words(values: NDArray[Any]) -> str:
    data = _mean_data(values)
    interval = (
        " (95% interval {:.3f} to {:.3f})".format(*data["interval"]) if data["interval"] else ""
    )
    return f"{data['mean']:.3f}{interval}"
