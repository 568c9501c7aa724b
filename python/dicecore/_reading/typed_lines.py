"""Lines and dice as people type them."""

import re
import unicodedata
from collections.abc import Mapping

from .._checks import check_dice, check_size, check_type
from .._errors import AmbiguousInputError, UnreadableInputError
from .._text import JOINERS, listed, short_repr

MAX_LINE = 500
MAX_FACES = 20

# Full-width characters become ASCII. NFKC would do that, but also read a superscript 2 as a die.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3001: ord(","), 0xFEFF: None}
# Pictures of dice become digits, and emoji such as a keycap 3 lose their modifiers.
_NARROW |= {0x2680 + n: ord("1") + n for n in range(6)} | dict.fromkeys([0xFE0E, 0xFE0F, 0x20E3])
_FACES = re.compile(r"[\s\[({]*\d(?:[\s,;+/&\[\](){}\d\u2013-]|and)*", re.ASCII)


def tidy(line: str) -> str:
    """A line with plain digits and single spaces. Anything but ordinary text is refused."""
    check_size("that line", len(check_type(line, str)), MAX_LINE, "characters")
    line = " ".join(unicodedata.normalize("NFC", line.translate(_NARROW)).split())
    for character in line:
        category = unicodedata.category(character)
        if not (
            category[0] in "LPM"
            or category == "Nd"
            or " " <= character <= "~"
            or character in JOINERS
        ):
            raise UnreadableInputError(
                f"cannot read {short_repr(character)}: use letters and digits",
                code="unreadable_character",
            )
    return "".join(str(int(c)) if c.isdecimal() else c for c in line)


def is_faces(text: str) -> bool:
    """Whether text from `tidy` has only digits and the separators that people put between them."""
    return _FACES.fullmatch(text.lower()) is not None


def parse_dice(text: str) -> tuple[int, ...]:
    """The faces in text such as `11666`, `1, 1, 6, 6, 6` or `⚀⚂⚄`, up to 20 of them."""
    text = tidy(text)
    if not is_faces(text):
        raise UnreadableInputError(
            f"expected faces such as 3 3 5, not {short_repr(text)}", code="not_faces"
        )
    return check_dice([int(c) for c in text if c.isdecimal()], MAX_FACES, or_fewer=True)


def complete(start: str, meanings: Mapping[str, str]) -> str | None:
    """The meaning of a name, or of a prefix that fits only one meaning. None if nothing fits."""
    if start in meanings or not start:
        return meanings.get(start)
    found = list(dict.fromkeys(meant for name, meant in meanings.items() if name.startswith(start)))
    if len(found) > 1:
        raise AmbiguousInputError(f"{start!r} could be {listed(found, 'or')}", choices=tuple(found))
    return found[0] if found else None
