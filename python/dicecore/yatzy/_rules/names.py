"""The other names that people use for rows, and what to say when a name is unknown."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from ..._checks import DICE, check_type
from ..._errors import UnreadableInputError
from ..._text import fold, nearest, short_repr, unknown
from .house_rows import EXTRA_YATZYS, SAVED_ROLLS
from .patterns import PATTERNS
from .rows import Row, rolls_of

_FIVE_OF_A_KIND = ("five of a kind", "5 of a kind", "5k")
_SIX_OF_A_KIND = ("six of a kind", "6 of a kind", "6k", "maxi yatzy")
_OTHER_GAMES = ("kniffel", "yams", "generala")
# Names for the row for all dice alike. Each is accepted, whatever the card calls that row.
_ALL_ALIKE = ("yatzy", "yahtzee", "yatzee", "yacht", *_OTHER_GAMES)
_PATTERNS_BY_FOLDED = {fold(name): name for name in PATTERNS}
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
# What a card holds beside its rows, by folded name.
COUNTS = {
    **{f"extra{name}{plural}": EXTRA_YATZYS for name in _ALL_ALIKE for plural in ("", "s")},
    "extrayatzies": EXTRA_YATZYS,
    **dict.fromkeys(["savedrolls", "savedroll", "saved"], SAVED_ROLLS),
}
# Lines of a paper score sheet that people copy into a card, by folded name.
_EXTRA_PAYMENTS = {
    form.format(name) for name in _ALL_ALIKE for form in ("{}bonus", "{}bonuses", "bonus{}")
}
_SUMS = {
    part + line
    for part in ("", "upper", "lower", "uppersection", "lowersection", "grand", "sub")
    for line in ("", "bonus", "total", "sum", "score")
} - {""}


def label(row: str) -> str:
    """A row's name as a card prints it.

    >>> label("full_house")
    'Full house'
    """
    return check_type(row, str).replace("_", " ").capitalize()


def spellings(rows: Collection[str], dice: int) -> dict[str, str]:
    """Maps every accepted name, after `fold`, to its row. A row's own name beats an alias."""
    alike = (*_ALL_ALIKE, *{DICE: _FIVE_OF_A_KIND, 6: _SIX_OF_A_KIND}.get(dice, ()))
    known = {fold(name): row for row in reversed(_ALL_ALIKE) if row in rows for name in alike}
    known |= {fold(alias): row for row in rows for alias in _ALIASES.get(row, ())}
    return known | {fold(row): row for row in rows}


def unknown_row(name: object, rows: Collection[str], dice: int) -> str:
    """The message for a name that is not a row, saying what to write instead."""
    folded = fold(name[:80]) if isinstance(name, str) else ""
    known = spellings(rows, dice)
    if folded in known:
        advice = f"did you mean {known[folded]}?"
    elif folded in _EXTRA_PAYMENTS:
        advice = "give extra_yatzys, the number of further five alike and not their points"
    elif folded in _SUMS:
        advice = "leave it out, since sums and the upper bonus are worked out from the rows"
    elif folded in COUNTS:
        advice = f"{COUNTS[folded]} is given beside the rows, as an argument of Card"
    elif guess := nearest(name, [*known, *COUNTS]):
        advice = f"did you mean {(COUNTS | known)[guess]}?"
    else:
        return unknown("row", name, rows)
    return f"unknown row {short_repr(name)}; {advice}"


def read_row(text: str, known: Mapping[str, str], rows: tuple[str, ...], dice: int) -> str:
    """The row that typed text stands for. `known` has the rows by their folded names."""
    if len(text) <= 80 and fold(text) in known:
        return known[fold(text)]
    raise UnreadableInputError(unknown_row(text, rows, dice), code="unknown_row", choices=rows)


def row_in_file(
    text: str, row: object, preset: Mapping[str, Row], dice: int, drop: Collection[str]
) -> str:
    """The row that an entry under `rows` in a rules file is for: the preset's, or a new one.

    An alias such as `yahtzee` changes its row if the entry gives only points, or a pattern that
    scores like the row's own.
    """
    fields = row if isinstance(row, dict) else {"points": row}
    if fields.get("new") is True:
        return text
    folded = fold(text)
    if meant := spellings(preset, dice).get(folded):
        just_points = "pattern" not in fields and not isinstance(fields.get("points"), list)
        pattern = _PATTERNS_BY_FOLDED.get(fold(str(fields.get("pattern"))))
        same_pattern = pattern and _match_alike(pattern, preset[meant].pattern, dice)
        # Existing files add new rows that are named after another game or after their pattern.
        # Those must stay new rows, although their names are also aliases.
        names_its_pattern = folded == fold(pattern or "") and pattern != preset[meant].pattern
        is_added = meant in drop or folded in _OTHER_GAMES or names_its_pattern
        if folded == fold(meant) or just_points or (same_pattern and not is_added):
            return meant
    words = re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())
    return _PATTERNS_BY_FOLDED.get(folded, words)


def _match_alike(first: str, second: str, dice: int) -> bool:
    """Whether two patterns pick the same dice from every roll."""
    return all(
        PATTERNS[first].match(roll) == PATTERNS[second].match(roll) for roll in rolls_of(dice)
    )
