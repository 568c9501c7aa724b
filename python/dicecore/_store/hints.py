"""The JSON of a hint, which `dicecore hint --json` and the web API both give."""

from typing import Any

from .. import yatzy


def hint_data(
    position: yatzy.Position, solver: yatzy.Solver, goal: list[yatzy.Chance] | None = None
) -> dict[str, Any]:
    """Every move with its expected total, best first, or else in the order of `goal`'s chances."""
    advice = solver.advise(position.card, position.dice, position.rolls_left)
    moves = {option.move: dict(option.to_dict()) for option in advice}
    ranked = [moves[chance.move] | chance.to_dict() for chance in goal or ()]
    return {"moves": ranked or list(moves.values()), "code": position.code, "exact": solver.exact}
