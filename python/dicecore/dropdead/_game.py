"""A match of Drop Dead."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields
from fractions import Fraction
from typing import Any, Self

from .._checks import DiceLike, check_type
from .._documents import Table, naming
from .._errors import DiceError
from .._game import BaseGame, expect_keys
from .._text import short_repr, unknown
from ._position import Position
from ._rules import Handicap, Rules, Throw, as_rules

MAX_PLAYERS = 100


class Game(BaseGame):
    """The players, the dice, and every throw so far.

    >>> game = Game(["Ada", "Bo"], seed=42)
    >>> game.throw()
    Throw(faces=(1, 4, 4, 4, 3), points=16, dead=())

    `handicaps` are by player's name. With `real_dice`, each throw is given its faces.
    """

    _KIND = "drop-dead"
    _MAX_PLAYERS = MAX_PLAYERS
    _SETUP_KEYS = ("rules", "handicaps")

    def __init__(
        self,
        players: Iterable[str],
        rules: Rules | None = None,
        seed: int | None = None,
        game: int = 0,
        *,
        handicaps: Mapping[str, Handicap] | None = None,
        real_dice: bool = False,
    ) -> None:
        super().__init__(players, seed, game, real_dice)
        self._handicaps = dict({} if handicaps is None else check_type(handicaps, Mapping))
        for name in self._handicaps:
            if name not in self.players:
                raise DiceError(
                    f"handicaps: {unknown('player', name, map(short_repr, self.players))}"
                )
            if self.players.count(name) > 1:
                raise DiceError(f"handicaps: several players are called {short_repr(name)}")
        by_player = tuple(self._handicaps.get(name, Handicap()) for name in self.players)
        self._position = Position(as_rules(rules), by_player, (0,) * len(self.players))
        # Each throw, or None for a bank, with the position just after it.
        self._history: list[tuple[Throw | None, Position]] = []
        self._scores: list[tuple[int, ...]] = [()] * len(self.players)

    @property
    def position(self) -> Position:
        """What the players can see."""
        return self._position

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._position.rules

    @property
    def over(self) -> bool:
        """Whether the match, and any roll-off, is decided."""
        return bool(self._position.winners)

    @property
    def totals(self) -> tuple[int, ...]:
        """Each player's points from finished turns, bonuses included. A roll-off adds none."""
        return self._position.totals

    @property
    def winners(self) -> tuple[int, ...]:
        """The winner's index, or several in a draw; none until the match is over."""
        return self._position.winners

    @property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        """Each player's points in each finished round, bonuses included."""
        return tuple(self._scores)

    @property
    def pot(self) -> int:
        """All the antes."""
        return self.rules.ante * len(self.players)

    @property
    def payouts(self) -> tuple[Fraction, ...]:
        """What each player takes from the pot; nothing until the match is over."""
        share = Fraction(self.pot, len(self.winners) or 1)
        return tuple(share * (player in self.winners) for player in range(len(self.players)))

    def throw(self, faces: DiceLike | None = None) -> Throw:
        """Throws the dice that are left. The turn passes on when the last one dies."""
        self._check_on()
        throw, self._position = self._position._throw(self._throw(self._position.dice_left, faces))
        self._history.append((throw, self._position))
        self._log(_entry(throw))
        if not self._position.dice_left:
            self._end_turn()
        return throw

    def bank(self) -> int:
        """Ends the turn after a clean throw, under rules with a hold, and gives its score."""
        self._check_on()
        self._position._check_bank()
        score = self._position.turn_score
        self._history.append((None, self._position))
        self._log({"bank": score})
        self._end_turn()
        return score

    def _end_turn(self) -> None:
        if not self._position.roll_off:
            self._scores[self._position.player] += (self._position._turn_points,)
        self._position = self._position._after_turn()

    def _setup(self) -> Table:
        handicaps = {name: asdict(handicap) for name, handicap in self._handicaps.items()}
        return {"rules": asdict(self.rules), "handicaps": handicaps}

    @classmethod
    def _from_setup(cls, save: Table, **dice: Any) -> Self:
        with naming("rules"):
            rules = Rules(**expect_keys(save["rules"], (field.name for field in fields(Rules))))
        with naming("handicaps"):
            if not isinstance(save["handicaps"], dict):
                raise DiceError(f"expected a table, not {short_repr(save['handicaps'])}")
            handicaps = {
                name: Handicap(**expect_keys(entry, (field.name for field in fields(Handicap))))
                for name, entry in save["handicaps"].items()
            }
        return cls(save["players"], rules, handicaps=handicaps, **dice)

    def _perform(self, action: Table) -> Table:
        if "throw" in action:
            return _entry(self.throw(action["throw"] if self.real_dice else None))
        if "bank" in action:
            return {"bank": self.bank()}
        raise DiceError(f"expected a throw or a bank, not {short_repr(action)}")


def _entry(throw: Throw) -> Table:
    return {"throw": throw.faces, "points": throw.points}
