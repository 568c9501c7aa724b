"""`play`: a new game from the flags and the settings, or a saved one."""

from ... import DiceError, yatzy
from ..._store import saves, settings
from ..._store.session import Sitting
from ..arguments import Arguments, Parser
from ..flags import LEVELS, declare_rules, declare_seed, declare_variant, game_named
from ..tables import Tables, declare_tables
from ..text import listed
from .new_game import DROP_DEAD_FLAGS, new_game, rematch
from .session import Session
from .terminal import Terminal
from .yatzy_session import YatzySession

_NEW_GAME_FLAGS = ("level", "rules", "seed", "first", "players", "solo", "real_dice", "position")


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.add_argument("game", nargs="?", help="yatzy (the default), drop-dead, or a code")
    parser.text("--level", "LEVEL", f"the computer's level: {LEVELS}")
    declare_rules(parser)
    declare_seed(parser)
    parser.text("--first", "you|computer", "who starts")
    parser.text("--pace", "PACE", "the computer's pace: instant, fast, normal or slow")
    parser.text("--players", "A,B,...", "names; a level or 'computer' seats a computer")
    parser.flag("--solo", "play alone")
    parser.flag("--real-dice", "roll your own dice and type them in")
    parser.flag("--coach", "Yatzy: flag a costly move as you make it")
    parser.text("--position", "CODE", "Yatzy: play on from a position's code")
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
    declare_tables(parser)


def run(arguments: Arguments) -> None:
    """Plays one game after another, until the player leaves."""
    terminal, tables = Terminal(), Tables(arguments)

    def warn(text: str) -> None:
        terminal.say(text, "yellow")

    chosen = _settings(arguments, warn)
    if arguments.resume:
        kind = arguments.game and game_named(arguments.game)
        sitting, file = saves.resume(kind, arguments.id, warn)
        sitting.coach |= bool(arguments.coach)
        if ignored := arguments.given((*_NEW_GAME_FLAGS, *DROP_DEAD_FLAGS)):
            warn(f"A resumed game goes on as it began, so it ignores {listed(ignored)}.")
    else:
        arguments.refuse(["id"], "goes with --resume")
        sitting = new_game(arguments, chosen)
        if arguments.level is not None and chosen.level not in sitting.computers:
            warn("--level is ignored: it is for a Yatzy player called computer.")
        file = saves.SaveFile.new(sitting)

    while True:
        session = _session(sitting, file, terminal, chosen, tables)
        session.run()
        if not session.wants_another:
            return
        terminal.show()
        # The seed has been shown, so it cannot serve again.
        chosen, arguments.seed = session.settings, None
        sitting = rematch(sitting) if arguments.resume else new_game(arguments, chosen)
        file = saves.SaveFile.new(sitting)


def _session(
    sitting: Sitting,
    file: saves.SaveFile,
    terminal: Terminal,
    chosen: settings.Settings,
    tables: Tables,
) -> Session:
    if isinstance(sitting.game, yatzy.Game):
        return YatzySession(sitting, file, terminal, chosen, tables)
    from .drop_dead_session import DropDeadSession

    return DropDeadSession(sitting, file, terminal, chosen)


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
