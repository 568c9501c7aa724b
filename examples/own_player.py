"""Rates a player of your own against the levels."""

from dicecore import yatzy


class Collector:
    """Collects its most common face, and writes wherever that scores most."""

    def choose(self, position: yatzy.Position) -> yatzy.Move:
        dice, options = position.dice, position.options
        row = max(options, key=options.__getitem__)
        count, face = max((dice.count(face), face) for face in dice)
        if not position.rolls_left or count == len(dice) or options[row] >= 30:
            return yatzy.Write(row)
        return yatzy.Keep([face] * count)


# `remove_luck` cancels the luck of the dice, so a few hundred games give a narrow interval.
run = yatzy.simulate(Collector(), games=300, seed=1, remove_luck=True)
assert run.adjusted_interval is not None
print("Collector averages {:.1f} to {:.1f} (95%)".format(*run.adjusted_interval))

for level in ("beginner", "medium", "expert"):
    result = yatzy.match(Collector(), level, games=300, seed=1)
    mean = yatzy.distribution(level).mean
    print(f"Against {level}, which averages {mean:.1f}, it wins {result.share:.0%}")
