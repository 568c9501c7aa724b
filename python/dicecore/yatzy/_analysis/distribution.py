"""The exact distribution of a level's totals."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ... import _core
from ..._checks import Progress, job
from ..._display.json_data import fields_dict
from ..._public import public
from ..._stats.distribution import Distribution, DistributionDict
from ..._text import short_repr
from .._cards.card import Card
from .._engine.compiling import native_rules
from .._engine.tables import build_before
from .._players.levels import Computer, Level
from .._players.player import as_player, is_native, native_level, start_for, tables_for
from .._players.solver import Solver
from .._rules import RulesLike


class LevelDistributionDict(DistributionDict):
    """A `LevelDistribution` as plain data."""

    row_means: dict[str, float]
    bonus_chance: float
    extra_mean: float
    rows: dict[str, DistributionDict]
    extra_yatzys: DistributionDict | None


@public
class LevelDistribution(Distribution):
    """The distribution of a player's final total, and of the parts that make it up."""

    # Old pickles lack these two.
    _rows: Mapping[str, Distribution] = {}
    _extra_yatzys: Distribution | None = None

    def __init__(
        self,
        pmf: Sequence[float],
        row_means: Mapping[str, float],
        bonus_chance: float,
        extra_mean: float,
        *,
        rows: Mapping[str, Distribution] | None = None,
        extra_yatzys: Distribution | None = None,
    ) -> None:
        super().__init__(pmf)
        self._row_means = dict(row_means)
        self._bonus_chance = bonus_chance
        self._extra_mean = extra_mean
        self._rows = dict(rows or {})
        self._extra_yatzys = extra_yatzys

    @property
    def row_means(self) -> dict[str, float]:
        """The mean final points in each row, filled rows included."""
        return dict(self._row_means)

    @property
    def rows(self) -> dict[str, Distribution]:
        """The distribution of each row's final points."""
        return dict(self._rows)

    @property
    def bonus_chance(self) -> float:
        """The chance of ending with an upper bonus."""
        return self._bonus_chance

    @property
    def extra_mean(self) -> float:
        """The mean points paid for extra Yatzys, including those already on the card."""
        return self._extra_mean

    @property
    def extra_yatzys(self) -> Distribution | None:
        """The number of extra Yatzys that are paid, or None if the rules pay for none."""
        return self._extra_yatzys

    def to_dict(self) -> LevelDistributionDict:
        """The totals and their parts, as plain JSON data."""
        return fields_dict(self, LevelDistributionDict, **super().to_dict())

    def __reduce__(self) -> tuple[Any, ...]:
        build = partial(type(self), rows=self.rows, extra_yatzys=self._extra_yatzys)
        return build, (self.pmf.tolist(), self._row_means, self._bonus_chance, self._extra_mean)


def distribution(
    level: str | Computer | Solver = Level.EXPERT,
    rules: RulesLike | None = None,
    *,
    card: Card | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> LevelDistribution:
    """The exact distribution of the final total of a level or a solver that plays alone.

    From an empty card it takes about ten times as long as `solve`, and far less from a later one.

    >>> late = distribution(card=Card(dict.fromkeys(Card().open_rows[:-2], 0)))
    >>> round(late.mean, 4), round(late.rows["yatzy"].at_least(50), 4)
    (27.3376, 0.062)

    Args:
        level: A level's name, its `computer`, or a `Solver`. Alone, Champion plays as Expert.
        rules: By default those of the card or the solver, or else the standard ones.
        card: The card to start from. By default it is empty.

    Raises:
        DiceError: There is no such level, or the card or the solver is under other rules.
        OverBudgetError: The work would exceed `dicecore.memory_budget()`. Nothing was solved.
    """
    if not is_native(chosen := as_player(level)):
        raise TypeError(f"expected a level or a Solver, not {short_repr(level)}")
    start, work = start_for([chosen], rules, card), job(threads, progress)
    rules, state, compiled = start.rules, start._state, native_rules(start.rules)
    needed = _core.Level.bytes_for_distribution(compiled, state)
    purpose = f"the distribution for {rules.name}"
    rest = build_before(tables_for([chosen], start), work, purpose, needed)
    player = native_level(chosen, start)
    pmf, extras, (by_row, bonus_chance, _, extra_mean) = player.distribution(compiled, state, rest)

    filled = {row: [0.0] * points + [1.0] for row, points in start.points.items()}
    rows = {
        row: Distribution(filled.get(row, chances), quantity="points")
        for row, chances in zip(rules.rows, by_row, strict=True)
    }
    paid = Distribution([0.0] * start.extra_yatzys + extras, quantity="extra Yatzys")
    return LevelDistribution(
        pmf,
        row_means={row: points.mean for row, points in rows.items()},
        bonus_chance=1.0 if start.bonus else min(bonus_chance, 1.0),
        extra_mean=start.extra_yatzys * rules.extra_yatzy + extra_mean,
        rows=rows,
        extra_yatzys=paid if rules.extra_yatzy else None,
    )
