"""A user's program over the public names, which `mypy --strict` must accept."""

from fractions import Fraction
from typing import assert_type

import numpy as np

from dicecore import DiceStream, Distribution, audit, dropdead, yatzy

stream = DiceStream(seed=42, game=0)
rolls = stream.rolls(10, start=0, out=np.empty((10, 5), np.uint8), threads=None)
assert_type(audit(stream).passed, bool)

card = yatzy.Card({"fours": 12}, rules="standard", extra_yatzys=0).write("chance", rolls[0])
assert_type(yatzy.solve().advise(card, stream.roll(0), 2)[0].move, yatzy.Keep | yatzy.Write)
assert_type(yatzy.solve_target(300).advise(card, [1, 2, 3, 4, 5], 1)[0].probability, float)

game = yatzy.Game.from_json(yatzy.Game(["Ada", "Bo"]).to_json())
game.play(yatzy.computer("hard").choose(game.position))
assert_type(yatzy.review(game)[0].luck, float)
assert_type(yatzy.match("champion", yatzy.computer(), games=10).interval, tuple[float, float])
assert_type(yatzy.distribution("hard").quantile(0.5), int)

rules = dropdead.Rules(dice=5, killers=(2, 5), hold=True)
assert_type(dropdead.Rules(killers=[1, 6]).killers, tuple[int, ...])
assert_type(dropdead.expected(rules), Fraction)
assert_type(dropdead.distribution(rules, turns=3), Distribution)
assert_type(dropdead.Game(["Ada"], rules=rules).throw().points, int)

# Under `--strict` an ignore that is not needed is an error, so these lines must be refused.
card.typo = 3  # type: ignore[attr-defined]
card.rules.typo = 3  # type: ignore[attr-defined]

player: yatzy.PlayerLike = yatzy.computer("easy")
assert_type(yatzy.computer(), yatzy.Computer)
assert_type(yatzy.simulate(player, 10).to_dict()["mean"], float)
