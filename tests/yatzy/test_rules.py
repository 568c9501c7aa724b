import json
import pickle
import random
from fractions import Fraction

import pytest

from dicecore import (
    AmbiguousInputError,
    DiceError,
    IllegalMoveError,
    InvalidCardError,
    InvalidRulesError,
)
from dicecore.yatzy import ALL_PRESETS, Card, Keep, Row, Rules, odds, score, solve
from support import dice, random_rules


def test_rows_are_dropped_repriced_and_added():
    rows = {"full_house": "sum", "run": Row("two_to_six", 9), "top": max}
    rules = Rules(drop=["chance"], rows=rows)
    assert rules.rows[-3:] == ("yatzy", "run", "top")
    assert [score(row, dice("22333"), rules) for row in rows] == [13, 0, 3]
    joker = Card({"yatzy": 0, "fours": 0}, rules).options(dice("44444"))
    assert [joker[row] for row in rows] == [20, 9, 4]
    assert Rules.from_dict(json.loads(json.dumps(rules.to_dict()))) == rules


def test_rules_that_play_alike_are_equal():
    assert Rules(joker="none", extra_yatzy=0, name="Ours") == Rules("no-joker") != Rules()


def test_what_a_preset_brought_goes_with_its_rows():
    rules = Rules(drop=[*Rules().upper_rows, "yatzy"])
    assert (rules.bonus, rules.joker, rules.extra_yatzy) == (0, "none", 0)


def test_a_function_must_give_points():
    with pytest.raises(InvalidRulesError, match=r"rows.half: the score of \(1, 1, 1, 1, 1\)"):
        Rules(rows={"half": lambda dice: sum(dice) / 2})


def test_every_preset_differs():
    assert len({Rules(name).fingerprint for name in ALL_PRESETS}) == 11
    assert Rules("no-joker", joker="kniffel", extra_yatzy=50) == Rules("kniffel")
    assert Rules("scandinavian", order="forced", bonus_threshold=42) == Rules("forced-order")


def test_every_setting_tells_rules_apart():
    changes = [{}, {"order": "forced"}, {"saved_rolls": True}, {"first_roll": {"ones": 1}}]
    changes += [{"bonus_steps": {63: 35, 70: 36}}, {"dice": 6}, {"joker": "kniffel"}]
    rules = [Rules(**change) for change in changes]
    assert len(set(rules)) == len({each.fingerprint for each in rules}) == len(changes)
    assert Rules(bonus_steps={63: 35}, first_roll={"ones": 0}, dice=5, order="free") == Rules()


def test_rules_start_from_other_rules():
    mine = Rules(bonus_steps={60: 30, 70: 40}, drop=["chance"], rows={"run": Row("two_to_six", 9)})
    assert Rules(mine) == mine
    assert Rules(mine, bonus=50).bonus_steps == {60: 50}
    assert score("run", dice("23456"), Rules(mine, rows={"run": 11})) == 11
    undone = Rules(mine, bonus=35, bonus_threshold=63, drop=["run"], rows={"chance": "sum"})
    assert undone == Rules()


@pytest.mark.parametrize(
    ("changes", "parameter", "cause"),
    [
        ({"dice": 7}, "dice", "from 3 to 6"),
        ({"dice": 4}, "dice", "4 dice can never make full_house or large_straight"),
        ({"rows": {"villa": "sum"}}, "dice", "5 dice can never make villa"),
        ({"preset": Rules(rows={"top": max}), "dice": 6}, "dice", "top has its scores"),
        ({"dice": 6, "rows": {"yatzy": Row("five_alike", 50)}}, "joker", "all_alike"),
        ({"order": "upwards"}, "order", "free or forced"),
        ({"saved_rolls": 1}, "saved_rolls", "true or false"),
        ({"bonus": 35, "bonus_steps": {63: 35}}, "bonus_steps", "not both"),
        ({"bonus_steps": {63: 35, 71: 20}}, "bonus_steps", "must rise"),
        ({"bonus_steps": {63: 35, 106: 50}}, "bonus_steps", "reach only 105"),
        ({"bonus_steps": [63, 35]}, "bonus_steps", "a table"),
        ({"first_roll": {"ful_house": 5}}, "first_roll", "did you mean full_house"),
        ({"first_roll": {"chance": 5}, "drop": ["chance"]}, "first_roll", "needs chance"),
        ({"first_roll": {"yatzy": 951}}, "first_roll", "could pay 1,001"),
        ({"rows": {"chance": "sum+971"}}, "rows", "could pay 1,001"),
        ({"rows": {"chance": "sum-5"}}, "rows", "unknown points"),
        ({"rows": {"chance": {"points": 5, "joker": 9}}}, "rows", "joker is only for"),
        ({"rows": {f"r{n}": Row("any", 1) for n in range(20)}}, "rows", "33 .13 of .* 20 added"),
    ],
)
def test_contradictions_are_refused_by_name(changes, parameter, cause):
    with pytest.raises(InvalidRulesError, match=cause) as caught:
        Rules(**changes)
    assert caught.value.parameter == parameter


