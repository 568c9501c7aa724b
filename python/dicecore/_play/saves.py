"""The text of a saved game. docs/saves.md defines the format."""

import json
import marshal
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from .._errors import DiceError, InvalidSaveError
from .._reading.documents import Table, parse_table
from .._reading.encodings import decode_text
from .._reading.plain_data import check_format, expect_keys
from .._text import short_repr

NEWEST_FORMAT = 2
MAX_SAVE_BYTES = 128 * 2**20
# A real game of Yatzy has a few hundred actions. A real Drop Dead match can have millions.
MAX_YATZY_ACTIONS = 50_000

# Where a front end keeps its notes. Format 1 named it for the only one that there was.
NOTES_KEY = "console"
COMMON_KEYS = ("format", "kind", "players", "seed", "game", "commitment", "final", "totals")
FORMAT_2_KEYS = ("duplicate", "start")


def write_save(head: Table, actions: Iterable[str]) -> str:
    """A save, with a line for each encoded action."""
    lines = ",\n".join(actions)
    return f'{json.dumps(head)[:-1]}, "actions": [\n{lines}\n]}}'


def parse_save(text: str | bytes) -> Table:
    """The table in a save whose format this version can read."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"a save is text, not {type(text).__name__}")
    if len(text) > MAX_SAVE_BYTES:
        raise InvalidSaveError(
            f"the save is past the limit of {MAX_SAVE_BYTES:,} bytes",
            code="too_large",
            limit=MAX_SAVE_BYTES,
        )
    with blaming_the_save():
        text = text if isinstance(text, str) else decode_text(text)
        # Counting comes first, because just parsing a million holds takes hundreds of megabytes.
        if text.count('"hold"') > MAX_YATZY_ACTIONS:
            message = f"actions is past the limit of {MAX_YATZY_ACTIONS:,} items"
            raise DiceError(message, code="too_large", key="actions", limit=MAX_YATZY_ACTIONS)
        save = parse_table(text, toml=False)
        check_format(save, NEWEST_FORMAT)
    return save


@contextmanager
def blaming_the_save() -> Iterator[None]:
    """Makes any refusal an `InvalidSaveError`, with the same code and particulars."""
    try:
        yield
    except DiceError as error:
        raise InvalidSaveError(str(error), **vars(error)) from None
    except TypeError as error:
        raise InvalidSaveError(str(error), code="wrong_type") from None


def check_notes(notes: Mapping[str, object]) -> Table:
    """Notes as a save will give them back. Any that would stop it from loading are refused."""
    if not isinstance(notes, Mapping):
        raise TypeError(f"notes are a mapping of plain data, not {short_repr(notes)}")
    checked: Table = parse_table(json.dumps({NOTES_KEY: dict(notes)}), toml=False)[NOTES_KEY]
    return checked


def check_replayed(saved: Table, replayed: Table) -> None:
    """Refuses a part of a save that differs from what playing it again has given."""
    # Unlike `==`, the bytes tell 1 from 1.0 and from true, and no other encoding is as quick.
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


def parse_seed(text: object) -> int | None:
    """A save's seed. A damaged one is not shown, since most of it may be the secret still."""
    if text is None:
        return None
    if not isinstance(text, str) or not re.fullmatch(r"0x[0-9a-f]{1,64}", text, re.IGNORECASE):
        raise InvalidSaveError(
            "seed must be hexadecimal text such as '0x2a'", code="altered_save", key="seed"
        )
    return int(text, 16)
