"""Keeping a level's policies in the cache, so that later games need not compute them again."""

from ... import _core
from ..._tables.budget import memory_budget
from ..._tables.cache import CACHE, Key
from .._engine.tables import is_large
from .._rules import Rules

# Fewer games than this take only a moment, and are not worth the memory.
_FEWEST_GAMES = 50_000
# This holds all the policies that Expert needs under any preset with five dice.
_MOST_BYTES = 256 * 2**20
# Policies only save time, so they must not crowd out the tables that a job needs.
_PART_OF_BUDGET = 8


def with_kept_policies(
    level: _core.Level, rules: Rules, games: int
) -> _core.Level | _core.PolicyCache:
    """The player for a run of so many games. Its moves are the level's in either case."""

    def serves(held: _core.PolicyCache) -> bool:
        return held.serves(level)

    key = Key("policies", rules)
    if (held := CACHE.find(key, serves)) is not None:
        return held
    # Under large rules there are so many cards that games seldom meet the same one.
    if games < _FEWEST_GAMES or is_large(rules):
        return level
    whole = _core.PolicyCache.bytes_for_all(level)
    limit = min(whole, _MOST_BYTES, memory_budget() // _PART_OF_BUDGET)
    return CACHE.get(key, serves, lambda: limit, lambda: _core.PolicyCache(level, limit))
