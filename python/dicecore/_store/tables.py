"""Tables that were slow to make, kept in the cache folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .. import DiceError, yatzy
from .._files import exists, remove_abandoned_drafts
from .home import cache_folder, make_folder

_ESTIMATE = "-estimate"


def files() -> list[Path]:
    """Every kept table."""
    folder = cache_folder()
    return sorted(p for p in folder.iterdir() if p.suffix == ".table") if exists(folder) else []


def load(rules: yatzy.Rules, exact: bool, warn: Callable[[str], object]) -> yatzy.Solver | None:
    """The whole game's exact table or estimate, if it is kept. A damaged file is deleted."""
    # Version 0.1.0 put its number at the end of the name.
    for ending in ("", "-0.1.0") if exact else (_ESTIMATE,):
        path = _path(rules, ending)
        if not os.path.exists(path):  # noqa: PTH110
            continue
        try:
            solver = yatzy.load_solver(path)
            if (solver.card, solver.exact) == (yatzy.Card(rules=rules), exact):
                return solver
            warn(f"{path}: it is the table of another game; solving again")
        except DiceError as error:
            warn(f"{error}; solving again")
        with suppress(OSError):
            path.unlink()
    return None


def keep(solver: yatzy.Solver) -> None:
    """Saves the table of a whole game. Several processes may do so at once."""
    make_folder(cache_folder())
    remove_abandoned_drafts(cache_folder())
    solver.save(_path(solver.rules, "" if solver.exact else _ESTIMATE))


def _path(rules: yatzy.Rules, ending: str) -> Path:
    return cache_folder() / f"{rules.to_dict()['preset']}-{rules.fingerprint[:16]}{ending}.table"
