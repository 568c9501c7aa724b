"""Starting and playing games. Nothing is kept in memory, so a restart loses nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from .. import DiceError, IllegalMoveError, dropdead, yatzy
from .._store import records
from .._store.saves import SaveFile
from .._store.session import Session
from .models import Action


def start(session: Session) -> Session:
    """Saves a new game."""
    file = SaveFile.new(session)
    try:
        file.write(session)
    finally:
        file.release()
    return session


def load(game_id: str) -> tuple[Session, SaveFile | None]:
    """A game, and its save unless it has moved to the records."""
    if file := SaveFile.find(game_id):
        try:
            return file.read(), file
        except (DiceError, FileNotFoundError):
            # Unless the save is damaged, another request has just finished the game.
            if SaveFile.find(game_id):
                raise
    if session := records.find(game_id):
        return session, None
    raise DiceError("there is no game with that id", code="no_such_game")


def revision_of(session: Session) -> str:
    """A name for the game's current state. It depends only on what the players have seen."""
    events = [event.to_dict() for event in session.game.history]
    return sha256(repr((session.id, session.game.final, events)).encode()).hexdigest()[:16]


def load_revision(game_id: str, revision: str) -> tuple[Session, SaveFile]:
    """An unfinished game, provided that it is still as the client last saw it."""
    session, file = load(game_id)
    if revision != revision_of(session):
        raise DiceError("the game has moved on since that revision", code="stale_revision")
    if file is None:
        raise IllegalMoveError("the game is over", code="game_over")
    if session.game.real_dice:
        message = "this game uses real dice, so resume it with: dicecore play --resume"
        raise IllegalMoveError(message, code="needs_faces")
    return session, file


@contextmanager
def locked(file: SaveFile, game_id: str, revision: str) -> Iterator[Session]:
    """The game, read again under its lock. The whole block must run on one thread."""
    if not file.claim():
        raise DiceError("this game is open in a console; quit it there first", code="game_in_use")
    try:
        yield load_revision(game_id, revision)[0]
    finally:
        file.release()


def play(game_id: str, action: Action) -> Session:
    """Makes one move and saves it, or for `finish` moves the game to the records."""
    session, file = load_revision(game_id, action.revision)
    if action.action == "step":
        # Choosing can take a long solve, which must not keep the game locked.
        action = _computers_action(session, action)
    elif session.computer_to_move and action.action not in ("undo", "resign"):
        raise IllegalMoveError("it is the computer's turn", code="out_of_turn")
    with locked(file, game_id, action.revision) as session:
        _apply(session, action)
        if action.action == "finish":
            file.record(session)
        else:
            file.write(session, plays_on=False)
    return session


def _apply(session: Session, action: Action) -> None:
    match action.action, session.game:
        case "roll", yatzy.Game() as game:
            game.roll()
        case "hold", yatzy.Game() as game:
            game.hold(action.faces)
        case "write", yatzy.Game() as game:
            game.write(action.row)
        case "undo", yatzy.Game() as game:
            if game.can_undo and not session.can_undo:
                message = "the computer's moves cannot be undone"
                raise IllegalMoveError(message, code="nothing_to_undo")
            game.undo()
        case "roll", dropdead.Game() as match:
            match.throw()
        case "bank", dropdead.Game() as match:
            match.bank()
        case "resign", _:
            session.game.resign(_next_person(session))
        case "finish", _:
            session.game.reveal()
        case _:
            message = f"{session.game.kind} has no action called {action.action}"
            raise IllegalMoveError(message, code="unknown_action")


def _computers_action(session: Session, step: Action) -> Action:
    """What the computer does next. It holds and rolls in two steps, so that both can be seen."""
    if not (level := session.computer_to_move):
        raise IllegalMoveError("it is not the computer's turn", code="out_of_turn")
    position = session.game.position
    choice: dict[str, object] = {"action": "roll"}
    if isinstance(position, dropdead.Position):
        if position.can_bank and dropdead.should_bank(position):
            choice = {"action": "bank"}
    elif position.dice:
        match yatzy.computer(level).choose(position):
            case yatzy.Write(row):
                choice = {"action": "write", "row": row}
            case yatzy.Keep(faces) if faces != position.held:
                choice = {"action": "hold", "faces": faces}
    return step.model_copy(update=choice)


def _next_person(session: Session) -> int:
    """The player to move if that is a person, or else the next person who is still playing."""
    position, seats = session.game.position, list(range(len(session.computers)))
    for seat in seats[position.player :] + seats[: position.player]:
        if session.computers[seat] is None and seat not in position.out:
            return seat
    raise IllegalMoveError("nobody is left to resign", code="player_out")
