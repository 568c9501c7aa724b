"""`review`."""

from contextlib import suppress

from ... import DiceError, OverBudgetError, yatzy
from ..._store import records
from ..arguments import YATZY, Arguments, Parser
from ..output import declare_json, progress, report
from ..review_wording import in_full, judged, reason, summary
from ..tables import Tables, declare_tables


def declare(parser: Parser) -> None:
    """Adds the flags."""
    text = "a saved game, or its number in the records (default: the last game)"
    parser.add_argument("source", nargs="?", metavar="FILE|N", help=text)
    parser.flag("--all", "list every mistake, with its card, its code and its reason")
    declare_tables(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    """Luck and skill in a saved or finished game."""
    session = records.game_at(arguments.source or records.LAST, YATZY)
    game = session.game
    if not isinstance(game, yatzy.Game):
        raise DiceError("that is a game of Drop Dead, and a review is for Yatzy", code="wrong_game")
    judgement = judged(game, Tables(arguments))
    people = [level is None for level in session.computers]
    if arguments.json:
        report(arguments, _data(game, judgement, with_reasons=bool(arguments.all)))
    elif arguments.all:
        print(in_full(game, judgement, people))
    else:
        print(summary(game, judgement, people, "add --all"))


def _data(game: yatzy.Game, judgement: yatzy.Judgement, *, with_reasons: bool) -> dict[str, object]:
    players = []
    for verdict in judgement.verdicts:
        entry = {**verdict.review.to_dict(), "resembles": _resembles(verdict.review)}
        if with_reasons:
            entry["reasons"] = [reason(mistake) for mistake in verdict.mistakes]
        players.append(entry)
    return {"over": game.over, "players": players, "judgement": judgement.to_dict()}


def _resembles(review: yatzy.Review) -> yatzy.Level | None:
    # The weaker levels have a table of their own, which the review has not needed.
    with suppress(OverBudgetError), progress("Comparing"):
        return yatzy.resembles(review)
    return None
