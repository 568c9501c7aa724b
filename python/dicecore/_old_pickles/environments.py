"""Readers for the private objects in a `dicecore/Yatzy-v1` environment that 0.1.0 pickled."""

from typing import Any

from ..yatzy.gym import YatzyEnvV1, YatzyVectorEnvV1

__all__ = ["YatzyEnvV1", "YatzyVectorEnvV1"]


class _Attributes:
    """Stands in for a class that is gone, and holds the attributes that were pickled."""


Lockstep = _Function = _BatchesOnly = _Attributes


class _FlatEpisodes(dict[str, Any]):
    """Turns the pickled attributes into the state that `Episodes.from_state` reads."""

    def __setstate__(self, old: dict[str, Any]) -> None:
        games, opponent, is_started = vars(old["games"]), old["_opponent"], old["is_started"]
        if isinstance(opponent, _Attributes):
            # It only wrapped the user's function or batch player.
            [opponent] = vars(opponent).values()
        self.update(
            settings={
                "start": games["start"],
                "count": len(games["places"]),
                "opponent": opponent,
                "judge": old["_judged"],
            },
            keys=games["keys"],
            numbers=games["numbers"],
            next_numbers=games["numbers"] + is_started,
            is_seeded=is_started,
            over=old["over"],
            evaluation=old["_evaluation"],
            snapshots=games["native"] if is_started else [],
        )
