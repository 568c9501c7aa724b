"""Where a match stands, and how each action changes that."""

from dataclasses import asdict, dataclass, field, fields
from functools import partial
from typing import Any, Self, TypedDict, TypeVar

from .._checks import Dice, check_bool, check_dice, check_int, check_type
from .._display.json_data import fields_dict
from .._errors import IllegalMoveError, UnreadableInputError
from .._play.standings import check_seats, impossible, leaders
from .._public import public
from .._reading.documents import Table, naming
from .._reading.plain_data import expect_keys, expect_list
from .._text import counted, short_repr
from ._rules import Handicap, Rules, Throw, Tie, score_throw

MAX_PLAYERS = 100

# Far beyond what play can reach.
_MAX_TURN = 10**6
_MAX_TOTAL = 10**9

_NO_HANDICAP = Handicap()
_NEW_TURN = {"turn_score": 0, "throws": 0, "dead": (), "can_bank": False}
_SEQUENCES = ("handicaps", "totals", "dead", "roll_off", "winners", "out")

_Value = TypeVar("_Value", Rules, Handicap)


class PositionDict(TypedDict):
    """A `Position` as plain data. The rules and each handicap have their own fields as keys."""

    rules: dict[str, Any]
    handicaps: list[dict[str, int]]
    totals: list[int]
    round: int
    player: int
    turn_score: int
    throws: int
    dead: list[int]
    can_bank: bool
    roll_off: list[list[int]]
    winners: list[int]
    out: list[int]


