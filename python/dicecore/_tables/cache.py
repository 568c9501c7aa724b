"""The one cache of native tables, under the memory budget."""

import os
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, Protocol, TypeVar

from .._public import public
from .budget import check_budget

# The number of tables is limited too, or thousands of small rule sets would fill the budget.
_MOST_KEPT = 24
# Some platforms deliver Ctrl-C only between waits.
_WAIT_SECONDS = 0.2


class _Table(Protocol):
    def size(self) -> int: ...


class _Rules(Protocol):
    @property
    def name(self) -> str: ...


_T = TypeVar("_T", bound=_Table)


class Key(NamedTuple):
    """What a table is for. Tables that were solved from different cards have the same key."""

    kind: str
    rules: _Rules


@public
class HeldTable(NamedTuple):
    """A table in memory, as `held_tables` lists it."""

    kind: str
    """What it holds, such as "solution" or "champion"."""
    rules: str
    """The name of its rules."""
    bytes: int
    """The memory that it takes."""


@dataclass(eq=False)
class _Entry:
    table: Callable[[], Any]
    """A weak reference, so that a table that is in use elsewhere is still found and counted."""
    kept: object
    """A strong reference, which is dropped when the memory is needed."""
    bytes: int
    last_used: int


class _Build(NamedTuple):
    thread: int
    bytes: int


class _Cache:
    """Look-ups need no lock, since a key's entries are a tuple that is only ever replaced."""

    def __init__(self) -> None:
        self._entries: dict[Key, tuple[_Entry, ...]] = {}
        self._clock = count()
        self.renew_lock()

    def renew_lock(self) -> None:
        """Resets the lock and the builds, whose threads do not exist in a forked child."""
        self._changed = threading.Condition()
        self._builds: dict[Key, _Build] = {}

    def find(self, key: Key, fits: Callable[[_T], bool]) -> _T | None:
        """A table in memory for which `fits` is true, or None."""
        for entry in self._entries.get(key, ()):
            table: _T | None = entry.table()
            if table is not None and fits(table):
                entry.last_used = next(self._clock)
                return table
        return None

    def get(
        self,
        key: Key,
        fits: Callable[[_T], bool],
        estimate: Callable[[], int],
        build: Callable[[], _T],
        *,
        keep: bool = True,
    ) -> _T:
        """Finds a table, or builds it within the budget while other threads that want it wait.

        Without `keep`, the table lives only for as long as a caller holds it.
        """
        if (table := self.find(key, fits)) is not None:
            return table
        claim = _Build(threading.get_ident(), estimate())
        budget = check_budget(f"the {key.kind} table for {key.rules.name}", claim.bytes)
        try:
            with self._changed:
                while (table := self.find(key, fits)) is None and self._waits(key, claim, budget):
                    self._changed.wait(_WAIT_SECONDS)
                if table is not None:
                    return table
                self._builds.setdefault(key, claim)
                self._evict(budget)
            table = build()
            entry = _Entry(weakref.ref(table), keep and table, table.size(), next(self._clock))
            with self._changed:
                self._entries[key] = (entry, *self._entries.get(key, ()))
            return table
        finally:
            with self._changed:
                if self._builds.get(key) is claim:
                    del self._builds[key]
                self._changed.notify_all()

    def make_room(self, job: str, needed: int) -> None:
        """Refuses a job that is past the budget, or evicts tables until the job fits."""
        budget = check_budget(job, needed)
        with self._changed:
            self._evict(budget - needed)

    def held(self) -> list[tuple[Key, _Entry]]:
        """The tables in memory, least recently used first."""
        entries = [
            (key, entry) for key, entries in self._entries.copy().items() for entry in entries
        ]
        alive = (pair for pair in entries if pair[1].table() is not None)
        return sorted(alive, key=lambda pair: pair[1].last_used)

    def clear(self) -> None:
        with self._changed:
            self._entries = {}

    def _waits(self, key: Key, claim: _Build, budget: int) -> bool:
        """Whether another thread is building this table, or using the memory that it needs."""
        # A progress callback may ask for a table, and must not wait for its own thread.
        if any(build.thread == claim.thread for build in self._builds.values()):
            return False
        return key in self._builds or self._reserved() + claim.bytes > budget

    def _reserved(self) -> int:
        return sum(build.bytes for build in self._builds.values())

    def _evict(self, budget: int) -> None:
        held = [entry for _, entry in self.held()]
        excess = sum(entry.bytes for entry in held) + self._reserved() - budget
        kept = [entry for entry in held if entry.kept]
        for place, entry in enumerate(kept):
            if excess > 0 or len(kept) - place >= _MOST_KEPT:
                entry.kept = None
                excess -= entry.bytes if entry.table() is None else 0
        alive: dict[Key, tuple[_Entry, ...]] = {}
        for key, entry in self.held():
            alive[key] = (entry, *alive.get(key, ()))
        self._entries = alive


CACHE = _Cache()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=CACHE.renew_lock)


def held_tables() -> tuple[HeldTable, ...]:
    """The solved tables in memory, least recently used first, which is the order of eviction."""
    return tuple(HeldTable(key.kind, key.rules.name, entry.bytes) for key, entry in CACHE.held())


def free_tables() -> None:
    """Empties the cache. A table that a `Solver` or the like holds lives as long as that does."""
    CACHE.clear()
