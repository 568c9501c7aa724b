import json
import random
import unicodedata

import pytest
from hypothesis import given, strategies as st

from dicecore import DiceError
from dicecore.yatzy import ALL_PRESETS, Card, Game, Row, Rules, load_card, load_rules, solve
from dicecore.yatzy._rules.changes import KEYS
from dicecore.yatzy.text import parse_card
from support import random_rules

CLUB = Rules(bonus=40, rows={"two_pairs": "matched"})
CLUB_FILE = 'preset = "standard"\nbonus = 40\n\n[rows]\ntwo_pairs = "matched"\n'
CARD = Card({"full_house": 25, "fours": 20, "yatzy": 50}, extra_yatzys=1)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file.txt").write_bytes(text.encode(encoding, "replace"))
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("bonsu = 40", "'bonsu'; did you mean bonus"),
        ("preset = 'standrad'", "did you mean standard"),
        ("bonus = -1", "bonus must"),
        ("bonus = 1.5", "bonus must"),
        ("bonus = '1.000'", "bonus: 1.000 is ambiguous: write 1 or 1000"),
        ("bonus = 1,000", "bonus: 1,000 is ambiguous"),
        ("[rows]\nyatzy = 1.000", "rows.yatzy: 1.000 is ambiguous"),
        ("rows.yatzy = {points = 2.000}", "points: 2.000 is ambiguous"),
        ("bonus_steps = {63 = 1.000}", "bonus_steps.63: 1.000 is ambiguous"),
        ('{"extra_yatzy": 1.000}', "extra_yatzy: 1.000 is ambiguous"),
        ("bonus = forty", "bonus must .* not 'forty'"),
        ('{"joker": True}', "not valid JSON: line 1.*the form is"),
        ("dice = 4", "4 dice can never make full_house or large_straight"),
        ("bonus = true", "bonus must"),
        ("rolls = 11", "rolls must"),
        ("bonus_threshold = 106", "bonus_threshold is 106"),
        ("preset = 'yacht'\nbonus_threshold = 60", "bonus_threshold needs a bonus"),
        ("Bonus Threshold: 106", "bonus_threshold is 106"),
        ("name = 'a'\ndrop = [chance", "line 2, near 'drop = .chance'"),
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
        ('{"joker": null}', 'joker with no value is ambiguous: write "none"'),
        ("bonus =", "bonus with no value is ambiguous: write 0"),
        ('{"extra_yatzy": null}', "extra_yatzy with no value is ambiguous"),
        ('{"preset": "maxi-saved", "saved_rolls": null}', "saved_rolls with no value"),
        ("preset = generala\nfirst_roll = {}", "first_roll with no value is ambiguous"),
        ("rows.chance = '-sum'", "rows.chance: points '-sum' is ambiguous"),
        ("rows.chance = '\u2212matched + 5'", "rows.chance: .* is ambiguous"),
        ("rows.chance = 'sum*'", "rows.chance: .* is ambiguous"),
        ("dice = 1000\nrows.yahtzee = {pattern = five_alike, points = 1}", "dice must"),
        ("name = 1.10", "name must be .* in quotes"),
        pytest.param("#" * 300_000, "limit of 262,144", id="size"),
        pytest.param("a." * 2000 + "a = 1", "line 1 is past", id="line"),
        pytest.param('{"a":' * 30_000 + "1" + "}" * 30_000, "nested", id="deep"),
        pytest.param('{"a":' * 9 + "1" + "}" * 9, "nested", id="nested"),
    ],
)
def test_a_bad_rules_file_is_refused_by_name(saved, text, cause):
    with pytest.raises(DiceError, match=rf"file\.txt: .*{cause}"):
        load_rules(saved(text))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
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
    [
        ("foures=12", "did you mean fours"),
        ("aces=1,ones=2", "twice"),
        ("fours 12", "row=points"),
        ("yahtzee_bonus=100", "give extra_yatzys, the number"),
        ("Upper bonus=35", "leave it out"),
        ("total=35", "leave it out"),
        ("extra yatzis=1", "did you mean extra_yatzys"),
    ],
)
def test_a_bad_card_is_refused_by_name(text, cause):
    with pytest.raises(DiceError, match=cause):
        parse_card(text)


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        ("yahtzee", "did you mean yatzy"),
        ("aces", "mean ones"),
        ("extra_yatzys", "argument of Card"),
    ],
)
def test_a_card_says_what_to_write_for_an_unknown_row(row, advice):
    with pytest.raises(DiceError, match=advice):
        Card({row: 50})


@pytest.mark.parametrize(("load", "line"), [(load_card, "fours = 12"), (load_rules, "bonus = 40")])
def test_a_spreadsheet_is_refused_with_a_line_to_write(tmp_path, load, line):
    (path := tmp_path / "card.CSV").write_text("row,points\nfours,12\n")
    with pytest.raises(DiceError, match=rf"\.csv file cannot be read.* {line}"):
        load(path)


