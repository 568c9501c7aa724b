"""Solved games, through the cache."""

from collections.abc import Callable
from functools import lru_cache

from ... import _core
from ..._checks import Job
from ..._tables.budget import memory_budget
from ..._tables.cache import CACHE, Key
from .._cards.card import State
from .._rules import Rules
from .compiling import native_rules

EMPTY = State(filled=0, upper=0, armed=False, total=0, saved_rolls=0)

# A table of up to this size is solved in a fraction of a second.
_QUICK_BYTES = 8 * 2**20


def solution_key(rules: Rules) -> Key:
    """What the cache knows the solutions of a game by."""
    return Key("solution", rules)


def solution(rules: Rules, job: Job, root: State = EMPTY) -> _core.Solution:
    """A solution that covers all that can follow `root`, from memory if there is one."""
    return _found_or_solved(rules, job, root, lambda held: held.covers(root))


def solution_from(rules: Rules, job: Job, root: State) -> _core.Solution:
    """The solution that starts at `root` and at no earlier card, from memory if it is there."""
    return _found_or_solved(rules, job, root, lambda held: held.starts_at(root))


def fresh_solution(rules: Rules, job: Job, root: State) -> _core.Solution:
    """A solution made now. Others may share it, but only for as long as the caller holds it."""
    return _found_or_solved(rules, job, root, lambda _: False, keep=False)


def _found_or_solved(
    rules: Rules,
    job: Job,
    root: State,
    fits: Callable[[_core.Solution], bool],
    *,
    keep: bool = True,
) -> _core.Solution:
    return CACHE.get(
        solution_key(rules),
        fits,
        lambda: solution_bytes(rules, root),
        lambda: _core.Solution(native_rules(rules), root, job),
        keep=keep,
    )


def held_solution(rules: Rules, state: State) -> _core.Solution | None:
    """A solution in memory that covers a card."""
    held: _core.Solution | None = CACHE.find(solution_key(rules), lambda held: held.covers(state))
    return held


def solution_for_play(rules: Rules, job: Job, state: State) -> _core.Solution:
    """A solution that covers a card, and that serves later games too if that costs little."""
    return held_solution(rules, state) or solution(rules, job, root_for_play(rules, state))


def root_for_play(rules: Rules, state: State) -> State:
    """The card that `solution_for_play` solves from."""
    return EMPTY if is_quick(rules) and solution_bytes(rules) <= memory_budget() else state


@lru_cache(maxsize=64)
def solution_bytes(rules: Rules, root: State = EMPTY) -> int:
    """The size of the table of all that can follow `root`."""
    return _core.Solution.bytes_needed(native_rules(rules), root)


def is_quick(rules: Rules, root: State = EMPTY) -> bool:
    """Whether nobody would notice the wait for a solve."""
    return solution_bytes(rules, root) <= _QUICK_BYTES


def solve_first(rules: Rules, job: Job, root: State = EMPTY) -> tuple[Job, Job]:
    """The jobs for a solve and for the work after it. A slow solve has half of the progress."""
    if not job.progress or is_quick(rules, root) or held_solution(rules, root):
        return Job(job.threads, None), job
    return job.stage(0, 2), job.stage(1, 2)


def expert(solved: _core.Solution) -> _core.Level:
    """Best play for the mean: all of the card's later value counts, and there is no habit."""
    return _core.Level(solved, 1.0, None)
