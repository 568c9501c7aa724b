"""Who plays, from the flags and the settings."""

from ... import DiceError, decode_text
from ..._store.seating import YOU, Seat, first_seat, seats_for
from ..._store.session import COMPUTER
from ..._store.settings import Settings
from ...yatzy import Position
from ..arguments import Arguments
from ..refusals import naming

_MAX_SEATS = 1000


def seat_players(
    arguments: Arguments, kind: str, settings: Settings, start: Position | None
) -> list[Seat]:
    """The players in the order given. In a position to start from, you are the one to move."""
    if arguments.solo:
        arguments.refuse(["players"], "contradicts --solo")
    if arguments.players is None:
        alone = arguments.solo or (arguments.real_dice and arguments.level is None)
        words = [YOU] if alone else [YOU, COMPUTER]
        if start is not None and len(start.cards) > 1 and not arguments.solo:
            words = _numbered(len(start.cards)) if alone else [COMPUTER] * len(start.cards)
            words[start.player] = YOU
        elif start is not None:
            words = [YOU]
    elif arguments.players.strip().isdecimal() and len(arguments.players) < 9:
        words = _numbered(min(int(arguments.players), _MAX_SEATS))
    else:
        # Python hands over undecoded whatever bytes of an argument the locale does not know.
        with naming("--players"):
            players = decode_text(arguments.players.encode(errors="surrogateescape"))
        words = [word.strip() for word in players.split(",", _MAX_SEATS)]
    return seats_for(words, kind, settings.level)


def first_player(arguments: Arguments, seats: list[Seat], settings: Settings) -> int:
    """Who starts. A list of players starts from its head, unless `--first` says otherwise."""
    if arguments.first is None and arguments.players is not None:
        return 0
    first = first_seat(seats, settings.first)
    if first is None and arguments.first is not None:
        message = f"--first {settings.first}: this game has no such player"
        raise DiceError(message, code="unknown_player")
    return first or 0


def _numbered(count: int) -> list[str]:
    return [f"P{number + 1}" for number in range(count)]
