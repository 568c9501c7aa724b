"""Which table answers which question, and building tables within the memory budget.

A table of expected scores is exact, or estimated if the exact one would be large. The choice
depends only on the rules and the card, so an answer never depends on what is in memory.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, Generic, TypeVar

from ... import _core
from ..._checks import Job, job
from ..._tables.budget import check_budget, memory_budget
from ..._tables.cache import CACHE, Key
from .._cards.card import Card, State
from .._rules import Rules
from .._rules.rows import rolls_of
from .compiling import native_rules

EMPTY = State(filled=0, upper=0, armed=False, total=0, saved_rolls=0)

# An exact table of up to this size is solved in about a second or less.
_LARGE_BYTES = 16 * 2**20

# The time to solve a duel or a target grows with its bytes, the distinct rolls of the dice and the
# rolls in a turn. This much, 4 MiB with five dice and three rolls, takes a fraction of a second.
_QUICK_SEARCH = 4 * 2**20 * 252 * 3

# No job needs more working memory than this for each of its threads.
_THREAD_BYTES = 2**20

_Cached = TypeVar("_Cached", _core.Solution, _core.Champion, _core.Chase, _core.Duel)
_Native = TypeVar("_Native", _core.Solution, _core.Champion)


@dataclass(frozen=True)
class _Table(ABC, Generic[_Native]):
    """Describes a table, so that it can be sized or looked for without being built.

    It covers the card `root`, and every card that can follow it.
    """

    rules: Rules
    root: State = EMPTY

    kind: ClassVar[str]

    @property
    @abstractmethod
    def bytes(self) -> int: ...

    @abstractmethod
    def build(self, work: Job) -> _Native: ...

    @property
    def key(self) -> Key:
        return Key(self.kind, self.rules)

    @property
    def is_slow(self) -> bool:
        """Whether building it takes long enough to deserve part of a progress bar."""
        return True

    def find(self) -> _Native | None:
        """A table in memory that covers the root. Any such table gives the same answers."""
        return CACHE.find(self.key, self._covers)

    def get(
        self, work: Job, accept: Callable[[_Native], bool] | None = None, *, keep: bool = True
    ) -> _Native:
        """The table, built now unless `find` has one, or one in memory passes `accept`."""
        accept = accept or self._covers
        return find_or_build(self.key, accept, lambda: self.bytes, self.build, work, keep=keep)

    def _covers(self, held: _Native) -> bool:
        return held.covers(self.root)


class ExactTable(_Table[_core.Solution]):
    """Every card's expected remaining score under best play."""

    kind = "solution"

    @property
    def bytes(self) -> int:
        return _exact_bytes(self.rules, self.root)

    @property
    def is_slow(self) -> bool:
        return self.bytes > _LARGE_BYTES

    def build(self, work: Job) -> _core.Solution:
        return _core.Solution(native_rules(self.rules), self.root, work)


class EstimatedTable(_Table[_core.Solution]):
    """An approximation of the exact table. Rules have just one, which covers every card."""

    kind = "estimate"

    @property
    def bytes(self) -> int:
        return _core.Solution.bytes_for_estimate(native_rules(self.rules))

    def build(self, work: Job) -> _core.Solution:
        return _core.Solution.estimate(native_rules(self.rules), work)


class ChampionTable(_Table[_core.Champion]):
    """Every card's distribution of remaining points. It is built from the exact table."""

    kind = "champion"

    @property
    def bytes(self) -> int:
        return _champion_bytes(self.rules, self.root)

    def build(self, work: Job) -> _core.Champion:
        # An exact table that was solved from an earlier card would make this one bigger too.
        exact = ExactTable(self.rules, self.root)
        solution = exact.get(job(work.threads), lambda held: held.starts_at(self.root))
        return _core.Champion(solution, work)


ScoreTable = ExactTable | EstimatedTable
Table = ScoreTable | ChampionTable


@lru_cache(maxsize=64)
def is_large(rules: Rules, root: State = EMPTY) -> bool:
    """Whether the exact table, of the whole game or from a card on, is too big to wait for."""
    return _exact_bytes(rules, root) > _LARGE_BYTES


