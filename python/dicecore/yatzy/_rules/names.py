"""Rows as people name them."""

from collections.abc import Iterable

from ..._errors import UnreadableInputError
from ..._text import fold, nearest, short_repr, unknown
from .rules import Rules

_FIVE_ALIKE = ("yatzy", "yahtzee", "yatzee", "yacht", "five of a kind", "5 of a kind", "5k")
_ALIASES = {
    "ones": ("aces", "1s", "one"),
    "twos": ("deuces", "2s", "two"),
    "threes": ("3s", "three"),
    "fours": ("4s", "four"),
    "fives": ("5s", "five"),
    "sixes": ("6s", "six"),
    "one_pair": ("pair", "1 pair", "1p"),
    "two_pairs": ("two pair", "2 pairs", "2 pair", "2p"),
    "three_of_a_kind": ("3 of a kind", "3 of kind", "3 kind", "three kind", "3k", "3oak"),
    "four_of_a_kind": ("4 of a kind", "4 of kind", "4 kind", "four kind", "4k", "4oak"),
    "full_house": ("fh", "house"),
    "small_straight": ("ss", "sm straight", "little straight"),
    "large_straight": ("ls", "lg straight", "big straight"),
    "yatzy": _FIVE_ALIKE,
    "yacht": _FIVE_ALIKE,
    "chance": ("choice",),
    "choice": ("chance",),
}


def label(row: str) -> str:
    """A row's name as a card prints it."""
    return row.replace("_", " ").capitalize()


def spellings(rules: Rules) -> dict[str, str]:
    """The rows by every folded name that they go by. A row's own name outranks an alias."""
    aliases = {fold(alias): row for row in rules.rows for alias in _ALIASES.get(row, ())}
    return aliases | {fold(row): row for row in rules.rows}


def read_row(text: str, rules: Rules, *, others: Iterable[str] = ()) -> str:
    """The row that a whole name or an alias stands for; `others` are also offered as matches."""
    known = spellings(rules)
    if len(text) <= 80 and fold(text) in known:
        return known[fold(text)]
    if guess := nearest(text, [*known, *others]):
        meant = known.get(guess, guess)
        raise UnreadableInputError(f"unknown row {short_repr(text)}; did you mean {meant}?")
    raise UnreadableInputError(unknown("row", text, rules.rows))
