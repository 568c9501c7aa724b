"""The rules of Drop Dead and its variants, and what a throw does to a turn."""

from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Self

from .._checks import (
    FACES,
    Dice,
    DiceLike,
    check_bool,
    check_dice,
    check_int,
    check_table,
    check_type,
)
from .._errors import DiceError, IllegalMoveError, InvalidRulesError
from .._public import public
from .._reading.documents import known_keys, known_name, naming
from .._text import counted, short_repr

MAX_DICE = 10
MAX_EXTRA_DICE = 1
MAX_ROUNDS = 1000
MAX_TARGET = 10_000
MAX_BONUS = 1000
MAX_ANTE = 10**9


@public
class Tie(StrEnum):
    """What happens when the highest totals are equal."""

    SPLIT = "split"
    """The match is drawn, and the leaders share the pot."""
    ROLL_OFF = "roll-off"
    """The leaders play a turn each, without handicaps, until one is ahead."""


@public
@dataclass(frozen=True, slots=True, init=False)
class Rules:
    """A variant of the game. The options combine, and each is an attribute too.

    >>> Rules(killers=[6, 1], hold=True).killers
    (1, 6)

    Args:
        dice: From 1 to 10.
        killers: The faces that die: one to five of them.
        mud: When some dice die, the others in that throw still score.
        hold: A player may bank after a throw in which no die died, but a turn whose last die dies
            scores nothing.
        rounds: From 1 to 1,000.
        target: Play until somebody reaches this total, up to 10,000, instead of for `rounds`. That
            round is played to its end.
        ante: What each player puts in the pot.
        tie: A `Tie`, or its name.

    Raises:
        InvalidRulesError: An option is out of range or of the wrong kind.
    """

    dice: int = 5
    killers: tuple[int, ...] = (2, 5)
    mud: bool = False
    hold: bool = False
    rounds: int = 3
    target: int | None = None
    ante: int = 0
    tie: str = Tie.SPLIT

    # Written by hand, because `killers` accepts any iterable but is stored as a tuple.
    def __init__(
        self,
        dice: int = 5,
        killers: DiceLike = (2, 5),
        mud: bool = False,
        hold: bool = False,
        rounds: int = 3,
        target: int | None = None,
        ante: int = 0,
        tie: str = Tie.SPLIT,
    ) -> None:
        error = InvalidRulesError
        checked = {
            "dice": check_int("dice", dice, 1, MAX_DICE, error),
            "killers": _check_killers(killers),
            "mud": check_bool("mud", mud, error),
            "hold": check_bool("hold", hold, error),
            "rounds": check_int("rounds", rounds, 1, MAX_ROUNDS, error),
            "target": None if target is None else check_int("target", target, 1, MAX_TARGET, error),
            "ante": check_int("ante", ante, 0, MAX_ANTE, error),
            "tie": str(known_name("tie", tie, Tie, error)),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def to_dict(self) -> dict[str, Any]:
        """The rules as plain JSON data."""
        return asdict(self) | {"killers": list(self.killers)}

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """The inverse of `to_dict`, with the constructor's checks. Missing keys take defaults."""
        table = check_table("rules", data, InvalidRulesError)
        return cls(**known_keys(table, cls.__match_args__, InvalidRulesError))

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), astuple(self)


@public
@dataclass(frozen=True, slots=True)
class Handicap:
    """Help for one player, which does not count in a roll-off.

    Args:
        bonus: The points added each round, up to 1,000.
        extra_dice: 1 for one more die.
    """

    bonus: int = 0
    extra_dice: int = 0

    def __post_init__(self) -> None:
        for name, most in [("bonus", MAX_BONUS), ("extra_dice", MAX_EXTRA_DICE)]:
            value = check_int(name, getattr(self, name), 0, most, InvalidRulesError)
            object.__setattr__(self, name, value)

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), astuple(self)


@public
class Throw(NamedTuple):
    """The `faces` thrown, the `points` that they add, and the faces among them now `dead`."""

    faces: Dice
    points: int
    dead: Dice

    @property
    def clean(self) -> bool:
        """Whether no die died."""
        return not self.dead


class Effect(NamedTuple):
    """What a throw does to a turn."""

    points: int
    dice_left: int
    forfeits: bool
    may_bank: bool

    def applied_to(self, score: int) -> int:
        """The turn's score afterwards."""
        return 0 if self.forfeits else score + self.points


def effect(rules: Rules, thrown: int, dead: int, survivors_total: int) -> Effect:
    """What a throw does. This is the one rule that play, the odds and the simulation all use."""
    return Effect(
        points=survivors_total if rules.mud or not dead else 0,
        dice_left=thrown - dead,
        forfeits=rules.hold and dead == thrown,
        may_bank=rules.hold and not dead,
    )


def score_throw(rules: Rules, faces: Dice) -> tuple[Throw, Effect]:
    """The points and dead dice of a throw, and its effect on the turn."""
    dead = tuple(face for face in faces if face in rules.killers)
    result = effect(rules, len(faces), len(dead), sum(faces) - sum(dead))
    return Throw(faces, result.points, dead), result


def as_rules(rules: Rules | None) -> Rules:
    return Rules() if rules is None else check_type(rules, Rules)


def score_turn(throws: Iterable[DiceLike], rules: Rules | None = None) -> int:
    """The score of a turn, finished or not, from the faces of each of its `throws`.

    >>> score_turn([(1, 3, 4, 6, 6), (2, 5, 5, 2, 2)])
    20

    Raises:
        InvalidDiceError: A throw has a wrong face, or not as many dice as were alive.
        IllegalMoveError: There is a throw after the last die died.
    """
    rules = as_rules(rules)
    score, alive = 0, rules.dice
    for number, faces in enumerate(throws, 1):
        if not alive:
            raise IllegalMoveError(
                f"the last die died after {counted(number - 1, 'throw')}",
                code="no_dice_left",
                parameter="throws",
                throw=number,
            )
        with naming(f"throw {number}", parameter="throws", throw=number):
            _, result = score_throw(rules, check_dice(faces, alive))
        score, alive = result.applied_to(score), result.dice_left
    return score


def _check_killers(killers: DiceLike) -> Dice:
    def error(reason: str) -> InvalidRulesError:
        return InvalidRulesError(f"killers {reason}", code="invalid_killers", parameter="killers")

    try:
        faces = tuple(sorted(check_dice(iter(killers), len(FACES), or_fewer=True)))
    except (DiceError, TypeError):
        raise error(f"must be faces from 1 to 6, not {short_repr(killers)}") from None
    if len(set(faces)) < len(faces):
        raise error(f"names a face twice: {faces}")
    if not faces:
        raise error("is empty, so a turn could never end")
    if faces == FACES:
        raise error("has all six faces, so nobody could ever score")
    return faces
