"""The exact game for two beside an ordinary solve."""

import pytest

import dicecore
from dicecore import yatzy
from measuring import seconds

UPPER = {"ones": 3, "twos": 6, "threes": 9, "fours": 12, "fives": 15, "sixes": 18}
SUMS = {"three_of_a_kind": 20, "four_of_a_kind": 20, "chance": 22}
SHAPES = {"full_house": 25, "small_straight": 30, "large_straight": 40, "yatzy": 50}


@pytest.mark.parametrize(("count", "limit"), [(3, 2), (4, 30)])
def test_a_duel(table, count, limit):
    """The highest upper rows are open, with the bonus and the extra payment still in play."""
    card = yatzy.Card(dict(list(UPPER.items())[:-count]) | SUMS | SHAPES)
    position = yatzy.Position((card, card), 0, (), (), 3)

    def forget_then_solve():
        dicecore.free_tables()
        return min(seconds(yatzy.Solver)() for _ in range(5))

    share, ours, solve = table.race(
        lambda: yatzy.solve_duel(position).share(position), forget_then_solve, 4
    )
    table.add(
        f"Duel with {count} rows a side / a solve",
        ours / solve,
        "x its time",
        at_most=limit,
        result=share.hex().encode(),
    )
