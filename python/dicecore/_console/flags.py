"""The flags that several commands share, each beside what reads it."""

import os
import re
from typing import TYPE_CHECKING

from .. import yatzy
from ..yatzy.text import parse_card, parse_dice
from .arguments import GAMES, YATZY, Arguments, Parser
from .refusals import choice, naming
from .text import fold

if TYPE_CHECKING:
    from .. import dropdead

LEVELS = ", ".join(yatzy.Level)
# The flags that only Drop Dead has.
VARIANT_FLAGS = ("dice", "killers", "mud", "hold", "rounds", "target", "ante", "tie")


def game_named(name: str | None) -> str:
    """`yatzy` or `drop-dead`."""
    return choice("game", name or YATZY, GAMES)


def level_named(name: str | None) -> yatzy.Level:
    """The level of that name, or else Expert."""
    return yatzy.Level(choice("level", name or yatzy.Level.EXPERT, yatzy.Level))


def playing_alone(level: yatzy.Level) -> yatzy.Level:
    """The level whose tables this one needs in a game for one, where Champion is Expert."""
    return yatzy.Level.EXPERT if level is yatzy.Level.CHAMPION else level


def declare_rules(parser: Parser) -> None:
    """Adds `--rules`."""
    parser.text("--rules", "NAME|FILE", f"{', '.join(yatzy.ALL_PRESETS)}, or a file of house rules")


def rules_named(name: str | None) -> yatzy.Rules:
    """A preset, or the house rules in a file."""
    name = "standard" if name is None else name
    is_preset = fold(name) in map(fold, yatzy.ALL_PRESETS)
    # Unlike `Path.exists`, this answers for any text, however long.
    if re.search(r"[./\\]", name) or (not is_preset and os.path.exists(name)):  # noqa: PTH110
        return yatzy.load_rules(name)
    # Unlike the constructor, this gives the preset that the library has built already.
    return yatzy.Rules.from_dict({"preset": name})


def declare_card(parser: Parser, text: str) -> None:
    """Adds `--card`."""
    parser.text("--card", "FILE|TEXT", f"{text}, such as fours=12,yatzy=50")


def card_named(text: str | None, rules: yatzy.Rules, flag: str = "--card") -> yatzy.Card:
    """The card in a file, or written out."""
    if text and (os.path.exists(text) or not re.search(r"[={]|:\s*\d", text)):  # noqa: PTH110
        return yatzy.load_card(text, rules)
    with naming(flag):
        return parse_card(text or "", rules)


def position_named(code: str, rules: str | None) -> yatzy.Position:
    """The position of a code. It names its preset, so only house rules need `--rules`."""
    return yatzy.Position.from_code(code, rules=None if rules is None else rules_named(rules))


def declare_seed(parser: Parser) -> None:
    """Adds `--seed`."""
    parser.number("--seed", "fixes the dice (default: drawn by the system)")


def seed_note(arguments: Arguments, seed: int) -> str:
    """How to repeat a run whose seed was drawn by the system."""
    return f"To repeat this run:\n--seed {seed:#x}" if arguments.seed is None else ""


def declare_threads(parser: Parser) -> None:
    """Adds `--threads`."""
    parser.number("--threads", "how many threads to use (default: every core)")


def declare_games(parser: Parser) -> None:
    """Adds the flags for a run of many games."""
    parser.number("--games", "how many to play", 100_000, passed_as=["turns"])
    parser.number("--start", "the first game's number", 0)
    declare_seed(parser)
    declare_threads(parser)


def declare_variant(parser: Parser, *, match: bool) -> None:
    """Adds the flags for a turn of Drop Dead, and with `match` those for a match's length."""
    parser.number("--dice", "Drop Dead: 1 to 10 dice")
    parser.text("--killers", "FACES", "Drop Dead: the faces that die, such as 1,6")
    parser.flag("--mud", "Drop Dead: surviving dice score in a dead throw too")
    parser.flag("--hold", "Drop Dead: bank after a clean throw, or risk the turn")
    if match:
        parser.number("--rounds", "Drop Dead: the rounds in a match")
        parser.number("--target", "Drop Dead: race to this total instead")


def variant(arguments: Arguments) -> "dropdead.Rules":
    """The Drop Dead rules that the flags ask for."""
    from .. import dropdead

    flags = {
        name: value for name in VARIANT_FLAGS if (value := vars(arguments).get(name)) is not None
    }
    if "killers" in flags:
        with naming("--killers"):
            none = fold(flags["killers"]) in ("", "none")
            flags["killers"] = () if none else parse_dice(flags["killers"])
    return dropdead.Rules(**flags)
