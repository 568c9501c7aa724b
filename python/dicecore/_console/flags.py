"""The flags that several commands share: `declare_` adds one, and `read_` gives its value."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from .. import DiceError, yatzy
from .._files import exists
from .._reading.documents import known_name, naming
from .._text import fold, when
from ..yatzy.text import parse_card, parse_dice
from .arguments import GAMES, YATZY, Arguments, Parser

if TYPE_CHECKING:
    from .. import dropdead

# The flags that only Drop Dead has.
VARIANT_FLAGS = ("dice", "killers", "mud", "hold", "rounds", "target", "ante", "tie")


def choice(kind: str, name: str, known: Iterable[str]) -> str:
    """The known name that `name` spells, in any letter case and spacing."""
    return known_name(kind, name, map(str, known), DiceError)


def read_game(name: str | None) -> str:
    """`yatzy` or `drop-dead`."""
    return choice("game", name or YATZY, GAMES)


def read_level(name: str | None) -> yatzy.Level:
    """The level of that name; by default Expert."""
    return yatzy.computer("expert" if name is None else name).level


def declare_rules(parser: Parser) -> None:
    parser.text("--rules", "NAME|FILE", f"{', '.join(yatzy.ALL_PRESETS)}, or a file of house rules")


def read_rules(name: str | None) -> yatzy.Rules:
    """A preset, or the house rules in a file; by default the standard rules."""
    name = "standard" if name is None else name
    is_preset = fold(name) in map(fold, yatzy.ALL_PRESETS)
    # A dot or a slash marks a file, and a preset wins over a file of the same name.
    # `Path.exists` would raise an error for text that is too long to be a file's name.
    if re.search(r"[./\\]", name) or (not is_preset and os.path.exists(name)):  # noqa: PTH110
        return yatzy.load_rules(name)
    # Unlike the constructor, this reuses a preset that the library has already built.
    return yatzy.Rules.from_dict({"preset": name})


def declare_card(parser: Parser, text: str) -> None:
    parser.text("--card", "FILE|TEXT", f"{text}, such as fours=12,yatzy=50")


def read_card(arguments: Arguments) -> yatzy.Card:
    """The `--card` under the `--rules`; by default an empty one."""
    return card_from(arguments.card or "", read_rules(arguments.rules), "--card")


def card_from(text: str, rules: yatzy.Rules, flag: str) -> yatzy.Card:
    """The card that a flag's text spells out, or that is in the file it names."""
    # Text with no sign of a row and its points is taken for a file's name, even a missing one.
    if text and (os.path.exists(text) or not re.search(r"[={]|:\s*\d", text)):  # noqa: PTH110
        return yatzy.load_card(text, rules)
    with naming(flag, parameter=None):
        return parse_card(text, rules)


def read_position(code: str, rules: str | None) -> yatzy.Position:
    """The position of a code. A code names its preset, so only house rules need `--rules`."""
    return yatzy.Position.from_code(code, rules=None if rules is None else read_rules(rules))


def declare_seed(parser: Parser) -> None:
    parser.number("--seed", "fixes the dice (default: random)")


def seed_note(arguments: Arguments, seed: int) -> str:
    """How to repeat a run whose seed was random."""
    return when(arguments.seed is None, f"To repeat this run:\n--seed {seed:#x}")


def declare_threads(parser: Parser) -> None:
    parser.number("--threads", "how many threads to use (default: every core)")


def declare_memory(parser: Parser) -> None:
    """Adds `--memory`, which `main` applies, and `--yes`, which `solve_exactly` reads."""
    text = "the most memory that solved tables may take, such as 8GB"
    parser.text("--memory", "SIZE", text, passed_as=["size"])
    parser.flag("--yes", "never ask before using over 1 GB")


def declare_games(parser: Parser) -> None:
    """Adds the flags for a run of many games."""
    parser.number("--games", "how many to play", 100_000, passed_as=["turns"])
    parser.number("--start", "the first game's number", 0)
    declare_seed(parser)
    declare_threads(parser)


def declare_output(parser: Parser, flag: str, text: str) -> None:
    """Adds a flag that names a file to write, and `--force`."""
    parser.text(flag, "FILE", text)
    parser.flag("--force", "replace the file if it exists")


def check_output(path: Path, arguments: Arguments) -> Path:
    """Returns the path, unless writing it would replace a file without `--force`."""
    if exists(path) and path.is_file() and not arguments.force:
        raise DiceError(f"{path} exists; --force replaces it", code="file_exists", path=path)
    return path


def declare_variant(parser: Parser, *, match: bool) -> None:
    """Adds the flags for a turn of Drop Dead and, with `match`, those for a match's length."""
    parser.number("--dice", "Drop Dead: 1 to 10 dice")
    parser.text("--killers", "FACES", "Drop Dead: the faces that die, such as 1,6")
    parser.flag("--mud", "Drop Dead: surviving dice score even when others die")
    parser.flag("--hold", "Drop Dead: bank after a clean throw, or risk the turn")
    if match:
        parser.number("--rounds", "Drop Dead: the rounds in a match")
        parser.number("--target", "Drop Dead: race to this total instead")


def read_variant(arguments: Arguments) -> dropdead.Rules:
    """The Drop Dead rules that the flags ask for."""
    from .. import dropdead

    given = {name: value for name, value in vars(arguments).items() if value is not None}
    flags = {name: given[name] for name in VARIANT_FLAGS if name in given}
    if "killers" in flags:
        with naming("--killers", parameter=None):
            none = fold(flags["killers"]) in ("", "none")
            flags["killers"] = () if none else parse_dice(flags["killers"])
    return dropdead.Rules(**flags)