@public
@dataclass(frozen=True)
class Position:
    """Everything that the players can see, which excludes the seed and future throws.

    Raises:
        DiceError: A field is out of range, or contradicts another.
    """

    rules: Rules
    handicaps: tuple[Handicap, ...]
    totals: tuple[int, ...]
    """The points of finished turns, bonuses included."""
    round: int = 1
    """The round being played, from 1."""
    player: int = 0
    """The index of the player to throw."""
    turn_score: int = 0
    """The points of this turn so far."""
    throws: int = 0
    """The throws made in this turn."""
    dead: Dice = ()
    """The faces of the dice that have died in this turn."""
    can_bank: bool = False
    roll_off: tuple[tuple[int, int], ...] = ()
    """In a roll-off, each player who is still in it, with the score of their turn."""
    winners: tuple[int, ...] = ()
    """Empty until the match is over."""
    out: tuple[int, ...] = field(default=(), kw_only=True)
    """The indexes of the players who have resigned, in order."""

    def __post_init__(self) -> None:
        for name in _SEQUENCES:
            check_type(getattr(self, name), tuple)
        rules, players = check_type(self.rules, Rules), len(self.totals)
        if not players or len(self.handicaps) != players:
            raise impossible("handicaps", "a position has a total and a handicap for each player")
        for handicap in self.handicaps:
            check_type(handicap, Handicap)
        vars(self).update(
            totals=tuple(check_int("totals", total, 0, _MAX_TOTAL) for total in self.totals),
            round=check_int("round", self.round, 1, _MAX_TOTAL if rules.target else rules.rounds),
            player=check_int("player", self.player, 0, players - 1),
            turn_score=check_int("turn_score", self.turn_score, 0, _MAX_TURN),
            throws=check_int("throws", self.throws, 0, _MAX_TURN),
            can_bank=check_bool("can_bank", self.can_bank),
            roll_off=_check_roll_off(self.roll_off, players),
            winners=check_seats("winners", self.winners, players),
            out=check_seats("out", self.out, players),
        )
        vars(self)["dead"] = check_dice(self.dead, self.dice_left + len(self.dead), or_fewer=True)
        self._check_agreement()

    def _check_agreement(self) -> None:
        if not set(self.dead) <= set(self.rules.killers):
            raise impossible("dead", f"only the faces {self.rules.killers} die")
        if self.can_bank and not (self.rules.hold and self.dice_left):
            raise impossible("can_bank", "banking needs rules with a hold, and a clean throw")
        if not set(self.out).isdisjoint([*self.winners, *dict(self.roll_off)]):
            raise impossible("out", "a player who is out cannot win, or be in a roll-off")
        if self.out and not self.winners and len(self.totals) > 1 >= len(self._contenders):
            raise impossible("out", "the last player left wins")
        if not self.over and self.player not in self._contenders:
            raise impossible("player", "the player to throw is out, or not in the roll-off")

    @property
    def dice_left(self) -> int:
        """The dice that the player will throw next."""
        return self.rules.dice + self._handicap(self.player).extra_dice - len(self.dead)

    @property
    def over(self) -> bool:
        """Whether the match, and any roll-off, is decided, or its only player has resigned."""
        return bool(self.winners) or len(self.out) == len(self.totals)

    def to_dict(self) -> PositionDict:
        """The position as plain JSON data."""
        return fields_dict(self, PositionDict, handicaps=list(map(asdict, self.handicaps)))

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """The inverse of `to_dict`. It raises `DiceError` for anything but a valid position."""
        table = expect_keys(data, cls.__match_args__, ["out"])
        table = table | {key: tuple(expect_list(table, key, MAX_PLAYERS)) for key in _SEQUENCES}
        with naming("rules"):
            table["rules"] = from_fields(Rules, table["rules"])
        with naming("handicaps"):
            table["handicaps"] = tuple(from_fields(Handicap, data) for data in table["handicaps"])
        return cls(**table)

    @property
    def _contenders(self) -> dict[int, int]:
        """The players who can still win, in their order, each with the score that decides it."""
        if self.roll_off:
            return dict(self.roll_off)
        return {seat: total for seat, total in enumerate(self.totals) if seat not in self.out}

    def _handicap(self, player: int) -> Handicap:
        return _NO_HANDICAP if self.roll_off else self.handicaps[player]

    def _with(self, **changes: object) -> Self:
        """A copy with changes from a legal action. It skips the constructor's checks, for speed."""
        position = object.__new__(type(self))
        vars(position).update(vars(self), **changes)
        return position

    def _throw(self, faces: Dice) -> tuple[Throw, Self]:
        """The throw, and the position just after it, before any change of player."""
        throw, effect = score_throw(self.rules, faces)
        return throw, self._with(
            turn_score=effect.applied_to(self.turn_score),
            throws=self.throws + 1,
            dead=self.dead + throw.dead,
            can_bank=effect.may_bank,
        )

    def _check_bank(self) -> None:
        if not self.rules.hold:
            raise IllegalMoveError(
                "these rules have no hold, so a turn cannot be banked", code="no_hold"
            )
        if not self.can_bank:
            raise IllegalMoveError(
                "a turn can be banked only right after a clean throw", code="cannot_bank"
            )

    @property
    def _turn_points(self) -> int:
        return self.turn_score + self._handicap(self.player).bonus

    def _after_turn(self) -> Self:
        if self.roll_off:
            scores = dict(self.roll_off) | {self.player: self._turn_points}
            return self._with(roll_off=tuple(scores.items()), **_NEW_TURN)._passed_on()
        totals = list(self.totals)
        totals[self.player] += self._turn_points
        return self._with(totals=tuple(totals), **_NEW_TURN)._passed_on()

    def _after_resignation(self, player: int) -> Self:
        roll_off = tuple(entry for entry in self.roll_off if entry[0] != player)
        after = self._with(out=tuple(sorted((*self.out, player))), roll_off=roll_off)
        if len(after._contenders) <= 1:
            return after._with(winners=tuple(after._contenders), **_NEW_TURN)
        return after._with(**_NEW_TURN)._passed_on() if player == self.player else after

    def _passed_on(self) -> Self:
        """What follows a turn: the next player's turn, the next round, a roll-off or the end."""
        scores = self._contenders
        if later := [seat for seat in scores if seat > self.player]:
            return self._with(player=later[0])
        target = self.rules.target
        last_round = max(scores.values()) >= target if target else self.round >= self.rules.rounds
        if not last_round and not self.roll_off:
            return self._with(player=min(scores), round=self.round + 1)
        ahead = leaders(scores)
        if len(ahead) > 1 and self.rules.tie == Tie.ROLL_OFF:
            return self._with(player=ahead[0], roll_off=tuple((seat, 0) for seat in ahead))
        return self._with(winners=ahead)

    def _repr_html_(self) -> str:
        from .._display.html import table

        dice = counted(self.dice_left, "die", "dice")
        notes = {} if self.over else {self.player: f"{self.turn_score} this turn, {dice} left"}
        notes |= dict.fromkeys(self.winners, "wins") | dict.fromkeys(self.out, "out")
        rows = [(f"Player {n + 1}", total, notes.get(n, "")) for n, total in enumerate(self.totals)]
        stage = (
            "Match over" if self.over else "Roll-off" if self.roll_off else f"Round {self.round}"
        )
        return table(rows, ("", "Total", ""), stage, "lrl")

    def __reduce__(self) -> tuple[object, ...]:
        values = tuple(getattr(self, name) for name in self.__match_args__)
        return partial(type(self), out=self.out), values

    def __setstate__(self, state: list[object]) -> None:
        # The first version's pickles hold a list of all the fields except `out`.
        vars(self).update(zip(self.__match_args__, state, strict=True), out=())


def from_fields(kind: type[_Value], data: object) -> _Value:
    """Rules or a handicap from stored data, which must have every field and no other key."""
    table: Table = expect_keys(data, [field.name for field in fields(kind)])
    return kind(**table)


def _check_roll_off(entries: tuple[Any, ...], players: int) -> tuple[tuple[int, int], ...]:
    for entry in entries:
        if not isinstance(entry, tuple | list) or len(entry) != 2:
            raise UnreadableInputError(
                f"roll_off holds pairs of a player and a score, not {short_repr(entry)}",
                code="wrong_type",
                parameter="roll_off",
            )
    seats = check_seats("roll_off", (seat for seat, _ in entries), players)
    scores = dict(entries)
    return tuple((seat, check_int("roll_off", scores[seat], 0, _MAX_TURN)) for seat in seats)
