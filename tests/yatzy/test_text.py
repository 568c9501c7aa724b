import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicecore import AmbiguousInputError, DiceError
from dicecore.yatzy import Game, Keep, Rules, Write
from dicecore.yatzy.text import Command, parse, parse_card, view
from dicecore.yatzy.text._parse import VERBS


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
    with pytest.raises(DiceError) as refusal:
        parse(line)
    assert len(str(refusal.value)) < 80
    assert str(refusal.value).isprintable()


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
    assert lines[4].split() == ["Fours", ".", ".", "12"]
    assert lines[-1] == r"\x1b[2J: [1] *4* *4* [4] [3], holding 4 4, 2 rolls left"
