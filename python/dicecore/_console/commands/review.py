"""`review`."""

from ... import DiceError, yatzy
from ..arguments import YATZY, Arguments, Parser
from ..output import declare_json, report
from ..review_wording import describe
from ..store import records
from ..tables import Tables, declare_tables


def declare(parser: Parser) -> None:
    """Adds the flags."""
    text = "a saved game, or its number in the records (default: the last game)"
    parser.add_argument("source", nargs="?", metavar="FILE|N", help=text)
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Luck and skill in a saved or finished game."""
    sitting = records.game_at(arguments.source or records.LAST, YATZY)
    game = sitting.game
    if not isinstance(game, yatzy.Game):
        raise DiceError("that is a game of Drop Dead, and a review is for Yatzy")
    Tables(arguments).cover(game)
    reviews = yatzy.review(game)
    players = [{**entry.to_dict(), "resembles": yatzy.resembles(entry)} for entry in reviews]
    data = {"over": game.over, "players": players}
    people = [level is None for level in sitting.computers]
    report(arguments, data, describe(reviews, game.over, people))
