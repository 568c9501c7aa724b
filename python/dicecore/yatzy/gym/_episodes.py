"""The games behind an environment, whether it has one or many."""

from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._checks import check_bool, job
from ..._dice.stream import KEY_BYTES, key_of
from ..._errors import IllegalMoveError, InvalidCardError
from .._bulk.lockstep import ILLEGAL, Actions, Indices, Lockstep
from .._cards.arrays import Evaluation
from .._cards.batch import Batch
from .._cards.card import Card
from .._engine.tables import is_large
from .._players.player import PlayerLike, as_player
from ..text import view

Info: TypeAlias = dict[str, Any]
Flags: TypeAlias = NDArray[np.bool_]

AGENT, OPPONENT = range(2)
_NAMES = ("Agent", "Opponent")


class Episodes:
    """`count` games in play at once. Between calls, the agent is to move in all that are not over.

    A slot that was given a seed plays that seed's games 0, 1, 2 and so on. Any other slot draws the
    dice of each game from the environment's random generator.
    """

    def __init__(self, start: Card, count: int, opponent: PlayerLike | None, judge: bool) -> None:
        if not start.open_rows:
            message = "the card is full, so there is no move"
            raise InvalidCardError(message, code="card_full", parameter="card")
        self._settings = {"start": start, "count": count, "opponent": opponent, "judge": judge}
        self._opponent = None if opponent is None else as_player(opponent)
        self._judge = check_bool("judge", judge)
        self._is_exact = self._judge and not is_large(start.rules, start._state)
        self.games = Lockstep(start, count, 1 if opponent is None else 2)
        self.over: Flags = np.zeros(count, np.bool_)
        self._is_started = False
        self._is_seeded = np.zeros(count, np.bool_)
        self._next_numbers = np.zeros(count, np.uint64)
        self._evaluation: Evaluation | None = None

    def seed(self, seeds: Sequence[int | None], slots: Indices) -> None:
        """Makes the next game of each slot the first of its seed, unless that is None."""
        keys = {slot: key_of(seed) for slot in slots.tolist() if (seed := seeds[slot]) is not None}
        seeded = list(keys)
        self.games.keys[seeded] = _key_rows(b"".join(keys.values()))
        self._is_seeded[seeded], self._next_numbers[seeded] = True, 0

    def forget_seeds(self) -> None:
        """Makes every later game come from the random generator."""
        self._is_seeded[:], self._next_numbers[:] = False, 0

    def restart(self, slots: Indices, random: np.random.Generator) -> None:
        """Starts the next game in some slots."""
        self._deal(slots, random)
        self._is_started = True
        self._advance_to_agent()

    def step(
        self, actions: Actions, restarts: Flags, random: np.random.Generator
    ) -> tuple[NDArray[np.float64], Info]:
        """Plays each action, or starts the next game where `restarts` is set.

        Returns the rewards, and the part of the info that is about the actions just played.
        """
        games = self.started()
        gains = games.native.play(games.indices, actions)
        illegal = gains == ILLEGAL
        played = ~(illegal | restarts)
        outcome: Info = {"illegal": illegal & ~restarts}
        if self._evaluation is not None:
            outcome["loss"] = np.where(played, self._evaluation._loss_of(actions), 0.0)
        if len(slots := restarts.nonzero()[0]):
            self._deal(slots, random)
        self._advance_to_agent()
        if self._opponent is None:
            return np.where(played, gains, 0.0), outcome
        results = (1 + np.sign(games.totals(AGENT) - games.totals(OPPONENT))) / 2
        return np.where(self.over, results, 0.0), outcome

    def batch(self) -> Batch:
        """Every game as the agent sees it."""
        return self.started().batch(self.games.indices, AGENT)

    def info(self, batch: Batch) -> Info:
        """The part of the info that is about the current positions."""
        info: Info = {"action_mask": batch.legal.view(np.int8), "total": batch.total}
        if self._evaluation is not None:
            info["best_action"] = self._evaluation.best.astype(np.int64)
            info["exact"] = np.full(len(batch), self._is_exact)
        if batch.rival is not None:
            info["opponent_total"] = batch.rival.total
        return info

    def text(self, slot: int) -> str:
        """One game's cards and dice."""
        return view(self.started().position(slot), _NAMES[: self.games.players])

    def started(self) -> Lockstep:
        """The games, which must have been started."""
        if not self._is_started:
            raise IllegalMoveError("call reset() before the first step", code="not_reset")
        return self.games

    def to_state(self) -> dict[str, Any]:
        """What a pickle stores. It names no private class, so that those are free to change."""
        games = self.games
        return {
            "settings": self._settings,
            "keys": games.keys,
            "numbers": games.numbers,
            "next_numbers": self._next_numbers,
            "is_seeded": self._is_seeded,
            "over": self.over,
            "evaluation": self._evaluation,
            "snapshots": list(map(games.native.snapshot, games.indices))
            if self._is_started
            else [],
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """The inverse of `to_state`."""
        episodes = cls(**state["settings"])
        games = episodes.games
        games.keys[:], games.numbers[:] = state["keys"], state["numbers"]
        for slot, snapshot in enumerate(state["snapshots"]):
            games.native.restore(slot, games.keys[slot].tobytes(), games.numbers[slot], snapshot)
        episodes._next_numbers[:] = state["next_numbers"]
        episodes._is_seeded[:] = state["is_seeded"]
        episodes.over, episodes._evaluation = state["over"], state["evaluation"]
        episodes._is_started = bool(state["snapshots"])
        return episodes

    def _deal(self, slots: Indices, random: np.random.Generator) -> None:
        games = self.games
        if len(unseeded := slots[~self._is_seeded[slots]]):
            games.keys[unseeded] = _key_rows(random.bytes(KEY_BYTES * len(unseeded)))
        games.numbers[slots] = self._next_numbers[slots]
        self._next_numbers[slots] += np.uint64(1)
        games.deal(slots)

    def _advance_to_agent(self) -> None:
        games = self.games
        if self._opponent is not None:
            # If the opponent raises, the games count as over, so the agent never moves in its seat.
            self.over = np.ones_like(self.over)
            for _ in games.play_turns(self._opponent, OPPONENT, job()):
                pass
        self.over = games.native.over(games.indices)
        if self._judge:
            self._evaluation = games.evaluate(games.native.records(games.indices, AGENT), job())


def _key_rows(keys: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(keys, np.uint8).reshape(-1, KEY_BYTES)
