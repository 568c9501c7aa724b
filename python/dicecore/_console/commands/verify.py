"""`verify`: replaying a game to check it."""

import re

from ... import DiceError, InvalidSaveError
from ..._store import records
from ..._text import counted, plain, when
from ..arguments import Arguments, Parser
from ..output import declare_json, prose, report, scoreline

# With at least 128 bits of the hash, nobody can find a second seed that matches.
_COMMITMENT = re.compile(r"[0-9a-f]{32,64}")


def declare(parser: Parser) -> None:
    parser.add_argument("source", metavar="FILE|N", help="a game, or its number in the records")
    parser.text("--commitment", "HEX", "also check that the game has this commitment")
    declare_json(parser)


def run(arguments: Arguments) -> None:
    session = records.game_at(arguments.source)
    game = session.game
    if arguments.commitment is not None:
        shown = "".join(arguments.commitment.lower().split())
        if not _COMMITMENT.fullmatch(shown):
            raise DiceError("--commitment takes 32 to 64 hexadecimal digits", code="usage")
        if not (game.commitment or "").startswith(shown):
            raise InvalidSaveError(
                f"{arguments.source}: the game has a different commitment",
                code="other_commitment",
            )
    data = {"verified": True, "kind": game.kind, "over": game.over, "players": game.players}
    data |= {"totals": game.totals, "commitment": game.commitment, "unranked": session.unranked}
    same = when(arguments.commitment, ", the same as yours")
    actions = counted(len(game.history), "action")
    report(
        arguments,
        data,
        prose(
            f"Verified {actions}: every score follows from the rules.",
            "The dice were typed in, so they cannot be checked."
            if game.real_dice
            else "Every roll follows from the seed, which matches the commitment.",
            f"{'Result' if game.over else 'Unfinished'}: {scoreline(game.players, game.totals)}.",
            *(f"{plain(game.players[seat])} resigned." for seat in game.position.out),
        ),
        when(game.commitment, f"Commitment{same}:\n{game.commitment}"),
    )
