"""The end of a game in words."""

from collections.abc import Iterator

from ... import BaseGame
from ..._store import records
from ..._store.session import Session
from ..text import counted, listed, when
from .names import Names


def outcome(game: BaseGame, names: Names) -> str:
    """Who won, and by what."""
    totals, winners, out = game.totals, game.winners, game.position.out
    best = totals[winners[0] if winners else 0]
    beaten = [total for seat, total in enumerate(totals) if seat not in (*winners, *out)]
    if len(names) == 1:
        result = f"{names.does(0, 'stop')} at {best}" if out else f"{names.does(0, 'score')} {best}"
    elif len(winners) > 1:
        result = f"a draw at {best} between {listed(names[seat] for seat in winners)}"
    elif not beaten:
        result = f"{names.does(winners[0], 'win')} by resignation"
    else:
        how = f"{best} to {max(beaten)}" if best > max(beaten) else "the roll-off"
        result = f"{names.does(winners[0], 'win')} {how}"
    return f"Game over: {result}."


def recorded(session: Session, names: Names, kept: records.Added) -> Iterator[str]:
    """How the game was kept, and each person's record with it."""
    unranked = session.unranked
    note = when(session.hinted, " It had hints, so it stays out of the trend.")
    if unranked:
        note = f" It is marked {unranked!r}, and sets no records."
    yield f"{'Kept' if kept.is_new else 'Already kept'} as game {kept.number}.{note}"
    for seat, record in records.standings_of(session).items():
        against = record.against
        tally = f"against {against}: won {record.wins}, drew {record.draws}, lost {record.losses}"
        if len(names) == 1:
            tally = f"alone: {counted(record.games, 'game')}"
        bests = [("total", record.best_total), ("round", record.best_round)]
        best = "".join(f"; best {what} {points}" for what, points in bests if points)
        yield f"{names.whose(seat)} record{when(unranked, ' stays as it was,')} {tally}{best}."
