"""A new game, from the flags and the settings."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ... import DiceError, IllegalMoveError, yatzy
from ..._reading.documents import naming
from ..._reading.encodings import decode_text
from ..._store.seating import Seat, first_seat, new_session, seats_for
from ..._store.session import COMPUTER, Session
from ..._store.settings import Settings
from ..._store.wording import YOU
from ..._text import nearest, short_repr, unknown
from ..arguments import GAMES, YATZY, Arguments
from ..flags import VARIANT_FLAGS, read_game, read_position, read_variant

if TYPE_CHECKING:
    from ... import dropdead

DROP_DEAD_FLAGS = (*VARIANT_FLAGS, "handicap")

# Far more than any game allows, so that the game reports its own limit.
_MAX_SEATS = 1000


def new_game(arguments: Arguments, chosen: Settings) -> Session:
    """The game that the flags ask for."""
    # A position's code, which always has a dot, may be given in place of the game.
    if arguments.game and "." in arguments.game and arguments.position is None:
        arguments.game, arguments.position = None, arguments.game
    # In `--players Ada Bo`, argparse takes the second name for the game.
    if arguments.players and arguments.game and nearest(arguments.game, GAMES) is None:
        raise DiceError("put commas between the players, as in --players Ada,Bo", code="usage")
    kind = read_game(arguments.game)
    start = _start(arguments) if kind == YATZY else None
    seats = _seats(arguments, kind, chosen, start)
    first = start.player if start else _first_player(arguments, seats, chosen)
    options = {"seed": arguments.seed, "real_dice": bool(arguments.real_dice)}
    if kind != YATZY:
        arguments.reject(("rules", "coach", "position"), "is for yatzy")
        handicaps = _handicaps(arguments, seats)
        return new_session(seats, read_variant(arguments), first, handicaps=handicaps, **options)
    arguments.reject(DROP_DEAD_FLAGS, "is for drop-dead")
    rules = start.rules if start else chosen.rules
    session = new_session(seats, rules, first, start=start, **options)
    return replace(session, coach=bool(arguments.coach))


def _start(arguments: Arguments) -> yatzy.Position | None:
    if arguments.position is None:
        return None
    arguments.reject(["first"], "does not go with a position, which says whose turn it is")
    start = read_position(arguments.position, arguments.rules)
    if start.over:
        raise IllegalMoveError("in that position the game is over", code="game_over")
    return start


def _seats(
    arguments: Arguments, kind: str, settings: Settings, start: yatzy.Position | None
) -> list[Seat]:
    """The players in the order given. When play starts from a position, you are its mover."""
    if arguments.solo:
        arguments.reject(["players"], "contradicts --solo")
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
        players = arguments.players
        # Python leaves an argument's bytes as surrogates if the locale does not know them.
        if re.search("[\udc80-\udcff]", players):
            with naming("--players", parameter=None):
                players = decode_text(players.encode(errors="surrogateescape"))
        words = [word.strip() for word in players.split(",", _MAX_SEATS)]
    return seats_for(words, kind, settings.level)


def _first_player(arguments: Arguments, seats: list[Seat], settings: Settings) -> int:
    """Who starts. With `--players` it is the first one named, unless `--first` is given."""
    if arguments.first is None and arguments.players is not None:
        return 0
    first = first_seat(seats, settings.first)
    if first is None and arguments.first is not None:
        message = f"--first {settings.first}: this game has no such player"
        raise DiceError(message, code="unknown_player")
    return first or 0


def _numbered(count: int) -> list[str]:
    return [f"P{number + 1}" for number in range(count)]


def _handicaps(arguments: Arguments, seats: list[Seat]) -> "dict[str, dropdead.Handicap]":
    from ...dropdead import Handicap

    # A name may be typed in any case, but an exact match wins.
    names = {seat.name.casefold(): seat.name for seat in seats} | {s.name: s.name for s in seats}
    handicaps: dict[str, Handicap] = {}
    for text in arguments.handicap or ():
        who, _, what = (part.strip() for part in text.partition("="))
        name = names.get(who, names.get(who.casefold()))
        if name is None:
            message = unknown("player", who, (seat.name for seat in seats))
            raise DiceError(f"--handicap: {message}", code="unknown_player")
        so_far = handicaps.get(name, Handicap())
        if what.lower() in ("", "die"):
            handicaps[name] = replace(so_far, extra_dice=1)
        elif re.fullmatch(r"\+?\d{1,9}", what):
            handicaps[name] = replace(so_far, bonus=int(what))
        else:
            message = f"--handicap takes NAME, NAME=die or NAME=POINTS, not {short_repr(text)}"
            raise DiceError(message, code="usage")
    return handicaps
