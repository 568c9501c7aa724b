"""`records`: results, progress, and the games that are kept."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ... import DiceError
from ..._display.layout import table
from ..._files import replacing
from ..._store import database, records, saves, trend
from ..._text import counted, listed, plain, tilde, when
from ..arguments import Arguments, Parser
from ..flags import check_output, declare_memory, declare_output
from ..names import Names
from ..output import declare_json, prose, report, scoreline
from ..progress import progress
from ..streams import complain

_LATEST = 10
# Without --judge, about this long is spent on judging at most this many of the latest games.
_JUDGING_SECONDS = 0.5
_JUDGED_GAMES = 200


def declare(parser: Parser) -> None:
    parser.flag("--judge", "first work out every game's loss, however long it takes")
    parser.text("--export", "N|last", "print a finished game as JSON")
    declare_output(parser, "--output", "with --export: save it instead")
    declare_memory(parser)
    declare_json(parser)


def run(arguments: Arguments) -> None:
    if arguments.export is not None:
        return _export(arguments)
    arguments.reject(["output"], "goes with --export")
    unfinished = list(saves.unfinished(complain))
    data: dict[str, object] = {"unfinished": [game._asdict() for game in unfinished]}
    try:
        _judge(arguments)
        with database.reading() as stored:
            standings, trends = records.standings_in(stored), trend.trends_in(stored)
            finished = records.finished_in(stored, -1 if arguments.json else _LATEST)
    except DiceError:
        # Unfinished games are not in the database, so they can still be listed and resumed.
        if unfinished:
            report(arguments, data, _unfinished_list(unfinished))
        raise
    data |= {
        "records": [standing._asdict() for standing in standings],
        "games": [game._asdict() for game in finished],
        "trends": [
            entry._asdict() | {"periods": [period._asdict() for period in entry.periods]}
            for entry in trends
        ],
    }
    parts = [
        *_standings_tables(standings),
        *_trend_tables(trends),
        when(finished, _latest_list(finished)),
        when(unfinished, _unfinished_list(unfinished)),
    ]
    return report(arguments, data, *parts if any(parts) else ["No games yet. Start one: dicecore"])


def _judge(arguments: Arguments) -> None:
    """Works out the losses that are not known yet: a few, or with `--judge` all of them."""
    with progress("Judging") as update:
        if arguments.judge:
            trend.store_losses(progress=update)
        else:
            # The records can still be shown from a folder that cannot be written.
            with suppress(DiceError, OSError):
                trend.store_losses(_JUDGED_GAMES, seconds=_JUDGING_SECONDS)


def _export(arguments: Arguments) -> None:
    arguments.reject(["judge"], "does not go with --export")
    text = records.exported(arguments.export)
    if arguments.output is None:
        print(text)
        return
    with replacing(check_output(Path(arguments.output), arguments)) as file:
        file.write(f"{text}\n".encode())
    report(arguments, {"file": arguments.output}, f"Saved in {plain(arguments.output)}.")


def _standings_tables(standings: Sequence[records.Standing]) -> list[str]:
    tables: dict[str, list[Sequence[object]]] = {}
    for entry in standings:
        heading = ("Player", "Against", "Games", "Won", "Drew", "Lost", "Best")
        rows = tables.setdefault(f"{entry.kind}, {entry.rules}", [heading])
        results = (entry.games, entry.wins, entry.draws, entry.losses, entry.best_total)
        rows.append((*Names([entry.player]).cut(), entry.against, *results))
    return [f"{prose(plain(title))}\n{table(rows, 'll')}" for title, rows in tables.items()]


def _trend_tables(trends: Sequence[trend.Trend]) -> list[str]:
    tables, unjudged = [], 0
    for rules, player, periods, exact in trends:
        rows, played = [("Games", "Until", "Mean total", "Loss a game")], 0
        for period in periods:
            first, played = played + 1, played + period.games
            unjudged += period.games - period.judged
            mark = tilde(exact and period.judged == period.games)
            loss = "?" if period.mean_loss is None else f"{mark}{period.mean_loss:.1f}"
            span = when(first < played, f"{first}-") + str(played)
            rows.append((span, period.until[:10], f"{period.mean_total:.1f}", loss))
        title = prose(plain(f"{player} over time, without hints ({rules})"))
        tables.append(f"{title}\n{table(rows, 'll')}")
    if tables:
        tables[-1] += "\n" + prose(
            "A loss is the expected points that your moves gave up.",
            when(unjudged, f"It is not known yet for {counted(unjudged, 'game')}:"),
            when(unjudged, "dicecore records --judge works it out."),
        )
    return tables


def _latest_list(finished: Sequence[records.Finished]) -> str:
    lines = ["Latest games (dicecore records --export N)"]
    for game in finished[-_LATEST:]:
        resigned = listed(game.players[seat] for seat in game.resigned)
        marks = [game.unranked, when(game.hinted, "hints")]
        marks.append(when(game.resigned, f"{resigned} resigned"))
        tags = (plain(f"[{mark}]") for mark in marks if mark)
        lines.append(prose(_game_line(game, game.finished), *tags, heading=f"{game.number}. "))
    return "\n".join(lines)


def _unfinished_list(unfinished: Sequence[saves.Unfinished]) -> str:
    lines = ["Unfinished (dicecore play --resume --id ID)"]
    for game in unfinished:
        lines.append(prose(_game_line(game, game.saved), heading=f"{game.id[:6]} "))
    return "\n".join(lines)


def _game_line(game: records.Finished | saves.Unfinished, time: str) -> str:
    return plain(f"{time[:10]} {game.kind} ({game.rules}): {scoreline(game.players, game.totals)}")
