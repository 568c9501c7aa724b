"""Where a match stands, and how it moves on."""

from dataclasses import dataclass, replace
from typing import Self

from .._checks import Dice, check_dice, check_int, check_type
from .._errors import DiceError, IllegalMoveError
from .._game import leaders
from ._rules import Handicap, Rules, Throw, Tie, judge

# Far beyond what play can reach.
_MAX_TURN = 10**6
_MAX_TOTAL = 10**9


@dataclass(frozen=True, slots=True)
class Position:
    """All that the players can see: never the seed or a throw to come."""

    rules: Rules
    handicaps: tuple[Handicap, ...]
    totals: tuple[int, ...]
    """The points of finished turns, bonuses included."""
    round: int = 1
    player: int = 0
    """The index of the player to throw."""
    turn_score: int = 0
    throws: int = 0
    """The throws made in this turn."""
    dead: Dice = ()
    """The faces of the dice that have died in this turn."""
    can_bank: bool = False
    roll_off: tuple[tuple[int, int], ...] = ()
    """In a roll-off, each player who is still in it, with the score of their turn."""
    winners: tuple[int, ...] = ()
    """Empty until the match is over."""

    def __post_init__(self) -> None:
        for name in ("handicaps", "totals", "dead", "roll_off", "winners"):
            check_type(getattr(self, name), tuple)
        rules, last_player = check_type(self.rules, Rules), len(self.totals) - 1
        if not self.totals or len(self.handicaps) != len(self.totals):
            raise DiceError("a position has a total and a handicap for each player")
        for handicap, total in zip(self.handicaps, self.totals, strict=True):
            check_type(handicap, Handicap)
            check_int("a total", total, 0, _MAX_TOTAL)
        for player in (self.player, *self.winners, *dict(self.roll_off)):
            check_int("a player", player, 0, last_player)
        check_int("round", self.round, 1, _MAX_TOTAL if rules.target else rules.rounds)
        check_int("turn_score", self.turn_score, 0, _MAX_TURN)
        check_dice(self.dead, self.dice_left + len(self.dead), or_fewer=True)

    @property
    def dice_left(self) -> int:
        """The dice that the player will throw next."""
        return self.rules.dice + self._handicap(self.player).extra_dice - len(self.dead)

    def _handicap(self, player: int) -> Handicap:
        return Handicap() if self.roll_off else self.handicaps[player]

    def _throw(self, faces: Dice) -> tuple[Throw, Self]:
        """The throw, and the position just after it, before any change of player."""
        throw, effect = judge(self.rules, faces)
        return throw, replace(
            self,
            turn_score=effect.applied_to(self.turn_score),
            throws=self.throws + 1,
            dead=self.dead + throw.dead,
            can_bank=effect.may_bank,
        )

    def _check_bank(self) -> None:
        if not self.rules.hold:
            raise IllegalMoveError("these rules have no hold, so a turn cannot be banked")
        if not self.can_bank:
            raise IllegalMoveError("a turn can be banked only right after a clean throw")

    @property
    def _turn_points(self) -> int:
        return self.turn_score + self._handicap(self.player).bonus

    def _after_turn(self) -> Self:
        if self.roll_off:
            scores = dict(self.roll_off) | {self.player: self._turn_points}
            after = replace(self, roll_off=tuple(scores.items()))
        else:
            scores = dict(enumerate(self.totals))
            scores[self.player] += self._turn_points
            after = replace(self, totals=tuple(scores.values()))
        after = replace(after, turn_score=0, throws=0, dead=(), can_bank=False)

        players = list(scores)
        if self.player != players[-1]:
            return replace(after, player=players[players.index(self.player) + 1])
        target = self.rules.target
        last_round = max(after.totals) >= target if target else self.round >= self.rules.rounds
        if not last_round:
            return replace(after, player=0, round=self.round + 1)
        ahead = tuple(players[index] for index in leaders(scores.values()))
        if len(ahead) > 1 and self.rules.tie == Tie.ROLL_OFF:
            return replace(after, player=ahead[0], roll_off=tuple((player, 0) for player in ahead))
        return replace(after, winners=ahead)