def test_maxi_scores_its_best_matching_dice():
    def scored(text):
        lower = list(Card(rules="maxi").options(dice(text)).items())[6:]
        return {row: points for row, points in lower if points and row != "chance"}

    pairs = {"one_pair": 12, "two_pairs": 22, "three_of_a_kind": 18, "full_house": 28}
    assert scored("666655") == pairs | {"four_of_a_kind": 24, "tower": 34}
    assert scored("666555") == pairs | {"villa": 33}
    assert scored("112266") == {"one_pair": 12, "two_pairs": 16, "three_pairs": 18}
    assert scored("654321") == {"small_straight": 15, "large_straight": 20, "full_straight": 21}
    assert (scored("222221").get("yatzy"), scored("222222")["yatzy"]) == (None, 100)


def test_the_row_for_five_alike_follows_the_size_of_the_hand():
    rules = Rules(dice=4, drop=["full_house", "large_straight"], rows={"yatzy": "sum+30"})
    card = Card(rules=rules).write("yatzy", dice("3333")).write("threes", dice("3333"))
    assert (card.points, card.total) == ({"threes": 12, "yatzy": 42}, 154)
    with pytest.raises(DiceError, match="expected 4 dice, not 5"):
        card.options(dice("33333"))


def test_kniffel_places_a_further_five_alike_only_while_it_pays():
    fours, rows = dice("44444"), ["fours", "three_of_a_kind", "four_of_a_kind", "chance"]
    assert Card({"yatzy": 50}, "kniffel").options(fours) == dict.fromkeys(rows, 20)
    assert len(Card({"yatzy": 0}, "kniffel").options(fours)) == 12
    late = Card(dict.fromkeys(rows, 20) | {"yatzy": 50}, "kniffel")
    assert late.options(fours) == dict.fromkeys(late.open_rows, 0)
    assert late.write("full_house", fours).total == late.total + 50
    unpaid = Card({"yatzy": 50}, Rules("kniffel", extra_yatzy=0))
    assert (list(unpaid.options(fours)), unpaid.write("fours", fours).extra_yatzys) == (rows, 0)


def test_a_five_alike_row_of_another_name_gets_the_joker_if_asked():
    renamed = {"drop": ["yatzy"], "rows": {"yams": Row("five_alike", 50)}}
    card = Card({"yams": 50, "fours": 0}, Rules(joker="forced", **renamed))
    assert card.write("large_straight", dice("44444")).total == 190
    assert (Rules(**renamed).joker, Rules(**renamed).extra_yatzy) == ("none", 0)


@pytest.mark.parametrize(
    ("joker", "points"), [({}, 0), ({"joker": 45}, 45), ({"joker": "sum"}, 20)]
)
def test_a_function_takes_a_joker_if_it_is_given_a_price(joker, points):
    rules = Rules(rows={"odd": {"points": lambda dice: 45 * (len(set(dice)) == 5), **joker}})
    assert Card({"yatzy": 0, "fours": 0}, rules).options(dice("44444"))["odd"] == points


