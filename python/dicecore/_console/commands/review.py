"""`review`."""

from ... import yatzy
from ..._errors import DiceError
from ..arguments import YATZY, Arguments
from ..output import report
from ..review_wording import describe
from ..store import records
from .advice import move_data


def review(arguments: Arguments) -> None:
    """Luck and skill in a saved or finished game."""
    sitting = records.game_at(arguments.source or records.LAST, YATZY)
    game = sitting.game
    if not isinstance(game, yatzy.Game):
        raise DiceError("that is a game of Drop Dead, and a review is for Yatzy")
    reviews = yatzy.review(game)
    data = {"over": game.over, "players": [_data(entry) for entry in reviews]}
    people = [level is None for level in sitting.computers]
    report(arguments, data, describe(reviews, game.over, people))


def _data(entry: yatzy.Review) -> dict[str, object]:
    decisions = [
        {
            "turn": decision.turn,
            "dice": decision.position.dice,
            "rolls_left": decision.position.rolls_left,
            "move": move_data(decision.move),
            "best": move_data(decision.best),
            "loss": decision.loss,
        }
        for decision in entry.decisions
    ]
    return {
        **{name: getattr(entry, name) for name in ("player", "total", "expected", "luck", "loss")},
        "resembles": yatzy.resembles(entry),
        "decisions": decisions,
        "rolls": [roll._asdict() for roll in entry.rolls],
    }
