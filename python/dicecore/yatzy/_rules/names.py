"""Rows as people name them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

from ..._checks import DICE, check_type
from ..._errors import UnreadableInputError
from ..._text import fold, nearest, short_repr, unknown
from .rows import PATTERNS, Row

_FIVE_OF_A_KIND = ("five of a kind", "5 of a kind", "5k")
_SIX_OF_A_KIND = ("six of a kind", "6 of a kind", "6k", "maxi yatzy")
_OTHER_GAMES = ("kniffel", "yams", "generala")
# What the row for all dice alike is called, whichever of these names it has.
_ALL_ALIKE = ("yatzy", "yahtzee", "yatzee", "yacht", *_OTHER_GAMES)
_ALIASES = {
    "ones": ("aces", "1s", "one"),
    "twos": ("deuces", "2s", "two"),
    "threes": ("3s", "three"),
    "fours": ("4s", "four"),
    "fives": ("5s", "five"),
    "sixes": ("6s", "six"),
    "one_pair": ("pair", "1 pair", "1p"),
    "two_pairs": ("two pair", "2 pairs", "2 pair", "2p"),
    "three_pairs": ("three pair", "3 pairs", "3 pair", "3p"),
    "three_of_a_kind": ("3 of a kind", "3 of kind", "3 kind", "three kind", "3k", "3oak"),
    "four_of_a_kind": ("4 of a kind", "4 of kind", "4 kind", "four kind", "4k", "4oak"),
    "five_of_a_kind": (*_FIVE_OF_A_KIND, "5 of kind", "5 kind", "five kind", "5oak"),
    "full_house": ("fh", "house"),
    "small_straight": ("ss", "sm straight", "little straight"),
    "large_straight": ("ls", "lg straight", "big straight"),
    "full_straight": ("fs",),
    "villa": ("castle",),
    "chance": ("choice",),
    "choice": ("chance",),
}


def label(row: str) -> str:
    """A row's name as a card prints it.

    >>> label("full_house")
    'Full house'
    """
    return check_type(row, str).replace("_", " ").capitalize()


def spellings(rows: Collection[str], dice: int) -> dict[str, str]:
    """The rows by every folded name that they go by. A row's own name outranks an alias."""
    alike = (*_ALL_ALIKE, *{DICE: _FIVE_OF_A_KIND, 6: _SIX_OF_A_KIND}.get(dice, ()))
    known = {fold(name): row for row in reversed(_ALL_ALIKE) if row in rows for name in alike}
    known |= {fold(alias): row for row in rows for alias in _ALIASES.get(row, ())}
    return known | {fold(row): row for row in rows}


def read_row(
    text: str, known: Mapping[str, str], rows: tuple[str, ...], *, others: Iterable[str] = ()
) -> str:
    """The row that text stands for among `spellings`; `others` are also offered as matches."""
    if len(text) <= 80 and fold(text) in known:
        return known[fold(text)]
    if guess := nearest(text, [*known, *others]):
        message = f"unknown row {short_repr(text)}; did you mean {known.get(guess, guess)}?"
    else:
        message = unknown("row", text, rows)
    raise UnreadableInputError(message, code="unknown_row", choices=rows)


def row_in_file(
    text: str, row: object, preset: Mapping[str, Row], dice: int, drop: Collection[str]
) -> str:
    """The row that an entry under `rows` in a rules file is for: the preset's, or a new one.

    An alias re-prices its row only if the entry gives just points, or that row's own pattern.
    """
    fields = row if isinstance(row, dict) else {"points": row}
    if fields.get("new") is True:
        return text
    folded = fold(text)
    if meant := spellings(preset, dice).get(folded):
        just_points = "pattern" not in fields and not isinstance(fields.get("points"), list)
        same_pattern = fold(str(fields.get("pattern"))) == fold(preset[meant].pattern)
        # Stored files add rows under the names of other games.
        restates = same_pattern and meant not in drop and folded not in _OTHER_GAMES
        if folded == fold(meant) or just_points or restates:
            return meant
    words = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())
    return next((name for name in PATTERNS if fold(name) == folded), words)
