import pytest
from hypothesis import given, strategies as st

from dicecore import AmbiguousInputError, DiceError, IllegalMoveError
from dicecore.yatzy import ALL_PRESETS, Card, Game, Keep, Position, Rules, Write
from dicecore.yatzy.text import (
    VERBS,
    Command,
    describe_row,
    describe_rules,
    joker_note,
    label,
    parse,
    parse_card,
    parse_dice,
    resolve,
    sheet,
    view,
)


@pytest.mark.parametrize(
    ("meaning", "lines"),
    [
        (Keep((3, 3, 5)), ["keep 335", "keep 3 3 5", "keep 3,3,5", "K 5-3-3", "keep [3, 3, 5]"]),
        (
            Keep((3, 3, 5)),
            ["keep \uff13\uff13\uff15", " k335\r", "\ufeffkeep 3, 3 and 5", "/keep 335"],
        ),
        (Keep(), ["keep none", "keep nothing"]),
        (Write("full_house"), ["Full House", "full-house", "fullhouse", "fh", "write FH", "full"]),
        (
            Write("three_of_a_kind"),
            ["3 of a kind", "3 of kind", "3k", "three_of_a_kind", "score 3k"],
        ),
        (Write("small_straight"), ["ss", "small"]),
        (Write("large_straight"), ["ls", "w large"]),
        (Write("yatzy"), ["yahtzee", "YATZY!"]),
        (Write("ones"), ["aces", "1s", "1's"]),
        (Write("sixes"), ["6s", "six"]),
        (Command("release", (6,)), ["release 6", "rel 6"]),
        (Command("hint", words="win"), ["hint win"]),
        (Command("quit"), ["q", "exit"]),
        (Command("dice", (6,)), ["6"]),
        (Command(""), ["", " \t"]),
    ],
)
def test_lines_as_people_type_them(meaning, lines):
    assert [parse(line) for line in lines] == [meaning] * len(lines)


@pytest.mark.parametrize(
    ("line", "candidates"),
    [
        ("s", "sixes, small_straight"),
        ("f", "fours, fives, four_of_a_kind or full_house"),
        ("three", "threes or three_of_a_kind"),
        ("write four", "fours or four_of_a_kind"),
    ],
)
def test_an_ambiguous_name_lists_the_candidates(line, candidates):
    with pytest.raises(AmbiguousInputError, match=candidates):
        parse(line)


@pytest.mark.parametrize(
    "line",
    [
        "²",
        "keep ²",
        "²s",
        "🎲",
        "\x1b[A",
        "keep",
        "reroll",
        "keep 7",
        "keep -1",
        "keep 3.5",
        "undo 2",
        "!",
    ],
)
def test_other_lines_get_a_short_printable_message(line):
    with pytest.raises(DiceError) as caught:
        parse(line)
    assert len(str(caught.value)) < 80
    assert str(caught.value).isprintable()


def test_a_huge_line_is_refused():
    with pytest.raises(DiceError, match="limit of 500"):
        parse("x" * 2**20)


def test_a_house_row_may_be_named_like_a_command():
    rules = Rules(rows={"roll": max, "hold_em": max})
    lines = ["roll", "write roll", "hold em"]
    assert [parse(line, rules) for line in lines] == [
        Command("roll"),
        Write("roll"),
        Write("hold_em"),
    ]


@given(
    st.lists(st.sampled_from([*VERBS, " ", "6", "s", "=", ","]) | st.text(max_size=4)).map("".join)
)
def test_any_text_is_read_or_refused(text):
    for read in (parse, parse_card):
        try:
            assert read(text) is not None
        except DiceError as error:
            assert str(error).isprintable()  # noqa: PT017


def test_the_view_shows_the_table_and_keeps_names_plain():
    game = Game(["\x1b[2J", "Bo"], seed=42)
    game.roll()
    game.hold((4, 4))
    lines = view(game.position, game.players).splitlines()
    assert lines[4].split() == ["Fours", "(12)", "."]
    assert lines[-1] == r"\x1b[2J: [1] *4* *4* [4] [3], holding 4 4, 2 rolls left"


