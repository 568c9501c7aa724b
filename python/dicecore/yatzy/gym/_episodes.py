"""The games behind an environment, whether it has one or many."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from ..._checks import job
from ..._dice.stream import KEY_BYTES, key_of
from ..._errors import IllegalMoveError
from .._bulk.lockstep import ILLEGAL, Actions, Lockstep, Places
from .._cards.arrays import Evaluation
from .._cards.batch import Batch
from .._cards.card import Card
from .._players.player import Player
from ..text import view

Info: TypeAlias = dict[str, Any]
Flags: TypeAlias = NDArray[np.bool_]
Seeds: TypeAlias = int | Sequence[int | None] | None
Observations = TypeVar("Observations")

AGENT, OPPONENT = range(2)
_NAMES = ("Agent", "Opponent")


class Episodes(ABC, Generic[Observations]):
    """A game at each of `count` places, which the next game of its seed follows.

    Between calls, the agent is to move in every game that is not over.
    """

    def __init__(self, start: Card, count: int, opponent: Player | None, judged: bool) -> None:
        self.games = Lockstep(start, count, 1 if opponent is None else 2)
        self.over: Flags = np.zeros(count, np.bool_)
        self.is_started = False
        self._opponent, self._judged = opponent, judged
        self._evaluation: Evaluation | None = None
        # What each place adds to its game's number for the next.
        self._strides = np.ones(count, np.uint64)

    @abstractmethod
    def space(self) -> Space[Any]:
        """The space of one game's observation."""

    @abstractmethod
    def observations(self, batch: Batch) -> Observations:
        """What the agent sees of each game."""

    @abstractmethod
    def check_options(self, names: Iterable[str]) -> None:
        """Deals with options for `reset` that mean nothing here."""

    def reset(self, seed: Seeds, places: Places) -> None:
        """Starts games anew. A seed starts from its first game; without one, the next follows."""
        games = self.games
        seeds = self._spread(seed) if isinstance(seed, int) else seed or [None] * len(games.places)
        keys = {n: key_of(own) for n in places.tolist() if (own := seeds[n]) is not None}
        if self.is_started:
            games.numbers[places] += self._strides[places]
        else:
            games.keys[:] = _key_rows(os.urandom(games.keys.size))
        seeded = list(keys)
        games.keys[seeded] = _key_rows(b"".join(keys.values()))
        games.numbers[seeded], self._strides[seeded] = 0, 1
        if isinstance(seed, int):
            self._number_games(places)
        games.deal(places)
        self.is_started = True
        self._hand_to_agent()

    def step(self, actions: Actions, restarts: Flags) -> tuple[NDArray[np.float64], Info]:
        """Plays each action, or starts the next game. Gives the rewards, and what else is known."""
        games = self.started()
        gains = games.native.play(games.places, actions)
        illegal = gains == ILLEGAL
        counts = ~(illegal | restarts)
        outcome: Info = {"illegal": illegal & ~restarts}
        if self._evaluation is not None:
            outcome["loss"] = np.where(counts, self._evaluation._loss_of(actions), 0.0)
        if len(places := restarts.nonzero()[0]):
            games.numbers[places] += self._strides[places]
            games.deal(places)
        self._hand_to_agent()
        if self._opponent is None:
            return np.where(counts, gains, 0.0), outcome
        shares = (1 + np.sign(games.totals(AGENT) - games.totals(OPPONENT))) / 2
        return np.where(self.over, shares, 0.0), outcome

    def batch(self) -> Batch:
        """Every game as the agent sees it."""
        return self.started().batch(self.games.places, AGENT)

    def info(self, batch: Batch) -> Info:
        """What is known about the actions now on offer."""
        info: Info = {"action_mask": batch.legal.view(np.int8)}
        if self._evaluation is not None:
            info["best_action"] = self._evaluation.best.astype(np.int64)
        return info

    def text(self, place: int) -> str:
        """One game's cards and dice."""
        return view(self.started().position(place), _NAMES[: self.games.players])

    def started(self) -> Lockstep:
        """The games, once there are any."""
        if not self.is_started:
            raise IllegalMoveError("call reset() before the first step", code="not_reset")
        return self.games

    def _spread(self, seed: int) -> Sequence[int]:
        """The seed of each place, given one for them all."""
        return range(seed, seed + len(self.games.places))

    def _number_games(self, places: Places) -> None:
        """Numbers games that were given one seed for them all, unless each is its seed's first."""

    def _hand_to_agent(self) -> None:
        games = self.games
        if self._opponent is not None:
            # Should the opponent raise, the games cannot go on.
            self.over = np.ones_like(self.over)
            for _ in games.play_turns(self._opponent, OPPONENT, job()):
                pass
        self.over = games.native.over(games.places)
        if self._judged:
            self._evaluation = games.evaluate(self._records(), job())

    def _records(self) -> NDArray[np.uint16]:
        return self.games.native.records(self.games.places, AGENT)


def _key_rows(keys: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(keys, np.uint8).reshape(-1, KEY_BYTES)
