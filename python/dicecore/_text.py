"""Text for messages: escaping what users wrote, matching names, and building sentences."""

import reprlib
import unicodedata
from collections.abc import Iterable

# Invisible, but part of ordinary Persian, Indic and emoji text.
JOINERS = "\u200c\u200d"

NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six")

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = _SHORT.maxlong = 40
_SHORT.maxtuple = _SHORT.maxlist = 12
_SHORT.maxlevel = 2


def plain(text: str) -> str:
    """The text with every control or invisible character spelt out as an escape."""
    return "".join(c if c.isprintable() else _escaped(c) for c in text)


def _escaped(character: str) -> str:
    if unicodedata.category(character) == "Zs":
        return " "
    return character if character in JOINERS else character.encode("unicode_escape").decode()


def short_repr(value: object) -> str:
    """A short, safe `repr` for a message."""
    try:
        return plain(_SHORT.repr(value))
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a huge number"


def is_mark(character: str) -> bool:
    """Whether it is a combining mark, as the vowels of many scripts are."""
    return unicodedata.category(character)[0] == "M"


def fold(name: str) -> str:
    """A name without its letter case, spacing and punctuation."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    # Marks are kept, except the dot that case folding splits off a Turkish İ, and emoji selectors.
    return "".join(c for c in letters if c.isalnum() or ("\u0307" < c < "\ufe00" and is_mark(c)))


def listed(items: Iterable[object], last: str = "and") -> str:
    """The items as in a sentence: `a, b and c`."""
    *rest, final = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun: `1 roll`, `2 rolls`."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def when(condition: object, text: str) -> str:
    """`text` if the condition holds, and otherwise an empty string."""
    return text if condition else ""


def tilde(exact: bool) -> str:
    """The mark that goes before a figure if it is an estimate."""
    return "" if exact else "~"


def spaced(faces: Iterable[int]) -> str:
    """Faces with spaces between them: `3 3 5`."""
    return " ".join(map(str, faces))


def nearest(name: object, known: Iterable[str]) -> str | None:
    """The known name that is closest to a misspelt one, if any is close."""
    from difflib import get_close_matches

    by_folded = {fold(candidate): candidate for candidate in known}
    matches = get_close_matches(fold(name[:80]), by_folded, 1, 0.7) if isinstance(name, str) else []
    return by_folded[matches[0]] if matches else None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not known, with the nearest match or else all of them."""
    known = list(known)
    guess = nearest(name, known)
    advice = f"did you mean {guess}?" if guess else f"choose from {listed(known, 'or')}"
    return f"unknown {kind} {short_repr(name)}; {advice}"
