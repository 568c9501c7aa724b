"""`play`: a new game from the flags and the settings, or a saved one."""

from ... import DiceError, yatzy
from ..._files import error_text
from ..._store import saves, settings
from ..._store.home import home
from ..._store.session import Session
from ..._text import listed
from ..arguments import Arguments, Parser
from ..flags import declare_memory, declare_rules, declare_seed, declare_variant, read_game
from ..play.game_loop import GameLoop
from ..play.new_game import DROP_DEAD_FLAGS, new_game
from ..play.terminal import Terminal
from ..play.yatzy_loop import YatzyLoop
from ..setting_words import typed_setting

_NEW_GAME_FLAGS = ("level", "rules", "seed", "first", "players", "solo", "real_dice", "position")


def declare(parser: Parser) -> None:
    parser.add_argument("game", nargs="?", help="yatzy (the default), drop-dead, or a code")
    parser.text("--level", "LEVEL", f"the computer's level: {listed(yatzy.Level, 'or')}")
    declare_rules(parser)
    declare_seed(parser)
    parser.text("--first", "you|computer", "who starts")
    parser.text("--pace", "PACE", "the computer's pace: instant, fast, normal or slow")
    parser.text("--players", "A,B,...", "the players; a level's name or 'computer' is a computer")
    parser.flag("--solo", "play alone")
    parser.flag("--real-dice", "roll your own dice and type them in")
    parser.flag("--coach", "Yatzy: point out each costly move that you make")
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
    declare_memory(parser)


def run(arguments: Arguments) -> None:
    terminal = Terminal()
    chosen = _settings(arguments, terminal)
    if arguments.resume:
        kind = arguments.game and read_game(arguments.game)
        session, file = saves.resume(kind, arguments.id, terminal.warn)
        if session.replayed:
            terminal.warn("This game went on after its last save, so it sets no records.")
        session.coach |= bool(arguments.coach)
        if ignored := arguments.given((*_NEW_GAME_FLAGS, *DROP_DEAD_FLAGS)):
            terminal.warn(f"A resumed game goes on as it began, so it ignores {listed(ignored)}.")
    else:
        arguments.reject(["id"], "goes with --resume")
        session = new_game(arguments, chosen)
        if arguments.level is not None and chosen.level not in session.computers:
            cause = "no player in this game is called computer"
            if not isinstance(session.game, yatzy.Game):
                cause = "Drop Dead has no levels"
            terminal.warn(f"--level is ignored: {cause}.")
        file = saves.SaveFile.new(session)

    while True:
        loop = _loop_for(session)(session, file, terminal, chosen)
        loop.run()
        if not loop.wants_another:
            return
        terminal.show()
        # The seed has been shown, so it must not be used again.
        chosen, arguments.seed = loop.settings, None
        session = session.rematch() if arguments.resume else new_game(arguments, chosen)
        file = saves.SaveFile.new(session)


def _loop_for(session: Session) -> type[GameLoop]:
    if isinstance(session.game, yatzy.Game):
        return YatzyLoop
    # Imported here because Drop Dead needs numpy, which is slow to load.
    from ..play.drop_dead_loop import DropDeadLoop

    return DropDeadLoop


def _settings(arguments: Arguments, terminal: Terminal) -> settings.Settings:
    """The remembered settings, overridden for this run by the flags."""
    # Without a data folder there is nowhere to save a game, so that error is not a mere warning.
    home()
    try:
        chosen = settings.load()
    except (DiceError, OSError) as error:
        terminal.warn(f"{error_text(error)}. For now the usual settings apply.")
        chosen = settings.Settings()
    for name in settings.NAMES:
        if (value := getattr(arguments, name)) is not None:
            chosen = chosen.changed(**typed_setting(name, value))
    return chosen
