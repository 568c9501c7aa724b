"""Drop Dead's variants in words."""

from ..dropdead import Rules, Tie
from .output import prose
from .text import counted, listed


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
