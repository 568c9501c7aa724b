"""Short names for rules. The records group games by these names, so they must never change."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import BaseGame, yatzy
from .._text import counted, listed, when

if TYPE_CHECKING:
    from .. import dropdead


def rules_name(game: BaseGame) -> str:
    """The name of a game's rules, such as `standard` or `3 rounds`."""
    if isinstance(game, yatzy.Game):
        return yatzy_rules_name(game.rules)
    from ..dropdead import Handicap

    has_handicaps = any(handicap != Handicap() for handicap in game.position.handicaps)
    return variant_name(game.position.rules) + when(has_handicaps, ", handicaps")


def yatzy_rules_name(rules: yatzy.Rules) -> str:
    """A preset's name. House rules also get a hash, since different rules may share a name."""
    for preset in yatzy.ALL_PRESETS:
        if rules == yatzy.Rules(preset):
            return preset
    return f"{rules.name} {rules.fingerprint[:6]}"


def variant_name(rules: dropdead.Rules) -> str:
    """The length of a Drop Dead match, and the rules of its turns if they are unusual."""
    from ..dropdead import Rules

    length = f"race to {rules.target}" if rules.target else counted(rules.rounds, "round")
    return length if turn_name(rules) == turn_name(Rules()) else f"{length}, {turn_name(rules)}"


def turn_name(rules: dropdead.Rules) -> str:
    """The rules of a Drop Dead turn, such as `5 dice, killers 2 and 5`."""
    killers = f"killer{when(len(rules.killers) > 1, 's')} {listed(rules.killers)}"
    options = [name for name, on in [("mud", rules.mud), ("hold", rules.hold)] if on]
    return ", ".join([counted(rules.dice, "die", "dice"), killers, *options])
