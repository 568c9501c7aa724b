"""`play`: a new game from the flags and the settings, or a saved one."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ... import yatzy
from ..._errors import DiceError
from ..._game import BaseGame
from ..._text import listed, nearest, short_repr, unknown
from ..arguments import GAMES, VARIANT_FLAGS, YATZY, Arguments
from ..store import saves, settings
from ..store.sitting import Sitting
from ..values import game_named, given, refuse_flags, variant
from .seating import Seat, first_player, seat_players
from .session import Session
from .terminal import Terminal
from .yatzy_guide import prepare_champion
from .yatzy_session import YatzySession

if TYPE_CHECKING:
    from ... import dropdead

_DROP_DEAD_FLAGS = (*VARIANT_FLAGS, "handicap")
_NEW_GAME_FLAGS = ("level", "rules", "seed", "first", "players", "solo", "real_dice")


def play(arguments: Arguments) -> None:
    """Plays until the player leaves."""
    terminal = Terminal()

    def warn(text: str) -> None:
        terminal.say(text, "yellow")

    chosen = _settings(arguments, warn)
    if arguments.resume:
        kind = arguments.game and game_named(arguments.game)
        sitting, file = saves.resume(kind, arguments.id, warn)
        sitting.coach |= bool(arguments.coach)
        if ignored := given(arguments, (*_NEW_GAME_FLAGS, *_DROP_DEAD_FLAGS)):
            warn(f"A resumed game goes on as it began, so it ignores {listed(ignored)}.")
    else:
        refuse_flags(arguments, ["id"], "goes with --resume")
        sitting = _new_game(arguments, chosen)
        if arguments.level is not None and chosen.level not in sitting.computers:
            warn("--level is ignored: it is for a Yatzy player called computer.")
        file = saves.SaveFile.new(sitting)

    session: type[Session] = YatzySession
    if not isinstance(sitting.game, yatzy.Game):
        from .drop_dead_session import DropDeadSession

        session = DropDeadSession
    elif yatzy.Level.CHAMPION in sitting.computers and len(sitting.computers) > 1:
        prepare_champion(sitting.game.rules)
    session(sitting, file, terminal, chosen.pace).run()


def _settings(arguments: Arguments, warn: saves.Warn) -> settings.Settings:
    """The remembered settings, overridden for this run by the flags."""
    try:
        chosen = settings.load()
    except (DiceError, OSError) as error:
        warn(f"{error}. The file is left as it is, and the usual settings apply.")
        chosen = settings.Settings()
    for name in settings.NAMES:
        if (value := getattr(arguments, name)) is not None:
            chosen = chosen.changed(name, value)
    return chosen


def _new_game(arguments: Arguments, chosen: settings.Settings) -> Sitting:
    if arguments.players and arguments.game and nearest(arguments.game, GAMES) is None:
        raise DiceError("put commas between the players, as in --players Ada,Bo")
    kind = game_named(arguments.game)
    seats = seat_players(arguments, kind, chosen)
    first = first_player(arguments, seats, chosen)
    if kind == YATZY:
        game = _new_yatzy(arguments, seats, first, chosen.rules)
    else:
        seats = seats[first:] + seats[:first]
        game = _new_drop_dead(arguments, seats)
    computers = tuple(seat.computer for seat in seats)
    return Sitting(game, computers, arguments.seed is not None, bool(arguments.coach))


def _new_yatzy(arguments: Arguments, seats: list[Seat], first: int, rules: yatzy.Rules) -> BaseGame:
    refuse_flags(arguments, _DROP_DEAD_FLAGS, "is for drop-dead")
    names, real_dice = [seat.name for seat in seats], bool(arguments.real_dice)
    return yatzy.Game(names, rules, arguments.seed, first=first, real_dice=real_dice)


def _new_drop_dead(arguments: Arguments, seats: list[Seat]) -> BaseGame:
    from ...dropdead import Game

    refuse_flags(arguments, ("rules", "coach"), "is for yatzy")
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
            raise DiceError(f"--handicap: {unknown('player', who, (seat.name for seat in seats))}")
        so_far = handicaps.get(name, Handicap())
        if what.lower() in ("", "die"):
            handicaps[name] = replace(so_far, extra_dice=1)
        elif re.fullmatch(r"\+?\d{1,9}", what):
            handicaps[name] = replace(so_far, bonus=int(what))
        else:
            raise DiceError(
                f"--handicap takes NAME, NAME=die or NAME=POINTS, not {short_repr(text)}"
            )
    return handicaps
