import pickle

import numpy as np
import pytest

from dicecore import IllegalMoveError, InvalidCardError, InvalidDiceError
from dicecore.yatzy import Card, Game, Keep, Position, Rules, Write, score
from support import dice

FOURS = dice("44444")


@pytest.mark.parametrize(
    ("rules", "faces", "row", "points"),
    [
        ("standard", "12334", "small_straight", 30),
        ("standard", "23453", "small_straight", 30),
        ("standard", "13456", "small_straight", 30),
        ("standard", "34466", "small_straight", 0),
        ("standard", "12345", "small_straight", 30),
        ("standard", "12345", "large_straight", 40),
        ("standard", "55521", "three_of_a_kind", 18),
        ("standard", "44444", "full_house", 0),
        ("standard", "44444", "large_straight", 0),
        ("scandinavian", "55521", "three_of_a_kind", 15),
        ("scandinavian", "33331", "two_pairs", 0),
        ("scandinavian", "33355", "two_pairs", 16),
        ("scandinavian", "33355", "one_pair", 10),
        ("scandinavian", "22333", "full_house", 13),
        ("scandinavian", "23456", "small_straight", 0),
        ("yacht", "33333", "four_of_a_kind", 12),
        ("yacht", "33333", "full_house", 0),
        ("yacht-dice", "33333", "full_house", 15),
    ],
)
def test_scores(rules, faces, row, points):
    assert score(row, dice(faces), rules) == Card(rules=rules).options(dice(faces))[row] == points


def test_a_forced_joker_goes_in_its_own_row():
    card = Card({"yatzy": 50})
    assert card.options(FOURS) == {"fours": 20}
    assert card.write("fours", FOURS).total == 170
    with pytest.raises(IllegalMoveError, match="must go in fours"):
        card.write("chance", FOURS)


@pytest.mark.parametrize(("yatzy", "gain"), [(50, 140), (0, 40)])
def test_then_in_a_lower_row(yatzy, gain):
    card = Card({"yatzy": yatzy, "fours": 8})
    assert list(card.options(FOURS).values()) == [20, 20, 25, 30, 40, 20]
    assert card.write("large_straight", FOURS).total == card.total + gain


def test_and_at_last_as_a_zero():
    card = Card(dict.fromkeys(Rules().rows[2:], 0) | {"chance": 9})
    assert card.options(FOURS) == {"ones": 0, "twos": 0}


def test_free_choice_is_a_joker_only_once_its_own_row_is_filled():
    assert Card({"yatzy": 0}, "free-choice").options(FOURS)["full_house"] == 0
    options = Card({"yatzy": 0, "fours": 0}, "free-choice").options(FOURS)
    assert (options["full_house"], options["ones"]) == (25, 0)


def test_the_bonus_counts_at_once():
    card = Card({"sixes": 30, "fives": 25})
    assert (card.bonus, card.par) == (0, 22)
    card = card.write("fours", dice("44123"))
    assert (card.upper, card.bonus, card.total, card.par) == (63, 35, 98, 18)


def test_thirteen_yatzys_score_1575():
    card = Card()
    for face, row in [(6, "yatzy"), *enumerate(card.open_rows[:6], 1)]:
        card = card.write(row, [face] * 5)
    for row in card.open_rows:
        card = card.write(row, [6] * 5)
    assert card.total == 1575
    assert Card(card.points, extra_yatzys=12) == card


@pytest.mark.parametrize(
    ("points", "extra", "cause"),
    [
        ({"ones": 7}, 0, "ones cannot hold 7, only 0 to 5"),
        ({"full_house": 20}, 0, "full_house"),
        ({"chance": 0}, 0, "chance"),
        ({"twos": True}, 0, "twos"),
        ({"twos": 4.0}, 0, "twos"),
        ({"foors": 4}, 0, "did you mean fours"),
        ({"fours": 20}, 1, "points in yatzy"),
        ({"yatzy": 0, "fours": 20}, 1, "points in yatzy"),
        ({"yatzy": 50, "fours": 20}, 2, "only 1 other"),
    ],
)
def test_impossible_cards_are_refused(points, extra, cause):
    with pytest.raises(InvalidCardError, match=cause):
        Card(points, extra_yatzys=extra)


@pytest.mark.parametrize(
    "faces",
    [
        (1, 2, 3, 4),
        [1] * 6,
        [0] * 5,
        [7] * 5,
        [True] * 5,
        [1.0] * 5,
        "11111",
        5,
        {1, 2, 3, 4, 5},
        np.ones(5, bool),
    ],
    ids=repr,
)
def test_bad_dice_are_refused(faces):
    with pytest.raises(InvalidDiceError):
        score("chance", faces)


def test_numpy_rows_are_dice():
    assert score("chance", np.full(5, 6, np.uint8)) == 30


def test_values_are_frozen_and_survive_pickling_and_pasting():
    game = Game(["a"], Rules("yacht", bonus=5, rows={"odd": lambda dice: dice[0] % 2}), seed=1)
    game.roll()
    cards = [Card({"yatzy": 50, "ones": 5}, extra_yatzys=1), Card({"choice": 9}, "yacht")]
    names = {kind.__name__: kind for kind in (Card, Keep, Position, Rules, Write)}
    for value in [*cards, game.position, game.rules, Keep([6, 1]), Write("ones")]:
        for copy in (pickle.loads(pickle.dumps(value)), eval(repr(value), names)):
            assert (copy, hash(copy)) == (value, hash(value))
    for value, field in [
        (cards[0], "extra_yatzys"),
        (game.rules, "bonus"),
        (game.position, "dice"),
    ]:
        with pytest.raises(AttributeError):
            setattr(value, field, 1)
