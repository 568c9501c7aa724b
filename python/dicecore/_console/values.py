"""What the flags' words stand for."""

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .. import yatzy
from .._documents import known_name, naming
from .._errors import DiceError
from .._input import read_faces
from .._text import fold
from ..yatzy._rules import as_rules
from ..yatzy.text import parse_card
from .arguments import GAMES, VARIANT_FLAGS, YATZY, Arguments

if TYPE_CHECKING:
    from .. import dropdead


def game_named(name: str | None) -> str:
    """`yatzy` or `drop-dead`."""
    return known_name("game", name or YATZY, GAMES, DiceError)


def rules_named(name: str | None) -> yatzy.Rules:
    """A preset, or the house rules in a file."""
    name = "standard" if name is None else name
    is_preset = fold(name) in map(fold, yatzy.PRESETS) and not re.search(r"[./\\]", name)
    return yatzy.load_rules(name) if not is_preset and _is_file(name) else as_rules(name)


def card_named(text: str | None, rules: yatzy.Rules) -> yatzy.Card:
    """The card in a file, or written out."""
    if text and (os.path.exists(text) or not re.search(r"[={]|:\s*\d", text)):  # noqa: PTH110
        return yatzy.load_card(text, rules)
    with naming("--card"):
        return parse_card(text or "", rules)


def variant(arguments: Arguments) -> "dropdead.Rules":
    """The Drop Dead rules that the flags ask for."""
    from .. import dropdead

    flags = {
        name: value for name in VARIANT_FLAGS if (value := vars(arguments).get(name)) is not None
    }
    if "killers" in flags:
        with naming("--killers"):
            none = fold(flags["killers"]) in ("", "none")
            flags["killers"] = () if none else read_faces(flags["killers"])
    return dropdead.Rules(**flags)


def given(arguments: Arguments, names: Iterable[str]) -> list[str]:
    """Those of the flags that were given, as they are typed."""
    used = (name for name in names if vars(arguments).get(name) is not None)
    return [f"--{name.replace('_', '-')}" for name in used]


def refuse_flags(arguments: Arguments, names: Iterable[str], reason: str) -> None:
    """Refuses flags that would otherwise be ignored."""
    if flags := given(arguments, names):
        raise DiceError(f"{flags[0]} {reason}")


def _is_file(name: str) -> bool:
    # Unlike `Path.exists`, this answers for any text, however long.
    return os.path.exists(name) or re.search(r"[./\\]", name) is not None  # noqa: PTH110
