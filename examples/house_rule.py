"""Solves a house rule: a row that pays 30 when every die is even."""

from dicecore import yatzy


def all_even(dice: tuple[int, ...]) -> int:
    return 30 if all(face % 2 == 0 for face in dice) else 0


for rules in (yatzy.Rules("standard"), yatzy.Rules("standard", rows={"all_even": all_even})):
    solver = yatzy.solve(rules)
    best = solver.advise(yatzy.Card(rules=rules), (2, 4, 4, 6, 1), rolls_left=2)[0]
    print(f"{rules.name}: best play averages {solver.expected():.3f}; with 2 4 4 6 1, {best.move}")
