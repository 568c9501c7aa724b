"""The solves of six dice, beside a standard one."""

import sys

import pytest

from dicecore import yatzy
from measuring import a_solve, added_memory


def test_maxi(table, isa):
    mean, ours, solve = table.race(lambda: yatzy.Solver("maxi").expected(), a_solve, 2)
    assert mean == pytest.approx(383.305402685, abs=1e-8)
    table.add(
        "Solve maxi / a solve", ours / solve, "x its time", at_most=250, result=mean.hex().encode()
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_the_memory_of_maxi(table):
    table.add("Memory: maxi", added_memory("yatzy.solve('maxi')"), "MB", at_most=400)
