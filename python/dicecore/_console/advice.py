"""Yatzy's moves, hints, reasons and coaching as text, for `hint`, `train` and the prompt."""

from __future__ import annotations

from collections.abc import Sequence

from .. import DiceError, IllegalMoveError, UnreadableInputError, yatzy
from .._display.layout import table
from .._store.wording import move_words, row_name
from .._text import listed, short_repr, tilde, when
from ..yatzy.text import Command, label, resolve
from .output import prose
from .progress import progress
from .solving import solve

SHOWN_MOVES = 5

_SHOWN_ENDINGS = 2
# The coach lets smaller losses pass.
_COSTLY = 1.0


def read_move(text: str, position: yatzy.Position) -> yatzy.Move:
    """The move that somebody typed."""
    move = resolve(text, position)
    if isinstance(move, Command) and move.verb == "points":
        return write_for(move, position)
    if not isinstance(move, yatzy.Keep | yatzy.Write):
        message = f"expected a move such as keep 6 6 or a row's name, not {short_repr(text)}"
        raise UnreadableInputError(message, code="not_a_move")
    return move


def write_for(said: Command, position: yatzy.Position, remedy: str = "") -> yatzy.Write:
    """The move in a line such as `fours 12`, whose points must be what the dice score."""
    check_rolled(position)
    scored = position.options.get(said.row, said.points)
    if scored != said.points:
        message = f"these dice score {scored} in {said.row}, not {said.points}{remedy}"
        raise IllegalMoveError(message, code="impossible_points")
    return yatzy.Write(said.row)


def with_row_names(message: str, rules: yatzy.Rules) -> str:
    """The library's message with its rows spelt as on the card: `full house` for `full_house`."""
    for row in rules.rows:
        message = message.replace(row, row_name(row))
    return message


def check_rolled(position: yatzy.Position) -> None:
    """Raises an error if there are no dice on the table."""
    if not position.dice:
        raise IllegalMoveError("roll the dice first", code="not_rolled")


def win_outlook(position: yatzy.Position) -> yatzy.WinOutlook:
    """Each move's chance of winning."""
    if len(position.cards) == 1:
        raise DiceError("there is nobody to beat in a game for one", code="no_rivals")
    with progress("Working out the chances") as update:
        return yatzy.win_outlook(position, progress=update)


def hint(position: yatzy.Position, words: str) -> str:
    """The answer to `hint` or `hint win` at a prompt."""
    check_rolled(position)
    if words.lower() == "win":
        outlook = win_outlook(position)
        return chance_table(outlook.moves[:SHOWN_MOVES], position, "Chance to win", outlook.exact)
    if words:
        message = f"type hint or hint win, not hint {short_repr(words)}"
        raise UnreadableInputError(message, code="unexpected_words")
    solver = solve(position.card, exact=False)
    return advice_table(solver.advise(position)[:SHOWN_MOVES], position, solver.exact)


def why(position: yatzy.Position, words: str) -> str:
    """The answer to `why` or `why MOVE` at a prompt."""
    check_rolled(position)
    move = read_move(words, position) if words else None
    comparison = compare(solve(position.card, exact=False), position, move)
    return comparison_text(comparison, position) + estimate_note(comparison.exact)


def coach(position: yatzy.Position, move: yatzy.Move) -> str:
    """A comment on a move that gave up points, or "" for a good one."""
    with progress("The coach is thinking") as update:
        verdict = yatzy.judge_move(position, move, progress=update)
    decision = verdict.decision
    if verdict.kind == "fine" or decision.loss < _COSTLY:
        return ""
    loss = f"{tilde(decision.exact)}{decision.loss:.1f} points"
    if verdict.kind == "gamble":
        return f"Coach: a fair gamble. It gives up {loss}, but {decision.gamble}."
    best = "For points alone, best" if verdict.not_followed else "Best"
    return f"Coach: that gave up {loss}. {best} was {move_words(decision.best, position)}."


def compare(
    solver: yatzy.Solver, position: yatzy.Position, move: yatzy.Move | None
) -> yatzy.Comparison:
    """Compares the best move with `move`, or by default with the next best."""
    with progress("Explaining") as update:
        return solver.compare(position, move, progress=update)


def advice_table(advice: Sequence[yatzy.Advice], position: yatzy.Position, exact: bool) -> str:
    """Moves with their expected totals."""
    mark = tilde(exact)
    rows = [
        (move_words(move, position), f"{mark}{total:.2f}", f"{mark}{loss:.2f}" if loss else "best")
        for move, total, loss in advice
    ]
    return table([("Move", "Expected total", "Gives up"), *rows]) + estimate_note(exact)


def chance_table(
    chances: Sequence[yatzy.Chance], position: yatzy.Position, heading: str, exact: bool
) -> str:
    """Moves with their chances."""
    rows = [(move_words(move, position), f"{tilde(exact)}{chance:.2%}") for move, chance in chances]
    return table([("Move", heading), *rows]) + estimate_note(exact)


def estimate_note(exact: bool) -> str:
    """A line to add under figures that are marked with `~`."""
    return when(not exact, "\n~ marks an estimate.")


def comparison_text(comparison: yatzy.Comparison, position: yatzy.Position) -> str:
    """Where the best move gains on another, in parts that add up to the whole gain."""
    best, other, mark = comparison.best, comparison.other, tilde(comparison.exact)
    best_text, other_text = (move_words(side.move, position) for side in (best, other))
    gain = f"gains {mark}{comparison.loss:.2f} on" if comparison.loss else "scores the same as"
    parts = comparison.differences(digits=2)
    lines = [
        prose(f"On average, {best_text} {gain} {other_text}:"),
        table((("", label(part), f"{mark}{points:+.2f}") for part, points in parts), "ll"),
    ]
    if abs(best.bonus_chance - other.bonus_chance) >= 0.01:
        chances = f"{mark}{best.bonus_chance:.0%} against {mark}{other.bonus_chance:.0%}"
        lines.append(prose(f"The chance of the upper bonus is {chances}."))
    for side in (best, other):
        if isinstance(side.move, yatzy.Keep):
            endings = list(side.endings.items())[:_SHOWN_ENDINGS]
            rows = listed((f"{row_name(row)} ({mark}{often:.0%})" for row, often in endings), "or")
            ending = f"the turn most often fills {rows}, with points or a zero"
            lines.append(prose(f"After {side.move}, {ending}."))
    return "\n".join(filter(None, lines))
