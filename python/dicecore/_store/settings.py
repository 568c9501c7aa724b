"""The settings that are remembered between games."""

import json
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from .. import DiceError
from .._files import exists, replacing, retried
from .._reading.documents import known_keys, known_name, naming, parse_table, read_text
from .._reading.plain_data import check_format
from .._text import plain
from ..yatzy import Level, Rules
from .home import home, make_folder

FORMAT = 1
# The seconds that the computer waits before each step.
PACES = {"instant": 0.0, "fast": 0.25, "normal": 0.6, "slow": 1.3}
# The values of every setting except `rules`.
CHOICES = {"level": tuple(map(str, Level)), "first": ("you", "computer"), "pace": tuple(PACES)}

_MAX_BYTES = 2**20
_LOCK_WAIT_SECONDS = 20


@dataclass(frozen=True)
class Settings:
    """The settings. House rules are stored in full, so their file can be moved or deleted."""

    level: str = Level.EXPERT
    rules: Rules = field(default_factory=Rules)
    first: str = "you"
    pace: str = "normal"

    def changed(self, **values: Any) -> Self:
        """A copy with these values. `rules` is a `Rules`, and the rest are names in any case."""
        for name in values.keys() & CHOICES:
            with naming(name, parameter=None):
                values[name] = known_name("value", values[name], CHOICES[name], DiceError)
        return replace(self, **values)

    def to_dict(self) -> dict[str, Any]:
        """The settings as they are stored."""
        return {"format": FORMAT, **vars(self), "rules": self.rules.to_dict()}


NAMES = tuple(setting.name for setting in fields(Settings))


def load() -> Settings:
    """The stored settings, or the defaults if there are none."""
    path = _path()
    if not exists(path):
        return Settings()
    try:
        # This waits for Windows to let go of a file that is being replaced.
        retried(lambda: path.open("rb")).close()
        return _from_table(parse_table(read_text(path, _MAX_BYTES), toml=False))
    except (DiceError, TypeError) as error:
        message = f"{plain(str(path))}: {error}. To start afresh, delete that file"
        raise DiceError(message, code="unusable_settings", path=path) from None


def change(**values: Any) -> Settings:
    """Stores these settings, and keeps the others as they are in the file now."""
    # A bad value is refused before anything is created.
    Settings().changed(**values)
    make_folder(home())
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(_path().with_suffix(".lock"), timeout=_LOCK_WAIT_SECONDS))
        except Timeout:
            raise OSError(f"another program is still changing {_path()}") from None
        except (OSError, NotImplementedError):
            pass  # A file system without locks may still allow the write.
        settings = load().changed(**values)
        with replacing(_path()) as file:
            file.write(f"{json.dumps(settings.to_dict())}\n".encode())
    return settings


def _from_table(table: dict[str, Any]) -> Settings:
    check_format(table, FORMAT)
    values = known_keys(table, ("format", *NAMES), DiceError)
    del values["format"]
    stored = values.pop("rules", {})
    with naming("rules"):
        # A stored `first_roll` is the whole table, which `Rules(...)` would merge into a preset's.
        rules = Rules(stored) if isinstance(stored, str) else Rules.from_dict(stored)
    return Settings().changed(**values, rules=rules)


def _path() -> Path:
    return home() / "settings.json"
