import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicecore import DiceError, InvalidRulesError
from dicecore.yatzy import Card, Game, Row, Rules, load_card, load_rules, score, solve
from dicecore.yatzy._rules.changes import KEYS
from dicecore.yatzy.text import parse_card
from support import dice

CLUB = Rules(bonus=40, rows={"two_pairs": "matched"})
CLUB_FILE = 'preset = "standard"\nbonus = 40\n\n[rows]\ntwo_pairs = "matched"\n'
CARD = Card({"full_house": 25, "fours": 20, "yatzy": 50}, extra_yatzys=1)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file.txt").write_bytes(text.encode(encoding, "replace"))
        return tmp_path / "file.txt"

    return save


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


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bonsu = 40", "'bonsu'; did you mean bonus"),
        ("preset = 'standrad'", "did you mean standard"),
        ("bonus = -1", "bonus must"),
        ("bonus = 1.5", "bonus must"),
        ("bonus = '1.000'", "bonus must"),
        ("bonus = true", "bonus must"),
        ("rolls = 11", "rolls must"),
        ("bonus_threshold = 106", "bonus_threshold is 106"),
        ("preset = 'yacht'\nbonus_threshold = 60", "bonus_threshold needs a bonus"),
        ("Bonus Threshold: 106", "bonus_threshold is 106"),
        ("name = 'a'\nbonus = forty", "line 2, near 'bonus = forty'"),
        ("joker = 'sometimes'", "joker"),
        ("joker = 'forced'\ndrop = ['yatzy']", "joker needs"),
        ("drop = ['chanse']", "drop: .* did you mean chance"),
        ("drop = ['chance']\nrows.chance = 5", "chance is in both"),
        ("rows.full_hose = 30", "rows.full_hose: .* did you mean full_house"),
        ("rows.yatzy = 1001", "rows.yatzy: points"),
        ("rows.x = {pattern = 'any'}", "rows.x: points is missing"),
        ("preset = 'maxi'\nrows.any = 1", "rows: .* 20 rows, not 21"),
        ("bonus = 1\nBonus = 2", "given twice"),
        ('{"bonus": 1, "bonus": 2}', "given twice"),
        ("\nbonus 40", "line 2"),
        ('{"bonus": 40,}', "not valid JSON"),
        ("", "empty"),
        pytest.param("#" * 300_000, "limit of 262,144", id="size"),
        pytest.param("a." * 2000 + "a = 1", "line 1 is past", id="line"),
        pytest.param('{"a":' * 30_000, "nested", id="deep"),
        pytest.param('{"a":' * 9 + "1" + "}" * 9, "nested", id="nested"),
    ],
)
def test_a_bad_rules_file_is_refused_by_name(saved, text, cause):
    with pytest.raises(DiceError, match=rf"file\.txt: .*{cause}"):
        load_rules(saved(text))


def test_a_function_must_give_points():
    with pytest.raises(InvalidRulesError, match=r"rows.half: the score of \(1, 1, 1, 1, 1\)"):
        Rules(rows={"half": lambda dice: sum(dice) / 2})


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
def test_files_read_the_same_however_they_are_saved(saved, encoding, newline):
    def resaved(text):
        return saved(text.replace("\n", newline), encoding)

    assert load_rules(resaved(f"# Åsa's club\n{CLUB_FILE}")) == CLUB
    assert load_card(resaved(json.dumps({**CARD.points, "extra_yatzys": 1}, indent=1))) == CARD
    game = Game(["a"], CLUB, seed=1)
    game.roll()
    assert Game.from_json(resaved(game.to_json()).read_bytes()).position == game.position


def test_a_file_pasted_from_a_chat(saved):
    assert load_rules(saved(f"```toml\n{CLUB_FILE}```\n".replace(" ", "\xa0"))) == CLUB


def test_keys_and_values_read_the_same_however_they_are_spelt(saved):
    assert load_rules(saved('{"Bonus": "40", "ROWS": {"Two Pairs": " Matched"}}')) == CLUB
    text = '"Full House" = 25.0\nFOURS = "20"\nYahtzee = 50\nextra-yatzys = 1\nones = ""'
    assert load_card(saved(text)) == CARD
    assert parse_card("Full House: 25; 4s=20 yatzy = 50, extra yatzys=1,") == CARD


@pytest.mark.parametrize(
    ("text", "cause"),
    [("foures=12", "did you mean fours"), ("aces=1,ones=2", "twice"), ("fours 12", "row=points")],
)
def test_a_bad_card_is_refused_by_name(text, cause):
    with pytest.raises(DiceError, match=cause):
        parse_card(text)


WORDS = st.text(max_size=3) | st.sampled_from(
    [*KEYS, *Row._fields, "yatzy", "ones", "any", "sum", "yacht", "forced", "extra_yatzys"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 70) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(WORDS, VALUES, max_size=2).map(json.dumps).map(str.encode) | st.binary())
def test_any_file_is_read_or_refused(tmp_path, data):
    (path := tmp_path / "any").write_bytes(data)
    for read in (lambda: solve(load_rules(path)).expected(), lambda: load_card(path).total):
        try:
            assert read() >= 0
        except DiceError as error:
            assert str(error).isprintable()  # noqa: PT017


@given(st.data())
def test_any_change_to_a_save_is_read_or_refused(data):
    game = Game(["a"], CLUB, seed=1)
    game.roll()
    game.hold(game.position.dice[:1])
    game.write("chance")
    save = json.loads(game.to_json())
    table = data.draw(st.sampled_from([save, save["rules"], *save["actions"]]))
    table[data.draw(st.sampled_from(list(table)))] = data.draw(VALUES)
    try:
        assert Game.from_json(json.dumps(save)).totals == tuple(save["totals"])
    except DiceError as error:
        assert str(error).isprintable()  # noqa: PT017
