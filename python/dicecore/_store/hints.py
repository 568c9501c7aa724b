"""The JSON of a hint, which `dicecore hint --json` and the web API both give."""

from collections.abc import Sequence
from typing import Any

from .. import yatzy


def hint_data(
    position: yatzy.Position, solver: yatzy.Solver, chances: Sequence[yatzy.Chance] = ()
) -> dict[str, Any]:
    """Every move with its expected total, best first. With `chances`, those give the order."""
    advice = solver.advise(position)
    moves = [dict(option.to_dict()) for option in advice]
    if chances:
        by_move = dict(zip((option.move for option in advice), moves, strict=True))
        moves = [by_move[chance.move] | chance.to_dict() for chance in chances]
    return {"moves": moves, "code": position.code, "exact": solver.exact}
