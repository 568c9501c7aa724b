"""Trains MaskablePPO on `dicecore/Yatzy-v1`, and then rates it as a batch player.

It needs `pip install sb3-contrib`. With version 2.9, one run took three and a half minutes of one
core and reached a mean of 175.5, within 0.4. Beginner averages 196.7, and best play 254.6.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from dicecore import yatzy
from dicecore.yatzy.gym import flat_observations

torch.set_num_threads(1)
envs = VecNormalize(make_vec_env("dicecore/Yatzy-v1", n_envs=64, seed=1), norm_obs=False)
model = MaskablePPO(
    "MlpPolicy",
    envs,
    n_steps=64,
    batch_size=512,
    n_epochs=4,
    learning_rate=2e-3,
    gae_lambda=0.6,
    policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
    seed=1,
)
model.learn(700_000)


class Trained:
    def choose_batch(self, batch: yatzy.Batch) -> NDArray[np.int64]:
        seen = flat_observations(batch)
        return np.asarray(model.predict(seen, action_masks=batch.legal, deterministic=True)[0])


run = yatzy.simulate(Trained(), games=20_000, seed=2)
print("It averages {:.1f} to {:.1f} (95%)".format(*run.interval))
