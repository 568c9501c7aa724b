"""Who sits at a new game, and who starts."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import BaseGame, DiceError, yatzy
from .._text import fold, short_repr
from .session import COMPUTER, YATZY, Session
from .wording import YOU

if TYPE_CHECKING:
    from .. import dropdead


class Seat(NamedTuple):
    """A player's name, and its entry in `Session.computers`."""

    name: str
    computer: str | None


def seats_for(names: Iterable[str], kind: str, level: str) -> list[Seat]:
    """The players in order. A level's name seats a computer, and `computer` seats it at `level`."""
    seats: list[Seat] = []
    for name in names:
        computer = None
        if name.lower() in (COMPUTER, *yatzy.Level):
            chosen = level if name.lower() == COMPUTER else name.lower()
            computer = str(chosen) if kind == YATZY else COMPUTER
            twins = sum(seat.computer == computer for seat in seats)
            name = computer.title() + (f" {twins + 1}" if twins else "")
        elif fold(name) == fold(YOU) and name.isalpha():
            name = YOU
        if any(name == seat.name for seat in seats):
            raise DiceError(f"two players are called {short_repr(name)}", code="ambiguous_player")
        seats.append(Seat(name, computer))
    return seats


def first_seat(seats: Sequence[Seat], first: str) -> int | None:
    """The seat that the setting `first` picks: the first computer or the first person, if any."""
    wants_computer = first == COMPUTER
    fitting = (n for n, seat in enumerate(seats) if (seat.computer is not None) == wants_computer)
    return next(fitting, None)


def new_session(
    seats: Sequence[Seat], rules: "yatzy.Rules | dropdead.Rules", first: int, **options: Any
) -> Session:
    """Starts the game that the rules belong to. `options` go to its `Game`."""
    game: BaseGame
    if isinstance(rules, yatzy.Rules):
        game = yatzy.Game([seat.name for seat in seats], rules, first=first, **options)
    else:
        from ..dropdead import Game

        # In Drop Dead the first seat always starts.
        seats = [*seats[first:], *seats[:first]]
        game = Game([seat.name for seat in seats], rules, **options)
    computers = tuple(seat.computer for seat in seats)
    return Session(game, computers, chosen_seed=options.get("seed") is not None)
