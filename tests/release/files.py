"""Samples of the files and codes that users store, and of the games that a seed gives."""

import random

import dicecore
from dicecore import dropdead, yatzy
from release.values import first_roll_rules, five_alike_house_rules
from support import late_card, play_out, small_rules


def house_rules():
    """The house rules that the samples use, by the name of their files."""
    by_flag, by_function = five_alike_house_rules()
    saving = small_rules("sixes", "tower", "chance", preset="maxi-saved", bonus_threshold=24)
    return {
        "first-roll": first_roll_rules(),
        "house-by-flag": by_flag,
        "house-by-function": by_function,
        "saved-rolls": saving,
    }


def games():
    """A game for two under every preset and the house rules, stopped in the middle of a turn."""
    every = {name: name for name in yatzy.ALL_PRESETS} | house_rules()
    return {name: _random_game(rules) for name, rules in every.items()}


def _random_game(rules):
    game, rng = yatzy.Game(["Ada", "Bo"], rules, seed=9), random.Random(9)
    for _ in range(3):
        game.play_turn(lambda position: rng.choice(position.moves))
    game.hold(game.roll()[:2])
    return game


def seeded_results():
    """What some seeds give: the dice, and so every level's games."""
    results = {
        "rolls": dicecore.DiceStream(42, game=3).rolls(20, start=10**9).tolist(),
        "commitment": dicecore.DiceStream(42).commitment,
        "drop dead": dropdead.simulate(turns=50, seed=1).tolist(),
        "duplicate dice": play_out(
            yatzy.Game(["Ada"], "yacht", seed=1, duplicate=True), yatzy.computer("expert")
        ).totals[0],
        "champion": yatzy.match("champion", "hard", 200, "yacht", seed=1).wins,
    }
    for level in ("beginner", "easy", "medium", "hard", "expert"):
        for preset in ("standard", "scandinavian", "kniffel", "forced-order", "yacht", "generala"):
            totals = yatzy.simulate(level, 30, preset, seed=1).totals
            results[f"{level} under {preset}"] = totals.tolist()
    # Only these two levels play the large presets without an estimate.
    for level in ("beginner", "easy"):
        for preset in ("maxi", "maxi-saved"):
            totals = yatzy.simulate(level, 30, seed=1, card=late_card(preset, 6)).totals
            results[f"{level} late in {preset}"] = totals.tolist()
    return results
