"""Small pieces of text: making what users wrote safe to show, and laying it out."""

import unicodedata
from collections.abc import Iterable, Sequence

_QUOTED = 40
# The joiners are invisible, but part of ordinary Persian, Indic and emoji text.
_JOINERS = "\u200c\u200d"


def plain(text: str) -> str:
    """The text with nothing left in it that a terminal would obey."""

    def shown(character: str) -> str:
        if character.isprintable() or character in _JOINERS:
            return character
        return " " if unicodedata.category(character) == "Zs" else ascii(character)[1:-1]

    return "".join(map(shown, text))


def quoted(value: object) -> str:
    """What a user gave, short and safe enough for a message."""
    return clipped(plain(repr(value)), _QUOTED)


def columns(text: str) -> int:
    """The columns that the text takes on a terminal."""
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def clipped(text: str, room: int) -> str:
    """The text in at most `room` columns. A long one loses its middle, since names start alike."""
    if columns(text) <= room:
        return text
    head, tail = text[:room], text[-(room // 3) :]
    while head and columns(f"{head}..{tail}") > room:
        head = head[:-1]
    return f"{head}..{tail}"


def fold(name: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in letters if c.isalnum() or _is_spelling_mark(c))


def _is_spelling_mark(character: str) -> bool:
    # The vowels of many scripts are marks. The dot of a folded İ and emoji's selectors are not.
    return "\u0307" < character < "\ufe00" and unicodedata.category(character)[0] == "M"


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    words = [str(item) for item in items] or ["none"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def counted(count: int, one: str, many: str = "") -> str:
    """`1 roll`, `2 rolls`."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def size(count: int) -> str:
    """Bytes as `281 MB` or `5.3 GB`."""
    return f"{count / 2**30:,.1f} GB" if count >= 1000 * 2**20 else f"{count / 2**20:.0f} MB"


def when(condition: object, text: str) -> str:
    """A part of a sentence that is only sometimes there."""
    return text if condition else ""


def spaced(faces: Iterable[int]) -> str:
    """`3 3 5`."""
    return " ".join(str(face) for face in faces)


def table(rows: Iterable[Sequence[object]], align: str = "l") -> str:
    """Columns, of which `align` says `l` or `r` for the first few. The rest go to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(columns, column)) for column in zip(*cells, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - columns(cell))
        return cell + padding if align[place : place + 1] == "l" else padding + cell

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells)
