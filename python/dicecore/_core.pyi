"""The native module. It is private: arguments are checked by the Python that calls it."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "Champion",
    "Chase",
    "Duel",
    "Level",
    "Lockstep",
    "PolicyCache",
    "Rules",
    "Solution",
    "Stopping",
    "convolve",
    "evaluate",
    "fill_rolls",
    "instruction_set",
    "instruction_sets",
    "losses",
    "play_match",
    "roll",
    "simulate",
    "simulate_drop_dead",
    "simulate_target",
    "tally_games",
]

# The threads, and a callback for the fraction done. A call that takes one releases the GIL.
_Job: TypeAlias = tuple[int, Callable[[float], object] | None]
# A card's filled rows as bits, its upper total, whether it is armed, its total and its saved rolls.
_State: TypeAlias = tuple[int, int, bool, int, int]
# The rules, the seed, and the card that every player starts with.
_Games: TypeAlias = tuple[Rules, bytes, _State]
# Each move's code, value and loss, best first. `yatzy._engine.compiling` reads the codes.
_Ranking: TypeAlias = list[tuple[int, float, float]]
# What is to come: each row's chances by points, the bonus's chance and mean, and the extras' mean.
_Parts: TypeAlias = tuple[list[list[float]], float, float, float]
# One row for each position, with the fields that `yatzy._cards.arrays` lists.
_Records: TypeAlias = NDArray[np.uint16]
# Each player's card, with tables that cover it.
_Players: TypeAlias = Sequence[tuple[Champion, _State]]
# The fields of a `yatzy._bulk.match_result.Tally`.
_Tally: TypeAlias = tuple[int, int, int, int, int, int, int]
# Some of the games in a `Lockstep`.
_Indices: TypeAlias = NDArray[np.intp]
# A card, and its points by row.
_Card: TypeAlias = tuple[_State, Sequence[int]]
# A game's cards, its mover, the dice, those held, the rolls left and the rolls made.
_Snapshot: TypeAlias = tuple[Sequence[_Card], int, Sequence[int], Sequence[int], int, int]
_Flags: TypeAlias = NDArray[np.bool_]
_Numbers: TypeAlias = NDArray[np.int64]

VERSION: str

def instruction_sets() -> list[str]:
    """The instruction sets that this CPU can run, fastest first."""

def instruction_set() -> str:
    """The instruction set in use: the fastest, unless `DICECORE_ISA` names another."""

def roll(seed: bytes, game: int, number: int) -> bytes: ...
def fill_rolls(seed: bytes, game: int, start: int, out: NDArray[np.uint8], job: _Job) -> None: ...
def convolve(
    first: NDArray[np.float64], second: NDArray[np.float64], out: NDArray[np.float64], job: _Job
) -> None: ...
def simulate_drop_dead(
    tables: object, seed: bytes, start: int, out: NDArray[np.int32], job: _Job
) -> None:
    """Takes a `dropdead._odds.simulate._Tables`."""

@final
class Stopping:
    def __new__(cls, throws: Sequence[Sequence[tuple[float, int, int, bool]]]) -> Self:
        """By dice thrown, each outcome's chance, points, dice left and whether it may be banked."""

    def throwing_on(self, banked: NDArray[np.float64], forfeited: float) -> NDArray[np.float64]:
        """The value of a throw, by score and then by dice from one up."""

    def openings(
        self, depth: int, after: NDArray[np.float64], before: NDArray[np.float64], job: _Job
    ) -> None:
        """Both arrays have a row for each lead: a share, and the chance of a draw."""

@final
class Rules:
    def __new__(cls, tables: object) -> Self:
        """Takes a `yatzy._engine.compiling.RuleTables`."""

