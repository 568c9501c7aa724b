"""The exact distribution of a level's totals."""

from collections.abc import Mapping, Sequence

from .. import _core
from .._cache import CACHE
from .._checks import Progress, job
from .._distribution import Distribution
from ._engine.compiling import native_rules
from ._engine.solutions import EMPTY, solve_first
from ._levels import Level, as_level, native_level, solved_rules
from ._rules import RulesLike, as_rules


class LevelDistribution(Distribution):
    """A level's totals, and where their mean comes from."""

    def __init__(
        self,
        pmf: Sequence[float],
        row_means: Mapping[str, float],
        bonus_chance: float,
        extra_mean: float,
    ) -> None:
        super().__init__(pmf)
        self._row_means = dict(row_means)
        self._bonus_chance = bonus_chance
        self._extra_mean = extra_mean

    @property
    def row_means(self) -> dict[str, float]:
        """The mean points written in each row."""
        return dict(self._row_means)

    @property
    def bonus_chance(self) -> float:
        """The chance of the upper bonus."""
        return self._bonus_chance

    @property
    def extra_mean(self) -> float:
        """The mean points paid for further five alike."""
        return self._extra_mean


def distribution(
    level: str = Level.EXPERT,
    rules: RulesLike = "standard",
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> LevelDistribution:
    """The exact distribution of what a level scores alone, where Champion plays as Expert."""
    level, rules = as_level(level), as_rules(rules)
    compiled = native_rules(rules)
    needed = _core.Level.bytes_for_distribution(compiled, EMPTY)
    CACHE.make_room(f"the distribution for {rules.name}", needed)
    solving, rest = solve_first(solved_rules(level, rules), job(threads, progress))
    pmf, means, bonus, extra = native_level(level, rules, solving).distribution(
        compiled, EMPTY, rest
    )
    return LevelDistribution(pmf, dict(zip(rules.rows, means, strict=True)), bonus, extra)