def is_quick_search(size: int, cards: Sequence[Card]) -> bool:
    """Whether a duel's or a target's table of this size is quick enough to solve by default."""
    rules = cards[0].rules
    rolls_in_a_turn = rules.rolls + max(card.saved_rolls for card in cards)
    return size * len(rolls_of(rules.dice)) * rolls_in_a_turn <= _QUICK_SEARCH


def advice_table(rules: Rules, state: State) -> ScoreTable:
    """The table for hints and reviews, which becomes exact as the card fills."""
    return EstimatedTable(rules) if is_large(rules, state) else ExactTable(rules, state)


def champion_tables(rules: Rules, state: State) -> list[Table]:
    """Champion's table from a card on, after the exact table that it is built from."""
    root = state._replace(total=0)
    return [ExactTable(rules, root), ChampionTable(rules, root)]


def within_budget(work: Job, purpose: str, needed: int) -> Job:
    """Refuses a job that does not fit the budget, and gives one that barely fits fewer threads."""
    if (spare := memory_budget() - needed) < 0:
        check_budget(purpose, needed + (work.threads - 1) * _THREAD_BYTES)
    return Job(min(work.threads, 1 + spare // _THREAD_BYTES), work.progress)


def find_or_build(
    key: Key,
    accept: Callable[[_Cached], bool],
    size: Callable[[], int],
    build: Callable[[Job], _Cached],
    work: Job,
    *,
    keep: bool = True,
) -> _Cached:
    """A table in memory that passes `accept`, or else a new one, built within the budget."""
    if (held := CACHE.find(key, accept)) is not None:
        return held
    needed = size()
    work = within_budget(work, f"the {key.kind} table for {key.rules.name}", needed)
    return CACHE.get(key, accept, lambda: needed, lambda: build(work), keep=keep)


def build_all(tables: Iterable[Table], work: Job, purpose: str, working_bytes: int = 0) -> int:
    """Builds the tables that are not in memory, unless together they would pass the budget.

    Args:
        purpose: What needs them, for the error message.
        working_bytes: What the caller will allocate besides, which must fit too.

    Returns:
        The number of threads that there is room for.
    """
    tables = list(dict.fromkeys(tables))
    missing = [table for table in tables if table.find() is None]
    if missing or working_bytes:
        work = within_budget(work, purpose, total_bytes(tables) + working_bytes)
    done, total = 0, total_bytes(missing)
    for table in missing:
        table.get(work.stage(done, total, table.bytes))
        done += table.bytes
    if working_bytes:
        CACHE.make_room(purpose, working_bytes)
    return work.threads


def build_before(tables: Sequence[Table], work: Job, purpose: str, working_bytes: int = 0) -> Job:
    """Like `build_all`, and returns the job for the rest. Slow tables get half of the progress."""
    is_slow = any(table.find() is None and table.is_slow for table in tables)
    first, rest = (work.stage(0, 2), work.stage(1, 2)) if is_slow else (job(work.threads), work)
    return rest._replace(threads=build_all(tables, first, purpose, working_bytes))


def build_for_move(tables: Iterable[Table], work: Job, purpose: str) -> None:
    """Like `build_all`, but for the whole game if that is cheap, to serve later games too."""
    missing = [table for table in tables if table.find() is None]
    whole = [replace(table, root=EMPTY) for table in missing]
    is_cheap = not any(is_large(table.rules) for table in whole)
    fits = is_cheap and total_bytes(whole) <= memory_budget()
    build_all(whole if fits else missing, work, purpose)


def solution_for_move(table: ScoreTable, threads: int | None = None) -> _core.Solution:
    """One table, which is built as `build_for_move` would if it is not in memory."""
    if (held := table.find()) is not None:
        return held
    work = job(threads)
    build_for_move([table], work, f"the {table.kind} table for {table.rules.name}")
    return table.get(work)


def total_bytes(tables: Iterable[Table]) -> int:
    return sum(table.bytes for table in set(tables))


def best_play(solution: _core.Solution) -> _core.Level:
    """The native player that maximises the expected score in a table."""
    return _core.Level(solution, 1.0, None)


@lru_cache(maxsize=64)
def _exact_bytes(rules: Rules, root: State) -> int:
    return _core.Solution.bytes_needed(native_rules(rules), root)


@lru_cache(maxsize=64)
def _champion_bytes(rules: Rules, root: State) -> int:
    return _core.Champion.bytes_needed(native_rules(rules), root)