@pytest.mark.parametrize("name", ["2024", "2024-05-01"])
def test_a_name_may_look_like_a_number_or_a_date(saved, name):
    assert load_rules(saved(f"name = {name}")).name == name


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("preset = yacht # ours", Rules("yacht")),
        ("preset = Yahtzee\nbonus = 40.000\nrolls =", Rules(bonus=40)),
        ("five_alike_is_house = True\njoker = No", Rules(five_alike_is_house=True, joker="none")),
        (
            "preset = \u201cyacht\u201d\ndrop = [\u2018choice\u2019]",
            Rules("yacht", drop=["choice"]),
        ),
        ("name = Ada's, too\ndrop = chance, Yahtzee", Rules(drop=["chance", "yatzy"])),
        ("bonus = 40\n[rows.Two Pairs]\npoints = matched", CLUB),
        ("bonus = 40\nrows = { two pairs = { pattern = two_pairs, points = matched } }", CLUB),
        ("[rows]\nKniffel = 60", Rules(rows={"yatzy": 60})),
        ("[rows]\n5k = {pattern = 'five alike', points = 60}", Rules(rows={"yatzy": 60})),
        *(
            (f"rows.yahtzee = {{pattern = {pattern}, points = 60}}", Rules(rows={"yatzy": 60}))
            for pattern in ("five_of_a_kind", "five_alike", "all_alike")
        ),
        (
            '{"preset": "yacht", "rows": {"Yatzy": {"pattern": "all_alike", "points": 60}}}',
            Rules("yacht", rows={"yacht": 60}),
        ),
        (
            "preset = maxi\nrows.5k = {pattern = five_alike, points = 60}",
            Rules("maxi", rows={"five_of_a_kind": 60}),
        ),
        (
            "preset = generala\nfirst_roll = { generala = 10, straight = 0 }",
            Rules(
                "generala",
                first_roll={"straight": 0, "full_house": 5, "four_of_a_kind": 5, "generala": 10},
            ),
        ),
        ('{"preset": "yacht", "joker": null, "bonus": null}', Rules("yacht")),
        ("preset = maxi\n[rows]\n5k = 60", Rules("maxi", rows={"five_of_a_kind": 60})),
        ("Order: Forced\nSaved rolls: yes", Rules(order="forced", saved_rolls=True)),
        ("[bonus_steps]\n63 = 35\n71 = '55'", Rules(bonus_steps={63: 35, 71: 55})),
        (
            "[first roll]\nFH = 5\n[rows]\nyatzy = Sum + 30",
            Rules(first_roll={"full_house": 5}, rows={"yatzy": "sum+30"}),
        ),
    ],
)
def test_rules_files_as_people_write_them(saved, text, rules):
    assert load_rules(saved(text)) == rules


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("three", "three_of_a_kind"),
        ("house", "two_pairs"),
        ("yacht", "two_to_six"),
        ("generala", "five_alike"),
        ("five_of_a_kind", "five_of_a_kind"),
        ("जोड़ी", "one_pair"),
        ("två_par", "two_pairs"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_row_with_a_pattern_of_its_own_is_added(saved, name, pattern, form):
    text = f'[rows]\n{name} = {{ pattern = "{pattern}", points = "matched" }}'
    rules = load_rules(saved(unicodedata.normalize(form, text)))
    assert rules == Rules(rows={name: Row(pattern, "matched")})
    card = load_card(saved(unicodedata.normalize(form, f"{name} = 0")), rules)
    assert card.points == {name: 0}


def test_rows_that_differ_in_a_vowel_mark_are_two_rows():
    rules = Rules(rows={"जोड़ी": Row("one_pair", 1), "जोड़ा": Row("one_pair", 2)})
    assert parse_card("जोड़ा=2", rules).points == {"जोड़ा": 2}


def test_any_rules_dumped_load_equal(saved):
    rows = [Row("threes", "matched"), Row("five_alike", 9), max, {"points": min, "joker": "sum"}]
    names = ["three", "yahtzee", "twopairs", "a\u030a", "saved_rolls"]
    awkward = [Rules(rows={name: row}, first_roll={name: 1}) for name in names for row in rows]
    mixed = [random_rules(random.Random(seed)) for seed in range(30)]
    for rules in [*map(Rules, ALL_PRESETS), *awkward, *mixed]:
        assert load_rules(saved(json.dumps(rules.to_dict()))) == rules


def test_a_card_file_holds_saved_rolls_or_a_whole_dump(saved):
    card = Card({"ones": 3, "five_of_a_kind": 10}, "maxi-saved", saved_rolls=2)
    assert load_card(saved("Aces = 3\n5k = 10\nSaved rolls = 2"), "maxi-saved") == card
    assert load_card(saved(json.dumps(card.to_dict())), "maxi-saved") == card
    with pytest.raises(DiceError, match="other rules"):
        load_card(saved(json.dumps(card.to_dict())))
    with pytest.raises(DiceError, match="save no rolls"):
        parse_card("ones=3 saved_rolls=2")


@pytest.mark.parametrize("padding", ["\0", "\0\0\0", "\x1a"])
@pytest.mark.parametrize("text", ["bonus = 35\n", "rolls = 3\n", "{}"])
def test_padding_is_not_taken_for_a_wide_encoding(saved, text, padding):
    assert load_rules(saved(text + padding)) == Rules()


def test_a_comment_may_be_in_any_code_page(saved):
    assert load_rules(saved(f"# Клуб\n{CLUB_FILE}", "cp1251")) == CLUB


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
