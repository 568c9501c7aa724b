"""Who plays, from the flags and the settings."""

from typing import NamedTuple

from ... import DiceError, decode_text
from ..._store.session import COMPUTER
from ..._store.settings import Settings
from ...yatzy import Level, Position
from ..arguments import YATZY, Arguments
from ..refusals import naming
from ..text import fold, quoted
from .names import YOU

_MAX_SEATS = 1000


class Seat(NamedTuple):
    name: str
    computer: str | None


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

    seats: list[Seat] = []
    for word in words:
        computer = None
        if word.lower() in (COMPUTER, *Level):
            level = settings.level if word.lower() == COMPUTER else word.lower()
            computer = level if kind == YATZY else COMPUTER
            twins = sum(seat.computer == computer for seat in seats)
            word = computer.title() + (f" {twins + 1}" if twins else "")
        name = YOU if fold(word) == fold(YOU) and word.isalpha() else word
        if any(name == seat.name for seat in seats):
            raise DiceError(f"two players are called {quoted(name)}", code="ambiguous_player")
        seats.append(Seat(name, computer))
    return seats


def first_player(arguments: Arguments, seats: list[Seat], settings: Settings) -> int:
    """Who starts. A list of players starts from its head, unless `--first` says otherwise."""
    if arguments.first is None and arguments.players is not None:
        return 0
    wanted = settings.first == COMPUTER
    first = next((n for n, seat in enumerate(seats) if (seat.computer is not None) == wanted), None)
    if first is None and arguments.first is not None:
        message = f"--first {settings.first}: this game has no such player"
        raise DiceError(message, code="unknown_player")
    return first or 0


def _numbered(count: int) -> list[str]:
    return [f"P{number + 1}" for number in range(count)]
