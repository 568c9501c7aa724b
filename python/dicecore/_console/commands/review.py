"""`review`."""

from ... import DiceError, yatzy
from ..arguments import YATZY, Arguments, Parser
from ..output import declare_json, report
from ..review_wording import describe
from ..store import records
from .hint import move_data


def declare(parser: Parser) -> None:
    """Adds the flags."""
    text = "a saved game, or its number in the records (default: the last game)"
    parser.add_argument("source", nargs="?", metavar="FILE|N", help=text)
    declare_json(parser)


def run(arguments: Arguments) -> None:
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
