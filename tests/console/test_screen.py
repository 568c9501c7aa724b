"""What the games draw and suggest, apart from the prompt."""

import itertools

import pytest
from hypothesis import given, strategies as st

from dicecore import yatzy
from dicecore._console.names import Names
from dicecore._console.play.yatzy_guide import example_move
from dicecore._console.play.yatzy_view import draw_sheet
from dicecore._display.layout import text_width


def sheet(names, rules="standard", width=80, **options):
    game = yatzy.Game(names, rules, seed=1, first=len(names) - 1)
    game.roll()
    return draw_sheet(game.position, Names(names), width, **options).plain.splitlines()


@pytest.mark.parametrize("width", [80, 60])
@pytest.mark.parametrize("rules", yatzy.ALL_PRESETS)
def test_every_card_fits_with_every_player_on_it(rules, width):
    for count in range(1, 9):
        names = [f"Alexandrina {seat}" for seat in range(count)]
        lines = sheet(names, rules, width)
        assert len(lines) <= 21
        assert max(map(len, lines)) <= width
        in_columns = len(next(line for line in lines if "Total" in line).split("Total")[1].split())
        assert in_columns + "".join(lines).partition("Other totals:")[2].count(" 0") == count
        assert "Other totals" not in "".join(sheet(names, rules, width, whole=True))


def test_the_heading_has_the_turn_and_marks_the_mover():
    assert sheet(["Ada", "Bo"])[0].split()[:5] == ["Turn", "1/13", "Ada", ">Bo", "Ada"]


@pytest.mark.parametrize("mover", [0, 1, 2])
def test_what_the_dice_would_score_is_in_the_column_of_the_mover(mover):
    position = yatzy.Position((yatzy.Card(),) * 3, mover, (4, 4, 4, 1, 3), (), 2)
    lines = draw_sheet(position, Names("ABC"), 80).plain.splitlines()
    cells = next(line for line in lines if line.startswith("Fours")).split()[1:4]
    assert cells == ["(12)" if seat == mover else "." for seat in range(3)]


def test_what_the_bonus_still_needs():
    upper = dict.fromkeys(["twos", "threes", "fours", "fives", "sixes"], 0)
    points = [{"fours": 12}, upper, {"fours": 16, "fives": 25, "sixes": 24}]
    position = yatzy.Position(tuple(map(yatzy.Card, points)), 0, (), (), 3)
    assert "Still needs 51 - 0" in " ".join(draw_sheet(position, Names("ABC"), 80).plain.split())


@given(
    st.lists(st.text("ab\u674e", min_size=1, max_size=14), min_size=2, max_size=8, unique=True),
    st.integers(3, 12),
)
def test_cut_names_fit_and_differ(names, room):
    short = Names(names).cut(room)
    assert len(set(short)) == len(names)
    assert max(map(text_width, short)) <= room


def test_names_that_start_alike_show_their_ends():
    assert Names(["Alexandra", "Alexander", "Bo"]).cut(6) == ["Al.dra", "Al.der", "Bo"]


@pytest.mark.parametrize("rules", ["standard", "forced-order"])
def test_the_first_example_gives_up_little(rules):
    solver, card = yatzy.solve(rules), yatzy.Card(rules=rules)
    for dice in itertools.combinations_with_replacement(range(1, 7), 5):
        move = example_move(yatzy.Position((card,), 0, dice, (), 2))
        assert {advice.move: advice.loss for advice in solver.advise(card, dice, 2)}[move] < 3, dice
