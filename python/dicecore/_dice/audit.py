"""Statistical tests of a source of dice."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypedDict

import numpy as np
from numpy.typing import NDArray

from .._checks import DICE, FACES, Progress, check_int, job
from .._display.json_data import fields_dict
from .._errors import InvalidDiceError
from .._public import public
from .._stats.statistics import chi_square_tail
from .._text import short_repr

MIN_ROLLS = 10_000
MAX_ROLLS = 10**11
# How often fair dice fail a test for being too uneven, and likewise for being too even.
SIGNIFICANCE = 1e-6

_SIDES = len(FACES)
_OUTCOMES = _SIDES**DICE
_SLICE = 2**18


class RollSource(Protocol):
    """Anything that gives rolls as `DiceStream` does."""

    def rolls(self, count: int, start: int) -> NDArray[np.uint8]:
        """A `(count, 5)` array of faces. `audit` asks for rolls in order, from `start=0`."""


class ChiSquareDict(TypedDict):
    """A `ChiSquare` as plain data."""

    name: str
    statistic: float
    freedom: int
    p_value: float
    passed: bool


class AuditDict(TypedDict):
    """An `Audit` as plain data."""

    rolls: int
    faces: list[int]
    even_mean: float
    odd_mean: float
    five_alike: int
    five_alike_expected: float
    tests: list[ChiSquareDict]
    passed: bool


@public
class ChiSquare(NamedTuple):
    """One chi-square test of an audit.

    Attributes:
        name: What was counted, such as `faces`.
        statistic: Pearson's statistic.
        freedom: Its degrees of freedom.
        p_value: The chance that fair dice give a statistic at least as large.
    """

    name: str
    statistic: float
    freedom: int
    p_value: float

    @property
    def passed(self) -> bool:
        """Whether the counts are not too uneven for fair dice, nor suspiciously even."""
        too_even = self.freedom > _SIDES and self.p_value > 1 - SIGNIFICANCE
        return self.p_value >= SIGNIFICANCE and not too_even

    def to_dict(self) -> ChiSquareDict:
        """The test as plain JSON data."""
        return fields_dict(self, ChiSquareDict)


@public
@dataclass(frozen=True)
class Audit:
    """What `audit` found.

    Attributes:
        rolls: How many rolls were tested.
        faces: How often each face came, from 1 to 6.
        even_mean: The mean die in rolls 0, 2, 4 and so on. Fair dice give 3.5.
        odd_mean: The same in the other rolls.
        five_alike: How many rolls showed five alike.
        five_alike_expected: How many fair dice would, on average.
        tests: The chi-square tests.
    """

    rolls: int
    faces: tuple[int, ...]
    even_mean: float
    odd_mean: float
    five_alike: int
    five_alike_expected: float
    tests: tuple[ChiSquare, ...]

    @property
    def passed(self) -> bool:
        """Whether every test passed."""
        return all(test.passed for test in self.tests)

    def to_dict(self) -> AuditDict:
        """The findings as plain JSON data."""
        return fields_dict(self, AuditDict)


def audit(stream: RollSource, rolls: int = 2_000_000, *, progress: Progress | None = None) -> Audit:
    """Tests whether the first `rolls` of a source, from 10,000 to 10^11, are fair and independent.

    Fair dice fail about one audit in 140,000.

    >>> from dicecore import DiceStream
    >>> audit(DiceStream(seed=42), rolls=100_000).passed
    True

    Raises:
        InvalidDiceError: The source gives anything but rolls of five faces.
    """
    if not callable(getattr(stream, "rolls", None)):
        raise TypeError(
            f"expected a DiceStream or another source of rolls, not {short_repr(stream)}"
        )
    rolls = check_int("rolls", rolls, MIN_ROLLS, MAX_ROLLS)
    progress = job(progress=progress).progress
    # Even and odd rolls are counted apart, so that the pairs within one test never overlap.
    outcomes = np.zeros((2, _OUTCOMES), np.int64)
    pairs = np.zeros((2, DICE, _SIDES**2), np.int64)
    last = np.empty((0, DICE), np.int32)
    for start in range(0, rolls, _SLICE):
        digits = _digits(stream, min(_SLICE, rolls - start), start)
        numbers = digits @ _SIDES ** np.arange(DICE)
        joined = np.concatenate([last, digits])
        successive = joined[:-1] * _SIDES + joined[1:]
        for parity in (0, 1):
            outcomes[parity] += np.bincount(numbers[parity::2], minlength=_OUTCOMES)
            for die, column in enumerate(successive[(parity + len(last)) % 2 :: 2].T):
                pairs[parity, die] += np.bincount(column, minlength=_SIDES**2)
        last = digits[-1:]
        if progress:
            progress((start + len(digits)) / rolls)
    return _report(rolls, outcomes, pairs)


def _digits(stream: RollSource, count: int, start: int) -> NDArray[np.int32]:
    faces = np.asarray(stream.rolls(count, start=start))
    if faces.shape != (count, DICE) or faces.min() < 1 or faces.max() > _SIDES:
        message = f"the source must give {count} rolls of {DICE} faces from 1 to 6"
        raise InvalidDiceError(message, code="invalid_source", parameter="stream")
    return faces.astype(np.int32) - 1


def _report(rolls: int, outcomes: NDArray[np.int64], pairs: NDArray[np.int64]) -> Audit:
    dice = np.indices([_SIDES] * DICE).reshape(DICE, -1) + 1
    shown = np.stack([(dice == face).sum(axis=0) for face in FACES], axis=1)
    faces = outcomes @ shown
    even_mean, odd_mean = (faces @ FACES / faces.sum(axis=1)).tolist()
    return Audit(
        rolls=rolls,
        faces=tuple(faces.sum(axis=0).tolist()),
        even_mean=even_mean,
        odd_mean=odd_mean,
        five_alike=int(outcomes[:, shown.max(axis=1) == DICE].sum()),
        five_alike_expected=rolls * _SIDES / _OUTCOMES,
        tests=(
            _uniformity("faces", faces.sum(axis=0, keepdims=True)),
            _uniformity("outcomes", outcomes.sum(axis=0, keepdims=True)),
            _uniformity("successive, even to odd", pairs[0]),
            _uniformity("successive, odd to even", pairs[1]),
        ),
    )


def _uniformity(name: str, counts: NDArray[np.int64]) -> ChiSquare:
    """Tests that each row of counts is uniform."""
    expected = counts.mean(axis=1, keepdims=True)
    statistic = float(((counts - expected) ** 2 / expected).sum())
    freedom = counts.size - len(counts)
    return ChiSquare(name, statistic, freedom, chi_square_tail(statistic, freedom))
