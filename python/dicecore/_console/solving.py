"""Solving for a command. Tables that are slow to make are kept on disk for the next run."""

import sys
import time
from contextlib import suppress

from .. import DiceError, memory_budget, yatzy
from .._tables.budget import show_size
from .._text import when
from .arguments import Arguments
from .output import error_message, prose
from .progress import progress
from .streams import complain

# A table of up to this size is quick to solve, so it is neither kept nor looked for on disk.
_KEEP_BYTES = 16 * 2**20
_KEEP_ESTIMATE_SECONDS = 1
_CONFIRM_BYTES = 2**30
# A card that needs this fraction of the whole table is early in its game. The next hints will need
# most of that again, so the whole table is solved and kept.
_EARLY_FRACTION = 0.25


def solve(card: yatzy.Card, threads: int | None = None, *, exact: bool = True) -> yatzy.Solver:
    """`yatzy.solve` with a progress bar. It does not use the disk."""
    with progress("Solving") as update:
        return yatzy.solve(card=card, threads=threads, exact=exact, progress=update)


def solve_or_estimate(card: yatzy.Card) -> yatzy.Solver:
    """A solver for the card: exact if that is quick, and otherwise an estimate."""
    start = time.monotonic()
    if yatzy.table_bytes(card=card) > _KEEP_BYTES:
        # Loading puts a kept estimate in the library's cache, where `solve` finds it.
        _load(card.rules, exact=False)
    solver = solve(card, exact=False)
    if not solver.exact and time.monotonic() - start > _KEEP_ESTIMATE_SECONDS:
        _keep(yatzy.solve(card.rules, exact=False))
    return solver


def solve_exactly(card: yatzy.Card, arguments: Arguments) -> yatzy.Solver:
    """An exact solver for the card, which under large rules takes minutes and up to gigabytes."""
    rules, budget, threads = card.rules, memory_budget(), vars(arguments).get("threads")
    whole, needed = yatzy.table_bytes(rules), yatzy.table_bytes(card=card)
    # Past the budget there is nothing to load or confirm, and the library raises an error.
    if not _KEEP_BYTES < needed <= budget:
        return solve(card, threads)
    if whole <= budget and (solver := _load(rules, exact=True)):
        return solver
    if needed > _CONFIRM_BYTES and not arguments.yes:
        disk = when(needed == whole, " and of disk")
        _confirm(f"the exact table for {rules.name} takes {show_size(needed)} of memory{disk}")
    is_early = needed >= whole * _EARLY_FRACTION and whole <= min(_CONFIRM_BYTES, budget)
    if needed < whole and not is_early:
        return solve(card, threads)
    solver = solve(yatzy.Card(rules=rules), threads)
    _keep(solver)
    return solver


def _load(rules: yatzy.Rules, *, exact: bool) -> yatzy.Solver | None:
    # Imported here so that a quick hint does not wait for it.
    from .._store import tables

    # Without a home folder there is no cache to look in.
    with progress("Loading"), suppress(DiceError):
        return tables.load(rules, exact, complain)
    return None


def _keep(solver: yatzy.Solver) -> None:
    from .._store import tables

    try:
        with progress("Saving"):
            tables.keep(solver)
    except (OSError, DiceError) as error:
        complain(f"the table is not kept for next time: {error_message(error)}")


def _confirm(cost: str) -> None:
    """Asks whether to go on. Without a terminal, the answer is no."""
    if sys.stdin.isatty() and sys.stderr.isatty():
        question = prose(f"This may take minutes: {cost}. Go on? (y/n)")
        print(question, end=" ", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return
    raise DiceError(f"{cost}; add --yes to go on", code="not_confirmed")
