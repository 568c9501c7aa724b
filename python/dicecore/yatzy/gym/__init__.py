"""Yatzy as a Gymnasium environment. It needs the `gym` extra.

Importing this module registers `dicecore/Yatzy-v1`, which docs/learning.md describes.
"""

try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        "dicecore.yatzy.gym needs gymnasium: run pip install '.[gym]' in dicecore's folder"
    ) from error

from ._environments import YatzyEnvV1, YatzyVectorEnvV1
from ._observations import flat_observations

__all__ = ["YatzyEnvV1", "YatzyVectorEnvV1", "flat_observations"]

gymnasium.register(
    "dicecore/Yatzy-v1",
    entry_point=f"{__name__}:YatzyEnvV1",
    vector_entry_point=f"{__name__}:YatzyVectorEnvV1",
    # No game under any rules is this long, but an agent that ignores the mask could stall for ever.
    max_episode_steps=250,
)