def at(dice, held=(), card=None):
    return Position((card or Card(),), 0, parse_dice(dice), held, 1)


@pytest.mark.parametrize(
    ("line", "rules", "meaning"),
    [
        ("keep ⚀⚂⚄", "standard", Keep((1, 3, 5))),
        ("⚀\ufe0f 3\ufe0f\u20e3", "standard", Command("dice", (1, 3))),
        ("Kniffel", "standard", Write("yatzy")),
        ("yams", "yacht", Write("yacht")),
        ("yahtzee", "generala", Write("generala")),
        ("5k", "standard", Write("yatzy")),
        ("5k", "maxi", Write("five_of_a_kind")),
        ("6k", "maxi", Write("yatzy")),
        ("keep 12345", "maxi", Keep((1, 2, 3, 4, 5))),
        ("why keep 6 6", "standard", Command("why", words="keep 6 6")),
        ("Review ALL", "standard", Command("review", words="all")),
        ("resign", "standard", Command("resign")),
        ("res", Rules(rows={"rest": max}), Write("rest")),
        ("run 2", Rules(rows={"run": max, "run_2": min}), Write("run_2")),
    ],
)
def test_lines_under_other_rules(line, rules, meaning):
    assert parse(line, rules) == meaning


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("fours 12", ("fours", 12, False)),
        ("write 4s = 12", ("fours", 12, False)),
        ("3 of a kind: 20", ("three_of_a_kind", 20, False)),
        ("cha 20 alike", ("chance", 20, True)),
    ],
)
def test_a_row_and_its_points(line, meaning):
    said = parse(line)
    assert (said.verb, said.row, said.points, said.alike) == ("points", *meaning)


def test_a_whole_hand_cannot_be_kept():
    for line, rules in [("keep 12345", "standard"), ("keep 123456", "maxi")]:
        with pytest.raises(IllegalMoveError, match="leaves none to roll"):
            parse(line, rules)


def test_a_front_end_brings_its_own_words():
    labels = {"sixes": "Sexor", "full_house": "Kåk", "villa": "Hus", "Total": "Summa"}
    labels |= {"roll left": "slag kvar"}
    aliases = {"spara": "keep", "slå om": "reroll", "inga": "none", "y": "yatzy", "ångra": "undo"}
    lines = {
        "KÅK": Write("full_house"),
        "sex": Write("sixes"),
        "spara sexor": Keep((6, 6)),
        "spara inga": Keep(),
        "slå om 1 2": Keep((3, 6, 6)),
        "y": Write("yatzy"),
        "ång": Command("undo"),
        "keep 1": Keep((1,)),
    }
    position = at("61623")
    assert {n: resolve(n, position, labels=labels, aliases=aliases) for n in lines} == lines
    shown = view(position, labels=labels)
    assert all(words in shown for words in ("Sexor", "Kåk", "Summa", "1 slag kvar"))
    with pytest.raises(AmbiguousInputError, match="both"):
        parse("x", labels={"ones": "Par", "twos": "par"})


@pytest.mark.parametrize(
    ("line", "held"),
    [("hold 6", (6, 6)), ("hold 6 6 1", (1, 6, 6)), ("release 6", ()), ("release all", ())],
)
def test_hold_and_release_give_all_that_is_then_held(line, held):
    assert resolve(line, at("61623", (6,))) == Command("hold", held)


@pytest.mark.parametrize("line", ["keep fours", "reroll 1 1", "hold 5", "release 1"])
def test_dice_that_are_not_there_are_refused(line):
    with pytest.raises(IllegalMoveError, match=r"the dice are \*6\* \[1\]"):
        resolve(line, at("61623", (6,)))


