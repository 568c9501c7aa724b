"""The settings as they are typed and shown."""

from typing import Any

from .. import DiceError, yatzy
from .._display.layout import table
from .._store.settings import CHOICES, NAMES, Settings
from .._text import listed
from .flags import choice, read_rules


def typed_setting(name: str, value: str | None) -> dict[str, Any]:
    """A setting's typed name and value, as the keyword argument that changes it."""
    name = choice("setting", name, NAMES)
    if not value:
        choices = CHOICES.get(name, (*yatzy.ALL_PRESETS, "a file"))
        raise DiceError(f"{name} needs a value: {listed(choices, 'or')}", code="usage")
    return {name: read_rules(value) if name == "rules" else value}


def settings_table(settings: Settings) -> str:
    """Each setting's name and value."""
    return table((vars(settings) | {"rules": settings.rules.name}).items(), "ll")


def setting_phrases() -> list[str]:
    """Each setting with each of its usual values, for tab completion."""
    choices = CHOICES | {"rules": yatzy.ALL_PRESETS}
    return [f"{name} {value}" for name in NAMES for value in choices[name]]