def test_forced_order_offers_one_row():
    card = Card({"ones": 2}, "forced-order")
    assert card.options(dice("66666")) == {"twos": 0}
    with pytest.raises(IllegalMoveError, match="twos is next"):
        card.write("sixes", dice("66666"))
    with pytest.raises(InvalidCardError, match="threes cannot be filled before twos"):
        Card({"ones": 2, "threes": 3}, "forced-order")
    top = dict.fromkeys(Rules().rows[:12], 0) | {"yatzy": 50}
    with pytest.raises(InvalidCardError, match="only 0 other filled rows"):
        Card(top, Rules(order="forced"), extra_yatzys=1)


def test_a_write_saves_the_rolls_left():
    card = Card({"ones": 3}, "maxi-saved", saved_rolls=2)
    assert [card.write("twos", dice("222345"), rolls_left=n).saved_rolls for n in (0, 4)] == [0, 4]
    for left, cause in [(None, "rolls_left is required"), (5, "from 0 to 4")]:
        with pytest.raises(DiceError, match=cause):
            card.write("twos", dice("222345"), rolls_left=left)
    with pytest.raises(InvalidCardError, match=r"saved_rolls must .* 0 to 2"):
        Card({"ones": 3}, "maxi-saved", saved_rolls=3)


def test_a_first_roll_pays_more_where_the_dice_score():
    card = Card({"ones": 1}, Rules("generala", saved_rolls=True), saved_rolls=1)
    offers = [card.options(dice("22333"), rolls_left=left) for left in (3, 2)]
    assert [(each["full_house"], each["straight"]) for each in offers] == [(35, 0), (30, 0)]
    assert score("straight", dice("12345"), "generala", first_roll=True) == 25
    with pytest.raises(DiceError, match="rolls_left is required"):
        Card(rules="generala").options(dice("22333"))


def test_a_bonus_rises_in_steps():
    rules = Rules("no-joker", bonus_steps={63: 35, 71: 55, 78: 75})
    cards = [Card({"sixes": 30, "fives": 25, "fours": n}, rules) for n in (4, 8, 16)]
    cards += [cards[2].write("threes", dice("33312")), Card({"sixes": 0, "fives": 0}, rules)]
    shown = [(card.bonus, card.total, card.bonus_needs) for card in cards]
    assert shown == [(0, 59, 4), (35, 98, 8), (55, 126, 7), (75, 155, 0), (0, 0, None)]


def test_points_alone_can_be_written():
    card = Card({"yatzy": 50, "fours": 8})
    written = [
        ("fives", 10, False),
        ("fives", 25, False),
        ("chance", 20, False),
        ("chance", 20, True),
    ]
    gains = [card.write_points(r, n, alike=alike).total - card.total for r, n, alike in written]
    assert gains == [10, 125, 20, 120]
    with pytest.raises(IllegalMoveError, match="fives cannot hold 12, only 0, 5, 10, 15, 20 or 25"):
        card.write_points("fives", 12)
    # Five ones would have had to go in their own row.
    with pytest.raises(IllegalMoveError, match="chance cannot hold 5"):
        card.write_points("chance", 5)
    assert Card(rules="generala").write_points("straight", 25).total == 25
    assert Card(rules="maxi-saved").write_points("villa", 9, rolls_left=1).saved_rolls == 1


@pytest.mark.parametrize("seed", range(40))
def test_every_card_of_a_game_comes_back_equal(seed):
    rng = random.Random(seed)
    card = Card(rules=random_rules(rng))
    while card.open_rows:
        hand = rng.choices(rng.sample(range(1, 7), rng.choice([1, 2, 6])), k=card.rules.dice)
        left = rng.randrange(card.rules.rolls + card.saved_rolls)
        row, points = rng.choice(list(card.options(hand, rolls_left=left).items()))
        typed = card.write_points(row, points, alike=len(set(hand)) == 1, rolls_left=left)
        card = card.write(row, hand, rolls_left=left)
        read = Card.from_dict(json.loads(json.dumps(card.to_dict())))
        assert (card.points[row], card.total, hash(card)) == (points, read.total, hash(read))
        assert card == read == typed
    assert pickle.loads(pickle.dumps(card)) == card


@pytest.mark.parametrize("key", [*Card().to_dict(), "other"])
def test_a_bad_dict_of_a_card_is_refused(key):
    for junk in [None, "x" * 10**6, -1, 1.5, 10**5000, [[]], {1: 2}, dict.fromkeys(range(10**5))]:
        with pytest.raises(DiceError):
            Card.from_dict({**Card({"ones": 3}).to_dict(), key: junk})