@final
class Solution:
    """The points still to come from each card: an exact table, or an estimate of a whole game."""

    # The version of the bytes that `dump` writes for an estimate.
    ESTIMATE_FORMAT: ClassVar[int]

    def __new__(cls, rules: Rules, root: _State, job: _Job) -> Self: ...
    @staticmethod
    def estimate(rules: Rules, job: _Job) -> Solution: ...
    @staticmethod
    def bytes_for_estimate(rules: Rules) -> int: ...
    @staticmethod
    def load_estimate(rules: Rules, read: Callable[[int], bytes]) -> Solution: ...
    @staticmethod
    def bytes_needed(rules: Rules, root: _State) -> int: ...
    @staticmethod
    def load(rules: Rules, root: _State, read: Callable[[int], bytes]) -> Solution:
        """Reads what `dump` wrote, and raises `EOFError` if that falls short."""
    def dump(self, write: Callable[[bytes], object]) -> None: ...
    def size(self) -> int: ...
    def starts_at(self, state: _State) -> bool: ...
    def covers(self, state: _State) -> bool: ...
    def to_come(self, state: _State) -> float: ...
    def is_exact(self) -> bool: ...
    def residual(self, state: _State) -> float:
        """The card's value by searching one turn ahead, minus `to_come`. It is 0 if exact."""
    def residuals(self, records: _Records, out: NDArray[np.float64], job: _Job) -> None: ...
    def count_cards(self, root: _State) -> int: ...
    def list_cards(self, root: _State, columns: object, job: _Job) -> None:
        """Fills the arrays of a `yatzy.SolvedTable`, whose `filled` is given flat."""

@final
class Level:
    def __new__(
        cls,
        solution: Solution,
        weight: float,
        heuristic: tuple[Sequence[int], Sequence[int]] | None,
    ) -> Self: ...
    @staticmethod
    def without_table(rules: Rules, heuristic: tuple[Sequence[int], Sequence[int]] | None) -> Level:
        """Plays for the points of each turn alone."""
    def rank(self, state: _State, dice: Sequence[int], rolls_left: int) -> _Ranking: ...
    def choose(self, state: _State, dice: Sequence[int], rolls_left: int) -> int: ...
    @staticmethod
    def bytes_for_distribution(rules: Rules, start: _State) -> int: ...
    def distribution(
        self, rules: Rules, start: _State, job: _Job
    ) -> tuple[list[float], list[float], _Parts]:
        """The chance of each total, and of each number of extra payments to come."""
    @staticmethod
    def bytes_for_explanations(
        rules: Rules, state: _State, moves: int, sample: int | None
    ) -> int: ...
    def explain(
        self, moves: Sequence[tuple[_State, Sequence[int], int, int]], sample: int | None, job: _Job
    ) -> list[tuple[list[float], _Parts]]:
        """For each (card, dice, rolls left, move), the chance that its turn ends in each row."""

@final
class PolicyCache:
    """A level that keeps up to `limit` bytes of its policies from one call to the next."""

    def __new__(cls, level: Level, limit: int) -> Self: ...
    @staticmethod
    def bytes_for_all(level: Level) -> int: ...
    def serves(self, level: Level) -> bool: ...
    def size(self) -> int:
        """The limit, since it can grow to that at any time."""

@final
class Chase:
    def __new__(cls, rules: Rules, target: int, draws: bool, root: _State, job: _Job) -> Self: ...
    @staticmethod
    def bytes_needed(rules: Rules, target: int, root: _State) -> int: ...
    def size(self) -> int: ...
    def covers(self, state: _State) -> bool: ...
    def probability(self, state: _State) -> float: ...
    def rank(self, state: _State, dice: Sequence[int], rolls_left: int) -> _Ranking: ...

@final
class Duel:
    """Of two states, the first is the mover's."""

    def __new__(cls, rules: Rules, states: tuple[_State, _State], job: _Job) -> Self: ...
    @staticmethod
    def bytes_needed(rules: Rules, states: tuple[_State, _State]) -> int: ...
    def size(self) -> int: ...
    def covers(self, states: tuple[_State, _State]) -> bool: ...
    def share(self, states: tuple[_State, _State]) -> float: ...
    def rank(
        self, state: _State, dice: Sequence[int], rolls_left: int, rival: _State
    ) -> _Ranking: ...

