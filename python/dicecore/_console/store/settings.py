"""The settings that are remembered between games."""

import json
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from ..._documents import known_keys, known_name, naming, parse_table, read_text
from ..._errors import DiceError
from ..._game import check_format
from ..._text import listed
from ...yatzy import PRESETS, Level, Rules
from ..files import replacing
from ..values import rules_named
from .home import home, make_folder

FORMAT = 1
# The seconds that the computer waits before each step.
PACES = {"instant": 0.0, "fast": 0.25, "normal": 0.6, "slow": 1.3}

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
        name = known_name("setting", name, NAMES, DiceError)
        if not value:
            choices = _CHOICES.get(name, (*PRESETS, "a file"))
            raise DiceError(f"{name} needs a value: {listed(choices, 'or')}")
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
    choices = _CHOICES | {"rules": PRESETS}
    return [f"{name} {value}" for name in NAMES for value in choices[name]]


def load() -> Settings:
    """The stored settings, or the usual ones if there are none."""
    if not _path().exists():
        return Settings()
    with naming(_path()):
        table = parse_table(read_text(_path()), toml=False)
        check_format(table, FORMAT)
        table = known_keys(table, ("format", *NAMES), DiceError)
        stored: dict[str, Any] = {
            name: _choice(name, table[name]) for name in _CHOICES if name in table
        }
        rules = table.get("rules", {})
        return Settings(
            **stored, rules=Rules(rules) if isinstance(rules, str) else Rules.from_dict(rules)
        )


def save(settings: Settings) -> None:
    """Stores the settings. Callers `load` first, which refuses a file that must be left alone."""
    make_folder(home())
    with replacing(_path()) as file:
        file.write(f"{json.dumps(settings.to_dict())}\n".encode())


def _choice(name: str, value: object) -> str:
    with naming(name):
        return str(known_name("value", value, _CHOICES[name], DiceError))


def _path() -> Path:
    return home() / "settings.json"