def test_a_card_draws_itself_with_its_text_escaped():
    html = Card({"ones": 3}, Rules(name="<b>&"))._repr_html_()
    assert "<caption>&lt;b&gt;&amp;</caption>" in html
    assert '>Ones</td><td style="text-align:right">3<' in html


def test_odds_of_other_hands_and_of_saved_rolls():
    assert odds((), 1, "maxi")["full_straight"].chance == Fraction(720, 6**6)
    chased = odds(dice("666661"), 5, "maxi-saved")["yatzy"]
    assert chased == (1 - Fraction(5, 6) ** 5, Keep(dice("66666")))
    three = Rules("generala", dice=3, drop=["straight", "full_house", "four_of_a_kind"])
    assert odds(dice("455"), 1, three)["generala"].to_dict() == {
        "chance": 1 / 6,
        "fraction": "1/6",
        "keep": [5, 5],
    }


def test_first_roll_changes_only_the_rows_that_it_names():
    served = Rules("generala").first_roll
    more = Rules("generala", first_roll={"generala": 10})
    assert more.first_roll == served | {"generala": 10}
    assert solve(more).expected() == pytest.approx(149.170566, abs=5e-7)
    fewer = Rules(more, first_roll={"straight": 0}, drop=["full_house"])
    assert fewer.first_roll == {"four_of_a_kind": 5, "generala": 10}
    assert Rules("generala", first_roll={}) == Rules("generala")
    for rules in (more, fewer, Rules(fewer, rows={"full_house": 30})):
        assert Rules.from_dict(rules.to_dict()) == Rules(**rules.to_dict()) == rules


def test_first_roll_is_the_whole_table_in_a_dict():
    stored = {"preset": "generala", "first_roll": {"generala": 10}, "drop": ["straight"]}
    rules = Rules.from_dict(stored)
    assert rules.first_roll == {"generala": 10}
    assert rules.to_dict()["first_roll"] == {"full_house": 0, "four_of_a_kind": 0, "generala": 10}
    assert Rules.from_dict({"preset": "generala", "first_roll": {}}).first_roll == {}


def test_null_in_a_dict_is_refused_where_it_is_ambiguous():
    with pytest.raises(AmbiguousInputError, match="joker with no value"):
        Rules.from_dict({"joker": None})
    assert Rules.from_dict({"preset": "yacht", "joker": None}) == Rules("yacht")


@pytest.mark.parametrize(
    ("rules", "points", "par"),
    [
        ("maxi", [3, 8, 12, 16, 15, 24], 3),
        ("maxi", [3, 8], 0),  # 75 * 3 / 21 is 10.7
        ("maxi-saved", [3, 8, 12], -1),
        ("standard", [3, 4, 12], 1),
        ("forced-order", [1, 2], -3),
        (Rules(bonus_threshold=70), [3, 6, 9, 12, 15, 18], -7),
        (Rules(drop=["ones", "twos", "threes"], bonus_threshold=45), [12, 15, 12], -6),
    ],
)
def test_par_is_the_lead_over_an_even_pace(rules, points, par):
    assert Card(dict(zip(Rules(rules).upper_rows, points, strict=False)), rules).par == par


@pytest.mark.parametrize("hand", [5, 6])
@pytest.mark.parametrize("price", [25, "sum", "sum+5", "matched"])
def test_rules_that_play_differently_have_different_fingerprints(hand, price):
    flag = Rules("kniffel", dice=hand, five_alike_is_house=True, rows={"full_house": price})

    def house(dice):
        return score("full_house", dice, flag)

    kniffel = Rules("kniffel", dice=hand)
    different = [
        flag,
        Rules(kniffel, rows={"full_house": house}),
        kniffel,
        Rules(kniffel, rows={"chance": {"points": sum, "joker": "sum"}}),
    ]
    assert len({rules.fingerprint for rules in different}) == len(different)
    for rules, twin in [
        (flag, Rules(kniffel, rows={"full_house": {"points": house, "joker": price}})),
        (kniffel, Rules(kniffel, rows={"chance": sum})),
    ]:
        assert (rules, rules.fingerprint) == (twin, twin.fingerprint)
