"""A new game, from the flags and the settings."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ... import BaseGame, DiceError, IllegalMoveError, yatzy
from ..._store.seating import Seat
from ..._store.session import Session
from ..._store.settings import Settings
from ..arguments import GAMES, YATZY, Arguments
from ..flags import VARIANT_FLAGS, game_named, position_named, variant
from ..refusals import nearest, unknown
from ..text import quoted
from .seating import first_player, seat_players

if TYPE_CHECKING:
    from ... import dropdead

DROP_DEAD_FLAGS = (*VARIANT_FLAGS, "handicap")


def new_game(arguments: Arguments, chosen: Settings) -> Session:
    """The game that the flags ask for."""
    if arguments.game and "." in arguments.game and arguments.position is None:
        arguments.game, arguments.position = None, arguments.game
    if arguments.players and arguments.game and nearest(arguments.game, GAMES) is None:
        raise DiceError("put commas between the players, as in --players Ada,Bo", code="usage")
    kind = game_named(arguments.game)
    start = _start(arguments) if kind == YATZY else None
    seats = seat_players(arguments, kind, chosen, start)
    first = start.player if start else first_player(arguments, seats, chosen)
    game: BaseGame
    if kind == YATZY:
        arguments.refuse(DROP_DEAD_FLAGS, "is for drop-dead")
        game = yatzy.Game(
            [seat.name for seat in seats],
            start.rules if start else chosen.rules,
            arguments.seed,
            first=first,
            real_dice=bool(arguments.real_dice),
            start=start,
        )
    else:
        seats = seats[first:] + seats[:first]
        game = _new_drop_dead(arguments, seats)
    computers = tuple(seat.computer for seat in seats)
    return Session(game, computers, arguments.seed is not None, bool(arguments.coach))


def _start(arguments: Arguments) -> yatzy.Position | None:
    if arguments.position is None:
        return None
    arguments.refuse(["first"], "does not go with a position, which says whose turn it is")
    start = position_named(arguments.position, arguments.rules)
    if start.over:
        raise IllegalMoveError("in that position the game is over", code="game_over")
    return start


def _new_drop_dead(arguments: Arguments, seats: list[Seat]) -> BaseGame:
    from ...dropdead import Game

    arguments.refuse(("rules", "coach", "position"), "is for yatzy")
    names, real_dice = [seat.name for seat in seats], bool(arguments.real_dice)
    handicaps = _handicaps(arguments, seats)
    return Game(names, variant(arguments), arguments.seed, handicaps=handicaps, real_dice=real_dice)


def _handicaps(arguments: Arguments, seats: list[Seat]) -> "dict[str, dropdead.Handicap]":
    from ...dropdead import Handicap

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
            message = f"--handicap takes NAME, NAME=die or NAME=POINTS, not {quoted(text)}"
            raise DiceError(message, code="usage")
    return handicaps
