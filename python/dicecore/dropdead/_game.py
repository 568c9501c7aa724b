"""A match of Drop Dead."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from fractions import Fraction
from typing import Any, Literal, Self

from .._checks import DiceLike, check_table, check_type
from .._errors import DiceError, InvalidSaveError
from .._play.game import BaseGame
from .._play.log import draw, next_step
from .._play.standings import check_agreement, impossible
from .._public import public
from .._reading.documents import Table, naming
from .._text import short_repr, unknown
from ._events import Event, ViewDict
from ._position import MAX_PLAYERS, Position, from_fields
from ._rules import Handicap, Rules, Throw, as_rules
from ._winning.choice import should_bank


@public
class Game(BaseGame[Position, Event]):
    """A game for one to a hundred players, who are given by name.

    Args:
        rules: A variant; by default the usual game, or the rules of `start`.
        seed: Fixes the dice. By default it is random.
        game: Which of the seed's independent games this is.
        handicaps: Help for some of the players, by name. A `start` brings its own.
        real_dice: The players throw physical dice, and pass the faces to `throw`.
        start: A position to play on from.
        duplicate: Give each turn its own throws, so that people who play the same seed alone get
            the same dice in every turn, however their earlier turns went.

    >>> game = Game(["Ada", "Bo"], seed=42)
    >>> game.throw()
    Throw(faces=(1, 4, 4, 4, 3), points=16, dead=())
    """

    kind = "drop-dead"
    _POSITION = Position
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
        start: Position | None = None,
        duplicate: bool = False,
    ) -> None:
        super().__init__(players, seed, game, real_dice, duplicate, start)
        self._handicaps = _check_handicaps(handicaps, self.players)
        if start is None:
            by_player = tuple(self._handicaps.get(name, Handicap()) for name in self.players)
            self._opening = Position(as_rules(rules), by_player, (0,) * len(self.players))
        else:
            check_agreement(
                rules=rules is None or as_rules(rules) == start.rules, handicaps=not handicaps
            )
            if not start.dice_left:
                raise impossible("start", "the player to throw has no dice left")
            self._opening = start

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._opening.rules

    @property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        """Each player's points in each finished round, bonuses included. A roll-off adds none."""
        scores: list[list[int]] = [[] for _ in self.players]
        for event in self.history:
            if event.scored is not None and not event.before_passing.roll_off:
                scores[event.player].append(event.scored)
        return tuple(map(tuple, scores))

    @property
    def pot(self) -> int:
        """All the antes, those of players who have resigned included."""
        return self.rules.ante * len(self.players)

    @property
    def payouts(self) -> tuple[Fraction, ...]:
        """What each player takes from the pot; nothing until the match is over."""
        share = Fraction(self.pot, len(self.winners) or 1)
        return tuple(share * (player in self.winners) for player in range(len(self.players)))

    def view(self) -> ViewDict:
        """All that a spectator may see, as plain JSON data. Nothing in it depends on the seed."""
        position = self.position
        moves: list[Literal["throw", "bank"]] = ["throw", "bank"]
        return {
            **self._view(),
            **position.to_dict(),
            "turn": position.round,
            "dice_left": position.dice_left,
            "moves": [] if position.over else moves[: 1 + position.can_bank],
            "scores": [list(scores) for scores in self.scores],
            "opening": self._opening.to_dict(),
            "events": [step.event.to_dict() for step in self._steps],
        }

    def throw(self, faces: DiceLike | None = None) -> Throw:
        """Throws the dice that are left, or records the `faces` of real dice.

        The turn passes on when the last die dies.

        Raises:
            IllegalMoveError: The match is over.
            InvalidDiceError: `faces` are not those of the dice that are left.
        """
        self._check_not_over()
        thrown, spent = draw(self._steps, self._stream, self.position.dice_left, faces)
        throw, now = self.position._throw(thrown)
        if now.dice_left:
            event = Event("throw", now.player, now.round, now, now, throw)
            self._steps.append(next_step(self._steps, event, now, spent))
        else:
            self._finish_turn(now, throw, spent)
        return throw

    def bank(self) -> int:
        """Ends the turn and returns its score.

        Raises:
            IllegalMoveError: The rules have no hold, or the last throw was not clean.
        """
        self._check_not_over()
        now = self.position
        now._check_bank()
        self._finish_turn(now)
        return now.turn_score

    def play_turn(self, banks: Callable[[Position], bool] | None = None) -> tuple[Event, ...]:
        """Plays the rest of the current turn, and returns the events that this added.

        Args:
            banks: Says whether to bank, whenever that is allowed. The default is `should_bank`.

        Raises:
            IllegalMoveError: The match is over, or uses real dice.
        """
        if banks is None:
            banks = should_bank
        elif not callable(banks):
            raise TypeError(
                "Drop Dead has no levels: call play_turn() to let the computer play, or pass a"
                f" function that takes a position and says whether to bank, not {short_repr(banks)}"
            )
        self._check_not_over()
        self._check_own_dice()
        events: list[Event] = []
        while not events or events[-1].scored is None:
            if self.position.can_bank and banks(self.position):
                self.bank()
            else:
                self.throw()
            events.append(self._steps[-1].event)
        return tuple(events)

    def _finish_turn(self, now: Position, throw: Throw | None = None, spent: int = 0) -> None:
        after = now._after_turn()
        kind: Literal["throw", "bank"] = "throw" if throw else "bank"
        event = Event(kind, now.player, now.round, after, now, throw, now._turn_points)
        self._end_turn(event, after, spent)

    def _resignation(self, player: int) -> tuple[Event, Position]:
        after = self.position._after_resignation(player)
        return Event("resign", player, self.position.round, after, after), after

    def _setup(self) -> Table:
        handicaps = {name: asdict(handicap) for name, handicap in self._handicaps.items()}
        return {"rules": self.rules.to_dict(), "handicaps": handicaps}

    @classmethod
    def _from_setup(cls, players: list[str], setup: Table, **options: Any) -> Self:
        with naming("rules"):
            rules = from_fields(Rules, setup["rules"])
        entries = check_table("handicaps", setup["handicaps"], DiceError)
        with naming("handicaps"):
            handicaps = {name: from_fields(Handicap, entry) for name, entry in entries.items()}
        return cls(players, rules, handicaps=handicaps, **options)

    @staticmethod
    def _action(event: Event) -> Table:
        if event.throw is not None:
            return {"throw": list(event.throw.faces), "points": event.throw.points}
        if event.kind == "bank":
            return {"bank": event.before_passing.turn_score}
        return {"resign": event.player}

    def _perform(self, action: Table) -> None:
        if "throw" in action:
            self.throw(action["throw"] if self.real_dice else None)
        elif "bank" in action:
            self.bank()
        else:
            raise InvalidSaveError(
                f"expected a throw or a bank, not {short_repr(action)}", code="unknown_action"
            )


def _check_handicaps(
    handicaps: Mapping[str, Handicap] | None, players: tuple[str, ...]
) -> dict[str, Handicap]:
    by_name = dict({} if handicaps is None else check_type(handicaps, Mapping))
    for name in by_name:
        if name not in players:
            raise DiceError(
                f"handicaps: {unknown('player', name, map(short_repr, players))}",
                code="unknown_player",
                parameter="handicaps",
            )
        if players.count(name) > 1:
            raise DiceError(
                f"handicaps: several players are called {short_repr(name)}",
                code="ambiguous_player",
                parameter="handicaps",
            )
    return by_name
