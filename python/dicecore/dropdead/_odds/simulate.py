"""Simulating many turns."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ... import _core
from ..._checks import FACES, Progress, job
from ..._dice.stream import DiceStream, check_games, key_of
from ..._public import public
from .._rules import Rules, as_rules, effect
from .means import bank_from


@public
class Scores(np.ndarray[tuple[int], np.dtype[np.int32]]):
    """A numpy array of simulated scores that also knows their `seed`.

    A slice or a copy keeps the seed; arithmetic gives plain arrays and numbers.
    """

    _seed: int

    def __new__(cls, scores: NDArray[np.int32], seed: int) -> Self:
        view = np.asarray(scores).view(cls)
        view._seed = seed
        return view

    @property
    def seed(self) -> int:
        """The seed that repeats the simulation."""
        return self._seed

    def __array_finalize__(self, source: object) -> None:
        vars(self).update(getattr(source, "__dict__", {}))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        plain = np.asarray(array)
        return plain if plain.ndim else plain[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Scores, (np.asarray(self), self._seed)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class _Tables(NamedTuple):
    """A variant, in the form that the native simulation takes."""

    kills: list[bool]
    # These two are indexed by the number of dice that die in a throw.
    scores: list[bool]
    may_bank: list[bool]
    # These two are indexed by the number of dice left.
    forfeits: list[bool]
    bank_from: list[int]


def simulate(
    rules: Rules | None = None,
    turns: int = 100_000,
    *,
    seed: int | None = None,
    start: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Scores:
    """The scores of up to a billion turns, as int32, banking for the best mean.

    Item `i` is the first turn of a solo `Game(seed=seed, game=start + i)`.

    >>> scores = simulate(turns=5)
    >>> simulate(turns=5, seed=scores.seed).tolist() == scores.tolist()
    True
    """
    rules, games = as_rules(rules), check_games("turns", turns, start)
    seed, work = DiceStream(seed).seed, job(threads, progress)
    scores = np.empty(len(games), np.int32)
    _core.simulate_drop_dead(_tables(rules), key_of(seed), games.start, scores, work)
    return Scores(scores, seed)


def _tables(rules: Rules) -> _Tables:
    counts = range(rules.dice + 1)
    effects = [effect(rules, rules.dice, dead, survivors_total=1) for dead in counts]
    return _Tables(
        kills=[face in rules.killers for face in FACES],
        scores=[result.points > 0 for result in effects],
        may_bank=[result.may_bank for result in effects],
        forfeits=[result.forfeits for result in reversed(effects)],
        bank_from=[bank_from(rules, left) if rules.hold and left else 0 for left in counts],
    )
