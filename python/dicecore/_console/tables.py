"""Solved tables: within the memory budget, with progress, and kept on disk if they are slow."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .. import DiceError, __version__, memory_budget, set_memory_budget, yatzy
from .arguments import Arguments, Parser
from .output import confirmed, progress
from .streams import complain
from .text import plain, size, when

SUFFIX = ".table"

# A table of up to this size is solved about as soon as it could be noticed.
_QUICK_BYTES = 16 * 2**20
_ASK_BYTES = 2**30
# From a card that has this share of the game ahead, it pays to solve all of it and keep that.
_EARLY = 0.25


def declare_tables(parser: Parser) -> None:
    """Adds the flags that `Tables` reads."""
    parser.text(
        "--memory", "SIZE", "the most that solved tables may take, such as 8GB", passed_as=["size"]
    )
    parser.flag("--yes", "make a table of over 1 GB without asking")


def is_quick(rules: yatzy.Rules, card: yatzy.Card | None = None) -> bool:
    """Whether nobody would notice the wait for a solve."""
    return yatzy.table_bytes(rules, card) <= _QUICK_BYTES


class Tables:
    """Gets tables ready. Once one is, the library finds it in memory for whatever needs it."""

    def __init__(self, arguments: Arguments) -> None:
        set_memory_budget(arguments.memory)
        self._threads: int | None = vars(arguments).get("threads")
        self._agreed = bool(arguments.yes)
        # The rules whose whole table has been loaded or solved.
        self._whole: set[yatzy.Rules] = set()

    def solver(self, rules: yatzy.Rules, card: yatzy.Card | None = None) -> yatzy.Solver:
        """A solver that covers the card and all that can follow it, or else the whole game."""
        return self._solve(rules, self._get_ready(rules, card))

    def prepare(self, level: str, rules: yatzy.Rules, card: yatzy.Card | None = None) -> None:
        """Builds all that a level needs to play on from the card."""
        if level == yatzy.Level.CHAMPION:
            self.allow_champion([card or yatzy.Card(rules=rules)])
        # The levels below Expert look ahead in a game that has no bonus.
        plays_best = level in (yatzy.Level.EXPERT, yatzy.Level.CHAMPION)
        solved = rules if plays_best or not rules.bonus else yatzy.Rules(rules, bonus=0)
        start = self._get_ready(solved, card and _under(solved, card))
        with progress(f"Preparing {level.title()}") as draw:
            yatzy.prepare(level, rules, card=start and card, threads=self._threads, progress=draw)
        self._solve(solved, start)

    def allow_champion(self, cards: Iterable[yatzy.Card]) -> None:
        """Asks leave for Champion's tables, if they are large, before a chance of winning."""
        cards = set(cards)
        if self._needs_leave(needed := sum(map(_champion_bytes, cards))):
            self._ask(f"playing {cards.pop().rules.name} to win takes {size(needed)} of memory")

    def affords_champion(self, game: "yatzy.Game") -> bool:
        """Whether a review may go ahead with Champion's tables, which it can do without."""
        cards = set(game.start.cards) if game.start else {yatzy.Card(rules=game.rules)}
        return len(game.players) == 1 or not self._needs_leave(sum(map(_champion_bytes, cards)))

    def cover(self, game: "yatzy.Game") -> None:
        """Solves what a review of the game needs."""
        for card in game.start.cards if game.start else [None]:
            self.solver(game.rules, card)

    def holds(self, rules: yatzy.Rules) -> bool:
        """Whether the whole game's table can be had without a wait."""
        return rules in self._whole or is_quick(rules)

    def _get_ready(self, rules: yatzy.Rules, card: yatzy.Card | None) -> yatzy.Card | None:
        """Loads a kept table or asks leave to make one, and gives the card to solve from."""
        if rules in self._whole or is_quick(rules, card):
            return card
        whole, needed = yatzy.table_bytes(rules), yatzy.table_bytes(rules, card)
        if whole <= memory_budget() and _load(rules):
            self._whole.add(rules)
            return card
        if self._needs_leave(needed):
            disk = when(needed == whole, " and of disk")
            self._ask(f"the table for {rules.name} takes {size(needed)} of memory{disk}")
        is_early = needed >= whole * _EARLY and whole <= min(_ASK_BYTES, memory_budget())
        return None if is_early or needed == whole else card

    def _needs_leave(self, needed: int) -> bool:
        # Past the budget there is nothing to ask: the library refuses.
        return _ASK_BYTES < needed <= memory_budget() and not self._agreed

    def _ask(self, cost: str) -> None:
        if not confirmed(f"{cost[0].upper()}{cost[1:]}, and may take minutes. Go on?"):
            raise DiceError(f"{cost}; --yes agrees to that", code="not_confirmed")
        self._agreed = True

    def _solve(self, rules: yatzy.Rules, card: yatzy.Card | None) -> yatzy.Solver:
        with progress("Solving") as draw:
            solver = yatzy.solve(rules, self._threads, card=card, progress=draw)
        if card is None and rules not in self._whole and not is_quick(rules):
            self._whole.add(rules)
            _keep(solver)
        return solver


def folder() -> Path:
    """Where tables are kept. It may not exist yet."""
    # Imported here, so that a quick hint does not wait for it.
    from .._store.home import cache_folder

    return cache_folder()


def _under(rules: yatzy.Rules, card: yatzy.Card) -> yatzy.Card:
    return yatzy.Card(card.points, rules, card.extra_yatzys, saved_rolls=card.saved_rolls)


def _path(rules: yatzy.Rules, version: str = __version__) -> Path:
    return folder() / f"{rules.to_dict()['preset']}-{rules.fingerprint[:16]}-{version}{SUFFIX}"


def _champion_bytes(card: yatzy.Card) -> int:
    # With saved rolls there is nothing to ask: the library refuses.
    return 0 if card.rules.saved_rolls else yatzy.table_bytes(card=card, level=yatzy.Level.CHAMPION)


def _load(rules: yatzy.Rules) -> bool:
    """Whether the whole table was on the disk, and is now in memory."""
    path = _path(rules)
    if not os.path.exists(path):  # noqa: PTH110
        return False
    try:
        with progress("Loading"):
            solver = yatzy.load_solver(path)
        if solver.card == yatzy.Card(rules=rules):
            return True
        problem = f"{path}: it is the table of another game"
    except DiceError as error:
        problem = str(error)
    complain(plain(f"{problem}; solving again"))
    with suppress(OSError):
        path.unlink()
    return False


def _keep(solver: yatzy.Solver) -> None:
    from .._store.home import make_folder

    path = _path(solver.rules)
    try:
        make_folder(path.parent)
        for stale in path.parent.glob(_path(solver.rules, version="*").name):
            stale.unlink(missing_ok=True)
        with progress("Saving"):
            solver.save(path)
    except OSError as error:
        complain(plain(f"the table is not kept for next time: {error.strerror or error}"))
