"""The players' names, in sentences and in narrow columns."""

from collections import Counter
from collections.abc import Iterable

from ..._store.seating import YOU
from ..text import columns, plain, when


class Names(tuple[str, ...]):
    """The names by seat, safe to show."""

    def __new__(cls, players: Iterable[str]) -> "Names":
        return super().__new__(cls, map(plain, players))

    def does(self, seat: int, verb: str) -> str:
        """`You roll`, `Ada rolls`."""
        return f"{self[seat]} {verb}{when(self[seat] != YOU, 's')}"

    def whose(self, seat: int, *, starts: bool = True) -> str:
        """`Ada's`, or `Your` where it starts a sentence and `your` elsewhere."""
        return f"{self[seat]}'s" if self[seat] != YOU else "Your" if starts else "your"

    def cut(self, room: int) -> list[str]:
        """Each name in at most `room` columns. Those that start alike show their end, or seat."""
        short = [_head(name, room) for name in self]
        for by_seat in (False, True):
            uses = Counter(short)
            for seat, name in enumerate(self):
                if uses[short[seat]] > 1 and (by_seat or columns(name) > room):
                    end = f"#{seat + 1}" if by_seat else f".{_tail(name, room // 2)}"
                    short[seat] = _head(name, room - columns(end)) + end
        return short


def _head(text: str, room: int) -> str:
    while text and columns(text) > room:
        text = text[:-1]
    return text.rstrip()


def _tail(text: str, room: int) -> str:
    return _head(text[::-1], room)[::-1]