def test_rules_are_described():
    assert describe_row("yatzy", "maxi") == "six alike: 100"
    assert (
        describe_row("chance", Rules(rows={"chance": "sum+5"})) == "any dice: sum of all dice + 5"
    )
    assert "then 55 in all at 71" in describe_rules(Rules(bonus_steps={63: 35, 71: 55}), width=999)
    texts = {describe_rules(name).partition(".")[2] for name in ALL_PRESETS}
    assert len(texts) == len(ALL_PRESETS)
    assert max(len(line) for text in texts for line in text.splitlines()) <= 80


def test_the_joker_gets_a_note_only_where_it_applies():
    note = joker_note(at("44444", card=Card({"yatzy": 50, "chance": 9}, "kniffel")))
    assert note.startswith("Five alike again, which pays 50 more.")
    assert note.endswith("Here that means fours, three of a kind or four of a kind.")
    assert joker_note(at("44444", card=Card({"yatzy": 0}, "kniffel"))) == ""


def test_the_view_lines_up_wide_names():
    lines = view(at("61623"), ["太郎"]).splitlines()
    assert lines[:2] == [" " * 17 + "太郎 (now)", "Ones" + " " * 20 + "(1)"]


@pytest.mark.parametrize(("rolls_left", "shown"), [(4, "2"), (2, "2"), (1, "1"), (0, "0")])
def test_the_sheet_shows_the_saved_rolls_that_are_left(rolls_left, shown):
    card = Card({"ones": 3}, "maxi-saved", saved_rolls=2)
    position = Position((card, card), 1, parse_dice("616234"), (), rolls_left)
    assert sheet(position)[0][-1][:2] == ("Saved rolls", ("2", shown))


@pytest.mark.parametrize(
    "rules", [*ALL_PRESETS, Rules(rows={"run": max, "run_2": min, "run_6": max, "roll": sum})]
)
def test_every_printed_move_can_be_typed_back(rules):
    game = Game(["Ada"], rules, seed=1)
    game.roll()
    for move in game.position.moves:
        printed = [str(move)]
        if isinstance(move, Write):
            named = f"{label(move.row).lower()} ({game.position.options[move.row]})"
            printed += [f"write {named}", *[named] * (move.row != "roll")]
        assert [resolve(line, game.position) for line in printed] == [move] * len(printed)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ({"labels": {"ful_house": "Kåk"}}, "labels: .*did you mean full_house"),
        ({"labels": {"yahtzee": "Yams"}}, "labels: .*did you mean yatzy"),
        ({"labels": {"total": "Summa"}}, "labels: .*did you mean Total"),
        ({"aliases": {"spara": "kep"}}, "aliases: .*did you mean keep"),
    ],
)
def test_a_word_for_nothing_that_exists_is_refused(words, advice):
    with pytest.raises(DiceError, match=advice):
        parse("ones", **words)
    if "labels" in words:
        for show in (view, sheet):
            with pytest.raises(DiceError, match=advice):
                show(at("61623"), **words)


def test_nobody_is_to_roll_once_resignations_have_ended_the_game():
    game = Game(["Ada", "Bo", "Cy"], seed=1)
    game.resign(0)
    assert view(game.position, game.players).endswith("Bo to roll")
    game.resign(2)
    assert "to roll" not in view(game.position, game.players)


@pytest.mark.parametrize("read", [parse, parse_card, parse_dice])
def test_what_is_no_text_is_named_as_such(read):
    with pytest.raises(TypeError, match=r"expected a str, not \[6, 6\]"):
        read([6, 6])


@pytest.mark.parametrize("wrong", [["ones"], "ones", 3, {"ones": [1]}])
def test_words_of_the_wrong_type_are_a_type_error(wrong):
    position = Position((Card(),), 0, (6, 1, 6, 2, 3), (), 2)
    for call in (
        lambda: label([wrong]),
        lambda: parse("ones", labels=wrong),
        lambda: resolve("ones", position, aliases=wrong),
        lambda: sheet(position, labels=wrong),
        lambda: view(position, labels=wrong),
    ):
        with pytest.raises(TypeError):
            call()
