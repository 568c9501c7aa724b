"""Exact solving, which under large rules takes minutes and up to gigabytes."""

import sys
from contextlib import suppress

from .. import DiceError, memory_budget, yatzy
from .._tables.budget import show_size
from .._text import when
from .arguments import Arguments
from .output import error_message, prose
from .progress import progress
from .streams import complain

# A smaller table is not worth a file.
_KEEP_BYTES = 16 * 2**20
_CONFIRM_BYTES = 2**30
# If this fraction of the whole table can follow a card, the next hint would need most of it again.
_EARLY = 0.25


def solve_exactly(card: yatzy.Card, arguments: Arguments) -> yatzy.Solver:
    """An exact solver for the card. A large table for the whole game is kept on disk."""
    rules, budget = card.rules, memory_budget()
    whole, needed = yatzy.table_bytes(rules), yatzy.table_bytes(card=card)
    if needed <= _KEEP_BYTES:
        return _solve(card, arguments)

    # Imported here so that a quick solve does not wait for it.
    from .._store import tables

    # Without a home folder there is no cache to look in.
    with progress("Loading"), suppress(DiceError):
        if whole <= budget and (solver := tables.load(rules, complain)):
            return solver
    # Past the budget there is nothing to confirm, since the library raises an error.
    if _CONFIRM_BYTES < needed <= budget and not arguments.yes:
        disk = when(needed == whole, " and of disk")
        _confirm(f"the exact table for {rules.name} takes {show_size(needed)} of memory{disk}")
    is_early = needed >= whole * _EARLY and whole <= min(_CONFIRM_BYTES, budget)
    if needed < whole and not is_early:
        return _solve(card, arguments)
    solver = _solve(yatzy.Card(rules=rules), arguments)
    try:
        with progress("Saving"):
            tables.keep(solver)
    except (OSError, DiceError) as error:
        complain(f"the table is not kept for next time: {error_message(error)}")
    return solver


def _solve(card: yatzy.Card, arguments: Arguments) -> yatzy.Solver:
    with progress("Solving") as update:
        return yatzy.solve(card=card, threads=vars(arguments).get("threads"), progress=update)


def _confirm(cost: str) -> None:
    """Asks whether to go on. Without a terminal, the answer is no."""
    if sys.stdin.isatty() and sys.stderr.isatty():
        question = prose(f"This may take minutes: {cost}. Go on? (y/n)")
        print(question, end=" ", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return
    raise DiceError(f"{cost}; add --yes to go on", code="not_confirmed")
