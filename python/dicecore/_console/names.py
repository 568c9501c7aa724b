"""The players' names, in sentences and in narrow columns."""

from collections import Counter
from collections.abc import Iterable

from .._display.layout import text_width
from .._store.wording import YOU, does
from .._text import plain


class Names(tuple[str, ...]):
    """The names by seat, safe to print."""

    def __new__(cls, players: Iterable[str]) -> "Names":
        return super().__new__(cls, map(plain, players))

    def does(self, seat: int, verb: str) -> str:
        """`You roll`, `Ada rolls`."""
        return does(self[seat], verb)

    def whose(self, seat: int, *, starts: bool = True) -> str:
        """`Ada's`, or `Your` where it starts a sentence and `your` elsewhere."""
        return f"{self[seat]}'s" if self[seat] != YOU else "Your" if starts else "your"

    def cut(self, room: int = 14) -> list[str]:
        """Each name in at most `room` columns.

        Names that would then look alike keep their ends or, failing that, get their seat numbers.
        """
        short = [_head(name, room) for name in self]
        for by_seat in (False, True):
            uses = Counter(short)
            for seat, name in enumerate(self):
                if uses[short[seat]] > 1 and (by_seat or text_width(name) > room):
                    end = f"#{seat + 1}" if by_seat else f".{_tail(name, room // 2)}"
                    short[seat] = _head(name, room - text_width(end)) + end
        return short


def _head(text: str, room: int) -> str:
    while text and text_width(text) > room:
        text = text[:-1]
    return text.rstrip()


def _tail(text: str, room: int) -> str:
    return _head(text[::-1], room)[::-1]
