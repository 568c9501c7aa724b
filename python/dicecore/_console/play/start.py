"""`play`: a new game from the flags and the settings, or a saved one."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from ... import DiceError, yatzy
from ..._game import BaseGame
from ..arguments import GAMES, YATZY, Arguments, Parser
from ..flags import (
    LEVELS,
    VARIANT_FLAGS,
    declare_rules,
    declare_seed,
    declare_variant,
    game_named,
    variant,
)
from ..refusals import nearest, unknown
from ..store import saves, settings
from ..store.sitting import Sitting
from ..text import listed, quoted
from .seating import Seat, first_player, seat_players
from .session import Session
from .terminal import Terminal
from .yatzy_guide import prepare_champion
from .yatzy_session import YatzySession

if TYPE_CHECKING:
    from ... import dropdead

_DROP_DEAD_FLAGS = (*VARIANT_FLAGS, "handicap")
_NEW_GAME_FLAGS = ("level", "rules", "seed", "first", "players", "solo", "real_dice")


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("game", nargs="?", help="yatzy (the default) or drop-dead")
    parser.text("--level", "LEVEL", f"the computer's level: {LEVELS}")
    declare_rules(parser)
    declare_seed(parser)
    parser.text("--first", "you|computer", "who starts")
    parser.text("--pace", "PACE", "the computer's pace: instant, fast, normal or slow")
    parser.text("--players", "A,B,...", "names; a level or 'computer' seats a computer")
    parser.flag("--solo", "play alone")
    parser.flag("--real-dice", "roll your own dice and type them in")
    parser.flag("--coach", "Yatzy: flag a costly move as you make it")
    parser.flag("--resume", "go on with the latest unfinished game")
    parser.text("--id", "ID", "with --resume: another game, as dicecore records lists them")
    declare_variant(parser, match=True)
    parser.number("--ante", "Drop Dead: what each player puts in the pot")
    parser.text("--tie", "split|roll-off", "Drop Dead: how a tie is settled")
    parser.text(
        "--handicap",
        "NAME[=N]",
        "Drop Dead: one more die for a player, or N points each round",
        passed_as=["handicaps", "bonus", "extra_dice"],
        action="append",
    )


def run(arguments: Arguments) -> None:
    """Plays until the player leaves."""
    terminal = Terminal()

    def warn(text: str) -> None:
        terminal.say(text, "yellow")

    chosen = _settings(arguments, warn)
    if arguments.resume:
        kind = arguments.game and game_named(arguments.game)
        sitting, file = saves.resume(kind, arguments.id, warn)
        sitting.coach |= bool(arguments.coach)
        if ignored := arguments.given((*_NEW_GAME_FLAGS, *_DROP_DEAD_FLAGS)):
            warn(f"A resumed game goes on as it began, so it ignores {listed(ignored)}.")
    else:
        arguments.refuse(["id"], "goes with --resume")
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
        warn(f"{error}. For now the usual settings apply.")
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
    arguments.refuse(_DROP_DEAD_FLAGS, "is for drop-dead")
    names, real_dice = [seat.name for seat in seats], bool(arguments.real_dice)
    return yatzy.Game(names, rules, arguments.seed, first=first, real_dice=real_dice)


def _new_drop_dead(arguments: Arguments, seats: list[Seat]) -> BaseGame:
    from ...dropdead import Game

    arguments.refuse(("rules", "coach"), "is for yatzy")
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
            raise DiceError(f"--handicap takes NAME, NAME=die or NAME=POINTS, not {quoted(text)}")
    return handicaps
