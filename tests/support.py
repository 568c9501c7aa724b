"""What several test files share."""

import random
import subprocess
import sys
from pathlib import Path

from dicecore import yatzy

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
PROGRAM = [sys.executable, "-m", "dicecore"]
# Only a hang takes this long.
PATIENCE = 120
# Five dice, rows in any order, and a solve that takes a moment.
QUICK_PRESETS = ("standard", "free-choice", "no-joker", "scandinavian", "yacht", "yacht-dice")


def dice(text):
    return tuple(map(int, text))


def small_rules(*kept, preset="standard", **changes):
    """A preset cut down to a few rows, so that a naive method can solve it."""
    drop = [row for row in yatzy.Rules(preset).rows if row not in kept]
    return yatzy.Rules(preset, drop=drop, **changes)


def random_rules(rng):
    """A small rule set with a random mix of all the features."""
    hand = rng.randint(3, 6)
    kept = [*rng.sample(yatzy.Rules().upper_rows, 2), "three_of_a_kind", "yatzy"]
    rows = {"run": yatzy.Row("three_in_a_row", rng.choice([15, "sum+5"])), "yatzy": "sum+30"}
    return small_rules(
        *kept,
        dice=hand,
        rows=rows,
        rolls=rng.randint(1, 3),
        joker=rng.choice(list(yatzy.Joker)),
        extra_yatzy=rng.choice([0, 50]),
        order=rng.choice(["free", "free", "forced"]),
        saved_rolls=rng.random() < 0.5,
        bonus_steps=rng.choice([{}, {6: 10}, {5: 10, 9: 25}]),
        first_roll=dict.fromkeys(rng.sample([*kept, "run"], rng.choice([0, 2])), 5),
    )


def play_out(game, *players):
    while not game.over:
        if game.position.dice:
            game.play(players[game.position.player].choose(game.position))
        else:
            game.roll()
    return game


def finished_game(*levels, **options):
    return play_out(yatzy.Game(levels, **options), *map(yatzy.computer, levels))


def run(*arguments, lines=(), **options):
    """Runs the real program with piped input."""
    text = "".join(f"{line}\n" for line in lines)
    command = [*PROGRAM, *map(str, arguments)]
    result = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", timeout=PATIENCE, **options
    )
    assert "Traceback" not in result.stderr
    return result


def run_python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


def typed_game(*levels, seed=1, rules="standard"):
    """The lines with which the first player, a person, plays as its level would."""
    game, lines = yatzy.Game(levels, rules, seed), []
    while not game.over:
        now = game.position
        if not now.dice:
            game.roll()
            lines += [""] * (now.player < 2)
            continue
        move = yatzy.computer(levels[now.player]).choose(now)
        game.play(move)
        if now.player == 0:
            options = now.card.options(now.dice, rolls_left=now.rolls_left)
            doubted = (
                isinstance(move, yatzy.Write) and not options[move.row] and any(options.values())
            )
            lines += [str(move), *["y"] * doubted]
    return lines, game


def late_card(rules, open_rows=3, seed=1):
    """A card from random play, with so few rows open that any rules solve from it at once."""
    game, rng = yatzy.Game(["a"], rules, seed), random.Random(seed)
    while len(game.position.card.open_rows) > open_rows:
        game.play_turn(lambda position: rng.choice(position.moves))
    return game.position.card
