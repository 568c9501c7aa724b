import json

import pytest

from dicecore import DiceError, DiceStream
from dicecore.yatzy import Card, Keep, Row, Rules, Solver, Write, solve
from naive import Naive
from support import DATA, dice, small_rules

POSITIONS = [json.loads(line) for line in (DATA / "positions.jsonl").read_text().splitlines()]
UPPER = Rules().upper_rows
FOUR_DICE = {"preset": "scandinavian", "dice": 4, "bonus": 0}


@pytest.mark.parametrize(
    ("rules", "mean"),
    [
        ("standard", 254.587728734496),
        ("free-choice", 254.589609481963),
        ("no-joker", 245.870774514112),
        ("scandinavian", 248.439989377855),
        ("yacht", 166.955067704572),
        ("yacht-dice", 191.774369188342),
        (Rules("yacht-dice", five_alike_is_house=False), 191.760879752165),
        (Rules("free-choice", joker="always"), 254.711272592478),
        (Rules("no-joker", extra_yatzy=100), 253.9702411898),
        (Rules("no-joker", five_alike_is_house=True), 245.9047283707),
        ("kniffel", 249.554784674),
        ("forced-order", 150.216796511),
        (Rules("forced-order", bonus_threshold=63), 122.558527396),
        ("generala", 149.113255132),
        (small_rules(*UPPER, "one_pair", "three_of_a_kind", "chance", **FOUR_DICE), 96.786074379),
        (small_rules("chance"), 70 / 3),
        (small_rules("chance", rolls=1), 17.5),
    ],
    ids=repr,
)
def test_the_mean_of_best_play(rules, mean):
    assert solve(rules).expected() == pytest.approx(mean, abs=1e-9)


@pytest.mark.parametrize("known", POSITIONS, ids=lambda known: f"{known['rules']}-{known['dice']}")
def test_independently_solved_positions(known):
    card = Card(known["card"], known["rules"], saved_rolls=known.get("saved_rolls", 0))
    solver = solve(card=card) if card.rules.dice == 6 else solve(card.rules)
    moves = {Write(row): value for row, value in known["score"].items()}
    moves |= {Keep(dice(faces)): value for faces, value in known["keep"].items()}
    advice = solver.advise(card, dice(known["dice"]), known["rolls_left"])
    assert solver.expected(card) - card.total == pytest.approx(known["to_come"], abs=1e-6)
    assert {a.move: a.expected - card.total for a in advice} == pytest.approx(moves, abs=1e-6)
    losses = sorted(max(moves.values()) - value for value in moves.values())
    assert [a.loss for a in advice] == pytest.approx(losses, abs=1e-6)


@pytest.mark.parametrize(
    "rules",
    [
        small_rules("twos", "large_straight", "yatzy", bonus_threshold=6),
        small_rules("ones", "sixes", "yatzy", preset="free-choice", bonus_threshold=20, rolls=4),
        small_rules("fives", rows={"low": lambda dice: dice[0]}, bonus_threshold=15, rolls=2),
    ],
)
def test_every_instruction_set_matches_a_naive_solver(rules, on_every_isa):
    naive, card = Naive(), Card(rules=rules)
    expected = naive.moves(card, dice("22256"), 1)
    for solver in on_every_isa(lambda: Solver(rules)):
        assert solver.expected() == pytest.approx(naive.value(card), abs=1e-11)
        advice = solver.advise(card, dice("22256"), 1)
        assert {a.move: a.expected for a in advice} == pytest.approx(expected, abs=1e-11)


def test_instruction_sets_and_threads_give_the_same_bits(on_every_isa):
    def advice(threads):
        solver, card = Solver(threads=threads), Card({"yatzy": 50, "sixes": 24})
        return [solver.advise(card, roll, 2) for roll in DiceStream(1).rolls(20)], solver.expected()

    expected = advice(1)
    assert all(result == expected for result in on_every_isa(lambda: advice(3)))


def test_sixteen_rows():
    # With one roll and rows that each pay for any dice, the order of play cannot matter.
    rows = {f"flat_{n}": Row("any", n) for n in range(1, 16)}
    rules = small_rules("chance", rows=rows | {"chance": 100}, rolls=1)
    assert len(rules.rows) == 16
    assert solve(rules).expected() == pytest.approx(220, abs=1e-9)


def test_ties_lose_nothing_and_fall_in_a_fixed_order():
    rules = small_rules("ones", "twos", rows={"ones": lambda _: 1, "twos": lambda _: 1}, bonus=0)
    advice = solve(rules).advise(Card(rules=rules), dice("11116"), 2)
    assert {a.loss for a in advice} == {0}
    assert [a.move for a in advice[:4]] == [Write("ones"), Write("twos"), Keep(), Keep([6])]


@pytest.mark.parametrize(
    ("card", "rolls_left", "cause"),
    [
        (Card(), 3, "rolls_left"),
        (Card(), -1, "rolls_left"),
        (Card(rules="yacht"), 1, "other rules"),
        (Card(dict.fromkeys(Rules().rows, 0) | {"chance": 5}), 1, "full"),
    ],
)
def test_refusals(card, rolls_left, cause):
    with pytest.raises(DiceError, match=cause):
        solve().advise(card, dice("12345"), rolls_left)
