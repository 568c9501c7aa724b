"""`simulate` and `match`."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import DiceStream, Distribution, yatzy
from ..._documents import known_name
from ..._errors import DiceError
from ..._statistics import mean_interval, sample_sd
from ..._text import counted
from ...yatzy._levels import as_level
from ..arguments import DROP_DEAD, GAMES, VARIANT_FLAGS, YATZY, Arguments
from ..output import progress, prose, report, seed_note, width
from ..values import refuse_flags, rules_named, variant

_SLICE = 2**20


def simulate(arguments: Arguments) -> None:
    """Many games of Yatzy alone, or many turns of Drop Dead."""
    word = known_name("game or level", arguments.game or YATZY, [*GAMES, *yatzy.Level], DiceError)
    options = {
        "seed": DiceStream(arguments.seed).seed,
        "start": arguments.start,
        "threads": arguments.threads,
    }
    simulate_game = _drop_dead if word == DROP_DEAD else _yatzy
    if word not in GAMES:
        refuse_flags(arguments, ["level"], f"contradicts {word}")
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


def match(arguments: Arguments) -> None:
    """One level against another."""
    level, opponent = as_level(arguments.level), as_level(arguments.opponent)
    rules, games = rules_named(arguments.rules), arguments.games
    with progress("Playing") as draw:
        options = {name: vars(arguments)[name] for name in ("seed", "start", "threads")}
        result = yatzy.match(level, opponent, games, rules, **options, progress=draw)
    low, high = result.interval
    data = {name: getattr(result, name) for name in ("games", "wins", "draws", "losses", "share")}
    report(
        arguments,
        {"players": [level, opponent], **data, "interval": [low, high], "seed": hex(result.seed)},
        prose(
            f"{level.title()} against {opponent.title()}, {counted(games, 'game')} ({rules.name}):",
            f"won {result.wins:,}, drew {result.draws:,}, lost {result.losses:,}.",
            f"Its share is {result.share:.2%} (95% interval {low:.2%} to {high:.2%}).",
        ),
        seed_note(arguments, result.seed),
    )


_Outcome = tuple[str, NDArray[np.int32], NDArray[np.float64] | None]


def _yatzy(arguments: Arguments, options: dict[str, Any]) -> _Outcome:
    refuse_flags(arguments, VARIANT_FLAGS, "is for drop-dead")
    rules, level = rules_named(arguments.rules), as_level(arguments.level or yatzy.Level.EXPERT)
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

    refuse_flags(arguments, ("rules", "level", "remove_luck"), "is for yatzy")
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
