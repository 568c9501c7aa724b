"""Drop Dead's variants in words."""

from ..dropdead import Rules, Tie
from .output import prose
from .text import counted, listed, when


def turn_name(rules: Rules) -> str:
    """The rules of a turn: `5 dice, killers 2 and 5`."""
    killers = f"killer{when(len(rules.killers) > 1, 's')} {listed(rules.killers)}"
    options = [name for name, on in [("mud", rules.mud), ("hold", rules.hold)] if on]
    return ", ".join([counted(rules.dice, "die", "dice"), killers, *options])


def variant_name(rules: Rules) -> str:
    """The length of a match, and its turns if they are unusual."""
    length = f"race to {rules.target}" if rules.target else counted(rules.rounds, "round")
    return length if turn_name(rules) == turn_name(Rules()) else f"{length}, {turn_name(rules)}"


def explain(rules: Rules) -> str:
    """The rules in full."""
    killers = listed(rules.killers, "or")
    return prose(
        f"Throw {counted(rules.dice, 'die', 'dice')}. With no {killers} the throw is clean: add",
        f"its total and throw again. Otherwise every {killers} dies, and",
        "the other dice score." if rules.mud else "the throw scores nothing.",
        "The turn ends when the last die dies, and",
        "then scores nothing; but after a clean throw you may bank it."
        if rules.hold
        else "keeps what it scored.",
        f"The round in which somebody reaches {rules.target} is the last."
        if rules.target
        else f"A match is {counted(rules.rounds, 'round')}.",
        f"The highest total takes the pot, to which each adds {rules.ante:,}."
        if rules.ante
        else "The highest total wins.",
        "A tie is rolled off, without handicaps." if rules.tie == Tie.ROLL_OFF else "",
    )
