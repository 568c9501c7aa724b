"""`verify`, `records` and `settings`: the commands about what is kept."""

import re
import sys
from collections.abc import Sequence
from functools import partial

from ..._documents import known_name
from ..._errors import DiceError, InvalidSaveError
from ..._text import counted, listed, plain, table, when
from ..arguments import Arguments
from ..files import new_file
from ..output import prose, report
from ..store import records as database
from ..store import saves
from ..store import settings as stored
from ..store.sitting import Sitting
from ..values import refuse_flags

_RECENT = 10
# Enough of a commitment that nobody can search for a second seed to match it.
_COMMITMENT = re.compile(r"[0-9a-f]{32,64}")


def verify(arguments: Arguments) -> None:
    """Replays a game, which refuses it at the first thing that is wrong."""
    sitting = database.game_at(arguments.source)
    game = sitting.game
    if arguments.commitment is not None:
        shown = "".join(arguments.commitment.lower().split())
        if not _COMMITMENT.fullmatch(shown):
            raise DiceError("--commitment takes 32 to 64 hexadecimal digits")
        if not (game.commitment or "").startswith(shown):
            raise InvalidSaveError(f"{arguments.source}: it has another commitment than that one")
    data = {"verified": True, "kind": game._KIND, "over": game.over, "players": game.players}
    data |= {"totals": game.totals, "commitment": game.commitment, "unranked": sitting.unranked}
    same = when(arguments.commitment, ", the same as yours")
    actions = counted(len(game._actions), "action")
    report(
        arguments,
        data,
        prose(
            f"Verified {actions}: every score follows from the rules.",
            "The dice were typed in, so they cannot be checked."
            if game.real_dice
            else "Every roll follows from the seed, which matches the commitment.",
            f"{'Result' if game.over else 'Unfinished'}: {_scoreline(game.players, game.totals)}.",
        ),
        when(game.commitment, f"Commitment{same}:\n{game.commitment}"),
    )


def records(arguments: Arguments) -> None:
    """Records, finished and unfinished games; or one game as JSON."""
    if arguments.export is not None:
        return _export(arguments)
    refuse_flags(arguments, ["output"], "goes with --export")
    standings, finished = database.standings(), database.finished()
    unfinished = [s for s in saves.unfinished(partial(print, file=sys.stderr)) if s.game._actions]
    data = {
        "records": [standing._asdict() for standing in standings],
        "games": [game._asdict() for game in finished],
        "unfinished": [_unfinished_data(sitting) for sitting in unfinished],
    }
    parts = _standings_tables(standings)
    if finished:
        lines = (
            prose(
                f"{game.number}. {game.finished[:10]} {game.kind} ({game.rules}):",
                _scoreline(game.players, game.totals),
                when(game.unranked, f"[{game.unranked}]"),
            )
            for game in finished[-_RECENT:]
        )
        parts.append("\n".join(["Latest games (dicecore records --export N)", *lines]))
    if unfinished:
        lines = (
            prose(f"{s.short_id} {s.game._KIND}: {_scoreline(s.game.players, s.game.totals)}")
            for s in unfinished
        )
        parts.append("\n".join(["Unfinished (dicecore play --resume --id ID)", *lines]))
    return report(arguments, data, *parts or ["No games yet. Start one with: dicecore"])


def settings(arguments: Arguments) -> None:
    """Shows the settings, after changing one if asked to."""
    current = stored.load()
    if arguments.value is not None:
        current = current.changed(arguments.name, arguments.value)
        stored.save(current)
    elif arguments.name is not None:
        known_name("setting", arguments.name, stored.NAMES, DiceError)
    report(arguments, current.to_dict(), table(current.shown(), "ll"))


def _export(arguments: Arguments) -> None:
    text = database.exported(arguments.export)
    if arguments.output is None:
        print(text)
        return
    with new_file(arguments) as file:
        file.write(f"{text}\n".encode())
    report(arguments, {"file": arguments.output}, f"Saved in {plain(arguments.output)}.")


def _scoreline(players: Sequence[str], totals: Sequence[int]) -> str:
    return listed(f"{plain(name)} {total}" for name, total in zip(players, totals, strict=True))


def _unfinished_data(sitting: Sitting) -> dict[str, object]:
    game = sitting.game
    return {"id": sitting.id, "kind": game._KIND, "players": game.players, "totals": game.totals}


def _standings_tables(standings: Sequence[database.Standing]) -> list[str]:
    tables: dict[str, list[Sequence[object]]] = {}
    for entry in standings:
        heading = ("Player", "Against", "Games", "Won", "Drew", "Lost", "Best")
        rows = tables.setdefault(f"{entry.kind}, {entry.rules}", [heading])
        results = (entry.games, entry.wins, entry.draws, entry.losses, entry.best_total)
        rows.append((plain(entry.player)[:16], entry.against, *results))
    return [f"{prose(plain(title))}\n{table(rows, 'll')}" for title, rows in tables.items()]
