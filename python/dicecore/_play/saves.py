"""The text of a saved game. docs/saves.md defines the format."""

import json
import marshal
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from .._checks import check_size
from .._errors import DiceError, InvalidSaveError
from .._reading.documents import Table, parse_table
from .._reading.encodings import decode_text
from .._reading.plain_data import check_format, expect_keys
from .._text import short_repr

NEWEST_FORMAT = 2
MAX_SAVE_BYTES = 128 * 2**20
# A real game of Yatzy has a few hundred actions. A real Drop Dead match can have millions.
MAX_YATZY_ACTIONS = 50_000

# The key for any front end's notes. Its name is fixed by the format.
NOTES_KEY = "console"
_COMMON_KEYS = ("format", "kind", "players", "seed", "game", "commitment", "final", "totals")
_FORMAT_2_KEYS = ("duplicate", "start")


def write_save(head: Table, actions: Iterable[str]) -> str:
    """A save, with a line for each encoded action."""
    lines = ",\n".join(actions)
    return f'{json.dumps(head)[:-1]}, "actions": [\n{lines}\n]}}'


def parse_save(text: str | bytes) -> Table:
    """Parses a save, and checks that this version can read its format."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"a save is text, not {type(text).__name__}")
    with as_save_errors():
        check_size("the save", len(text), MAX_SAVE_BYTES, "bytes")
        text = text if isinstance(text, str) else decode_text(text)
        # Counting comes first, because just parsing a million holds takes hundreds of megabytes.
        check_size("actions", text.count('"hold"'), MAX_YATZY_ACTIONS, "items", key="actions")
        save = parse_table(text, toml=False)
        check_format(save, NEWEST_FORMAT)
    return save


@contextmanager
def as_save_errors() -> Iterator[None]:
    """Turns an error about the input into an `InvalidSaveError` with the same code and details."""
    try:
        yield
    except DiceError as error:
        raise InvalidSaveError(str(error), **vars(error)) from None
    except TypeError as error:
        raise InvalidSaveError(str(error), code="wrong_type") from None


def check_notes(notes: Mapping[str, object]) -> Table:
    """A copy of the notes as JSON data. Notes that would stop the save from loading are refused."""
    if not isinstance(notes, Mapping):
        raise TypeError(f"notes are a mapping of plain data, not {short_repr(notes)}")
    checked: Table = parse_table(json.dumps({NOTES_KEY: dict(notes)}), toml=False)[NOTES_KEY]
    return checked


def replay(actions: Iterable[object], play: Callable[[Table], Table]) -> None:
    """Plays a save's actions. `play` returns each as it turned out, which must be as saved."""
    for number, action in enumerate(actions, 1):
        try:
            if not isinstance(action, dict):
                raise TypeError(f"action {number}: expected a table, not {short_repr(action)}")
            check_replayed(action, play(action))
        except DiceError as error:
            message = f"action {number}: {error}"
            raise InvalidSaveError(message, **vars(error), action=number) from None


def check_replayed(saved: Table, replayed: Table) -> None:
    """Refuses a part of a save that differs from the result of replaying it."""
    # `==` would take 1.0 and true for 1. Comparing marshalled bytes does not, and is fast.
    if marshal.dumps(saved, 0) == marshal.dumps(replayed, 0):
        return
    expect_keys(saved, replayed)
    for key, value in replayed.items():
        if json.dumps(saved[key]) != json.dumps(value):
            raise InvalidSaveError(
                f"{key} is recorded as {short_repr(saved[key])},"
                f" but play gives {json.dumps(value)}",
                code="altered_save",
                key=key,
            )


def read_options(save: Table, kind: str, setup_keys: Collection[str]) -> Table:
    """Checks a save's kind and keys, and returns the arguments that both games' classes take."""
    if save.get("kind") != kind:
        message = f"this is a game of {short_repr(save.get('kind'))}, not of {kind}"
        raise InvalidSaveError(message, code="other_game")
    newer_keys = _FORMAT_2_KEYS if save["format"] > 1 else ()
    expect_keys(save, (*_COMMON_KEYS, *setup_keys, *newer_keys, "actions"), [NOTES_KEY])
    options = {key: save[key] for key in ("game", *newer_keys)}
    if (seed := save["seed"]) is None:
        return options | {"real_dice": True}
    if not isinstance(seed, str) or not re.fullmatch(r"0x[0-9a-f]{1,64}", seed, re.IGNORECASE):
        # The message leaves the damaged seed out, since most of it may still be secret.
        message = "seed must be hexadecimal text such as '0x2a'"
        raise InvalidSaveError(message, code="altered_save", key="seed")
    return options | {"seed": int(seed, 16)}


def check_commitment(save: Table, commitment: str | None) -> None:
    """Refuses a save whose commitment is not the one that its seed gives."""
    if save["commitment"] != commitment:
        message = "the commitment does not match the seed and the game number"
        raise InvalidSaveError(message, code="altered_save", key="commitment")