@final
class Champion:
    def __new__(cls, solution: Solution, job: _Job) -> Self: ...
    @staticmethod
    def early(solution: Solution) -> Champion:
        """Has no forecasts: it moves as Expert, with rough chances.

        In bulk games it builds forecasts for each game that reaches `late_rows`.
        """
    @staticmethod
    def late_rows(rules: Rules) -> int:
        """Under large rules, forecasts are used once no player has more open rows than this."""
    @staticmethod
    def bytes_needed(rules: Rules, root: _State) -> int: ...
    def size(self) -> int: ...
    def covers(self, state: _State) -> bool: ...
    def rank(
        self, state: _State, dice: Sequence[int], rolls_left: int, rivals: _Players
    ) -> list[tuple[int, float]]:
        """Each move's code and chance, best first."""
    @staticmethod
    def shares(players: _Players) -> list[float]: ...
    def luck(
        self,
        records: _Records,
        kept: NDArray[np.uint8],
        rivals: _Records,
        leads: NDArray[np.int32],
        out: NDArray[np.float64],
        job: _Job,
    ) -> None:
        """What each roll, just made, added to the mover's chance against one rival.

        `kept` has six places for the faces that were held through the roll, and 0 in the others.
        """

def simulate(
    games: _Games,
    player: Level | PolicyCache,
    first: int,
    totals: NDArray[np.int32],
    judged: tuple[Level, NDArray[np.float64]] | None,
    job: _Job,
) -> None: ...
def simulate_target(
    games: _Games, target: Chase, expert: Level, first: int, totals: NDArray[np.int32], job: _Job
) -> None:
    """Of the moves with the best chance, the player makes the one that `expert` values most."""

def play_match(
    games: _Games,
    players: Sequence[Level | PolicyCache | Champion],
    luck_tables: Champion | None,
    first: int,
    count: int,
    job: _Job,
) -> list[_Tally]:
    """The games that the first player started, and the others. `luck_tables` measure their luck."""

def tally_games(totals: Sequence[Sequence[int]], luck: Sequence[float] | None) -> _Tally: ...
def evaluate(
    level: Level,
    records: _Records,
    values: NDArray[np.float64],
    legal: NDArray[np.bool_],
    best: NDArray[np.uint8],
    job: _Job,
) -> None: ...
def losses(
    values: NDArray[np.float64], best: NDArray[np.float64], losses: NDArray[np.float64]
) -> None:
    """What each value gives up against its row's best: exactly 0 if they are tied."""

@final
class Lockstep:
    def __new__(cls, rules: Rules, count: int) -> Self: ...
    def deal(
        self,
        indices: _Indices,
        seeds: NDArray[np.uint8],
        numbers: NDArray[np.uint64],
        start: _Card,
        players: int,
    ) -> None: ...
    def waiting(self, seat: int) -> _Indices:
        """The games in which it is this player's turn."""

    def over(self, indices: _Indices) -> _Flags: ...
    def cards(
        self, indices: _Indices, seat: int
    ) -> tuple[_Flags, _Numbers, _Flags, _Numbers, _Numbers]:
        """The fields of `yatzy.CardArrays`."""

    def turns(self, indices: _Indices) -> tuple[_Numbers, _Numbers, _Flags, _Numbers]:
        """The dice, the rolls left, the legal actions and the rows' points."""

    def held(self, indices: _Indices) -> NDArray[np.uint8]:
        """Six faces for each game: those held through its last roll, and zeros."""

    def records(self, indices: _Indices, seat: int) -> _Records: ...
    def play(self, indices: _Indices, actions: _Numbers) -> _Numbers:
        """The points that each action adds, or -1 for an illegal one, which changes nothing."""

    def script(self, indices: _Indices, player: Level | Champion, job: _Job) -> NDArray[np.uint8]:
        """The actions with which a player would play the turn that each game has just begun."""

    def snapshot(self, index: int) -> _Snapshot: ...
    def restore(self, index: int, seed: bytes, number: int, snapshot: _Snapshot) -> None: ...
