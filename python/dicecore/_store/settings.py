"""The settings that are remembered between games."""

import json
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from .. import DiceError
from .._console.flags import rules_named
from .._console.refusals import choice, naming
from .._console.text import listed, plain, quoted
from .._reading.encodings import decode_text
from ..yatzy import ALL_PRESETS, Level, Rules
from .files import replacing, retried
from .home import home, make_folder

FORMAT = 1
# The seconds that the computer waits before each step.
PACES = {"instant": 0.0, "fast": 0.25, "normal": 0.6, "slow": 1.3}

_MOST_BYTES = 2**20
_WAIT_SECONDS = 20
_CHOICES = {"level": tuple(Level), "first": ("you", "computer"), "pace": tuple(PACES)}


@dataclass(frozen=True)
class Settings:
    """House rules are kept whole, so they outlive the file that they came from."""

    level: str = Level.EXPERT
    rules: Rules = field(default_factory=Rules)
    first: str = "you"
    pace: str = "normal"

    def changed(self, name: str, value: str | None) -> Self:
        """The settings with one changed, by the words that a person typed."""
        name = choice("setting", name, NAMES)
        if not value:
            choices = _CHOICES.get(name, (*ALL_PRESETS, "a file"))
            raise DiceError(f"{name} needs a value: {listed(choices, 'or')}", code="usage")
        new: Any = rules_named(value) if name == "rules" else _choice(name, value)
        return replace(self, **{name: new})

    def shown(self) -> list[tuple[str, str]]:
        """Each setting's name and value."""
        return list((vars(self) | {"rules": self.rules.name}).items())

    def to_dict(self) -> dict[str, Any]:
        """The settings as they are stored."""
        return {"format": FORMAT, **vars(self), "rules": self.rules.to_dict()}


NAMES = tuple(setting.name for setting in fields(Settings))


def phrases() -> list[str]:
    """Each setting with each of its usual values."""
    choices = _CHOICES | {"rules": ALL_PRESETS}
    return [f"{name} {value}" for name in NAMES for value in choices[name]]


def load() -> Settings:
    """The stored settings, or the usual ones if there are none."""
    path = _path()
    if not path.exists():
        return Settings()
    try:
        return _parse(retried(lambda: _read(path)))
    except (OSError, ValueError, TypeError, RecursionError) as error:
        message = f"{plain(str(path))}: {_reason(error)}. To start afresh, delete that file"
        raise DiceError(message, code="unusable_settings", path=path) from None


def change(name: str, value: str) -> Settings:
    """Stores one setting, and keeps whatever other consoles have made of the rest."""
    name = choice("setting", name, NAMES)
    new = {name: getattr(Settings().changed(name, value), name)}
    make_folder(home())
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(_path().with_suffix(".lock"), timeout=_WAIT_SECONDS))
        except Timeout:
            raise OSError(f"another console is still changing {_path()}") from None
        except (OSError, NotImplementedError):
            pass  # A folder that allows no lock may still allow the file.
        settings = replace(load(), **new)
        with replacing(_path()) as file:
            file.write(f"{json.dumps(settings.to_dict())}\n".encode())
    return settings


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise ValueError(f"it is past the limit of {_MOST_BYTES:,} bytes")
    return data


def _parse(data: bytes) -> Settings:
    # Old editors end a file with a mark.
    table = json.loads(decode_text(data).rstrip("\x1a\0"))
    if not isinstance(table, dict):
        raise ValueError(f"expected a table of settings, not {quoted(table)}")
    table = {choice("key", key, ("format", *NAMES)): value for key, value in table.items()}
    version = table.pop("format", None)
    if type(version) is not int or version < 1:
        raise ValueError("dicecore did not save this: it has no format")
    if version > FORMAT:
        raise ValueError(f"format {version} is from a newer version of dicecore")
    rules = table.pop("rules", {})
    chosen: dict[str, Any] = {name: _choice(name, value) for name, value in table.items()}
    with naming("rules"):
        return Settings(
            **chosen, rules=Rules(rules) if isinstance(rules, str) else Rules.from_dict(rules)
        )


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError | RecursionError):
        return f"not valid JSON ({error})"
    return str(getattr(error, "strerror", None) or error)


def _choice(name: str, value: object) -> str:
    with naming(name):
        return choice("value", value, _CHOICES[name])


def _path() -> Path:
    return home() / "settings.json"
