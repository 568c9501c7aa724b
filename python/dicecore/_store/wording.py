"""Sentences that the console and the web board both show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import yatzy
from .._text import counted, listed, plain, when
from ..yatzy.text import label

if TYPE_CHECKING:
    from .. import BaseGame, dropdead

YOU = "You"


def does(name: str, verb: str) -> str:
    """`You roll`, `Ada rolls`."""
    return f"{plain(name)} {verb}{when(name != YOU, 's')}"


def row_name(row: str) -> str:
    """A row's name inside a sentence."""
    return label(row).lower()


def move_words(move: yatzy.Move, position: yatzy.Position) -> str:
    """`keep 6 6`, or `write full house (25)`."""
    if isinstance(move, yatzy.Write):
        return f"write {row_name(move.row)} ({position.options[move.row]})"
    return str(move)


def outcome(game: BaseGame) -> str:
    """How a finished game ended, such as `Ada wins 212 to 198`."""
    names, totals, winners, out = game.players, game.totals, game.winners, game.position.out
    best = totals[winners[0] if winners else 0]
    beaten = [total for seat, total in enumerate(totals) if seat not in (*winners, *out)]
    if len(names) == 1:
        return f"{does(names[0], 'stop')} at {best}" if out else f"{does(names[0], 'score')} {best}"
    if len(winners) > 1:
        return f"a draw at {best} between {listed(plain(names[seat]) for seat in winners)}"
    wins = does(names[winners[0]], "win")
    if not beaten:
        return f"{wins} by resignation"
    return f"{wins} {best} to {max(beaten)}" if best > max(beaten) else f"{wins} the roll-off"


def describe_variant(rules: dropdead.Rules) -> list[str]:
    """The rules of a Drop Dead match, as paragraphs."""
    killers = listed(rules.killers, "or")
    throw = (
        f"Throw {counted(rules.dice, 'die', 'dice')}. A throw with no {killers} is clean, and adds"
        f" its total to your turn's score. Otherwise every {killers} dies and is set aside, and "
        + ("the other dice score." if rules.mud else "the throw scores nothing.")
    )
    turn = "Keep throwing the dice that are left. " + (
        "After a clean throw you may bank the turn's score. If your last die dies first, the turn"
        " scores nothing."
        if rules.hold
        else "When the last one dies, your turn ends and you keep its score."
    )
    match = [
        f"The round in which somebody reaches {rules.target} is the last."
        if rules.target
        else f"A match is {counted(rules.rounds, 'round')}.",
        f"The highest total takes the pot, to which each player adds {rules.ante:,}."
        if rules.ante
        else "The highest total wins.",
    ]
    if rules.tie == "roll-off":
        match.append("A tie is settled by one more turn each, without handicaps.")
    return [throw, turn, " ".join(match)]
