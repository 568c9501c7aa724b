"""Yatzy as Gymnasium environments. It needs the `gym` extra.

Importing this module registers `dicecore/Yatzy-v1`, which learning libraries take as it is, and
`dicecore/Yatzy-v0`, whose observations are dicts. docs/learning.md describes both.
"""

import warnings

try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        "dicecore.yatzy.gym needs gymnasium: run pip install '.[gym]' in dicecore's folder"
    ) from error

from ._features import flat_observations
from ._v0 import YatzyEnv, YatzyVectorEnv
from ._v1 import YatzyEnvV1, YatzyVectorEnvV1

__all__ = ["YatzyEnv", "YatzyEnvV1", "YatzyVectorEnv", "YatzyVectorEnvV1", "flat_observations"]

gymnasium.register(
    "dicecore/Yatzy-v0",
    entry_point=f"{__name__}:YatzyEnv",
    vector_entry_point=f"{__name__}:YatzyVectorEnv",
)
gymnasium.register(
    "dicecore/Yatzy-v1",
    entry_point=f"{__name__}:YatzyEnvV1",
    vector_entry_point=f"{__name__}:YatzyVectorEnvV1",
    # No game under any rules is this long, but an agent that ignores the mask could stall for ever.
    max_episode_steps=250,
)
# Gymnasium says so of any version but the latest, which would stop a released program that takes
# warnings for errors. Both versions are supported.
warnings.filterwarnings("ignore", ".*dicecore/Yatzy-v0 is out of date", DeprecationWarning)
