"""`review`: luck and skill in a saved or finished game of Yatzy."""

from ... import DiceError, yatzy
from ..._store import records
from ..arguments import YATZY, Arguments, Parser
from ..flags import declare_memory
from ..output import declare_json, report
from ..reviews import ReviewReport, reason
from ..solving import solve_exactly


def declare(parser: Parser) -> None:
    text = "a saved game, or its number in the records (default: the last game)"
    parser.add_argument("source", nargs="?", metavar="FILE|N", help=text)
    parser.flag("--all", "list every mistake, with its card, its code and its reason")
    parser.flag("--exact", "under large rules: solve exactly, which is slow, rather than estimate")
    declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    session = records.game_at(arguments.source or records.LAST, YATZY)
    game = session.game
    if not isinstance(game, yatzy.Game):
        raise DiceError("that is a game of Drop Dead, and a review is for Yatzy", code="wrong_game")
    if arguments.exact:
        # The review then finds these tables in memory.
        for card in game.start.cards if game.start else [yatzy.Card(rules=game.rules)]:
            solve_exactly(card, arguments)
    review = ReviewReport(session, exact=bool(arguments.exact))
    if not arguments.json:
        print(review.in_full() if arguments.all else review.summary("add --all"))
        return
    players = []
    for verdict in review.judgement.verdicts:
        players.append(dict(verdict.review.to_dict()))
        if arguments.all:
            players[-1]["reasons"] = [reason(mistake) for mistake in verdict.mistakes]
    data = {"over": game.over, "players": players, "judgement": review.judgement.to_dict()}
    report(arguments, data)
