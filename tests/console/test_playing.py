"""Both games through a pipe."""

import io
import json
import re

import pytest
from hypothesis import given, settings, strategies as st

from dicecore import DiceStream, dropdead, yatzy
from dicecore._console.main import main
from dicecore.yatzy.text import VERBS
from support import QUICK_PRESETS, run, typed_game

ENTERS = [""] * 2000


def saved(home):
    (path,) = home.glob("saves/*.json")
    return yatzy.Game.from_json(path.read_text())


@pytest.mark.parametrize("rules", QUICK_PRESETS)
def test_a_whole_game(play, rules):
    lines, game = typed_game("easy", "hard", rules=rules)
    review = ["review"] * (rules == "standard")
    shown = play("commitment", *lines, *review, options=f"--seed 1 --level hard --rules {rules}")
    assert "{} to {}".format(*sorted(game.totals, reverse=True)) in shown.split("Game over")[1]
    assert shown.index(game.commitment) < shown.index("Game over") < shown.index("Seed: 1 ")
    assert ("You played like" in shown) == bool(review)


@pytest.mark.parametrize("game", ["yatzy", "drop-dead"])
def test_the_commitment_is_shown_only_when_asked_for(play, game):
    before, after = play("commitment", options=f"{game} --seed 42").split("> commitment")
    assert not re.search("[0-9a-f]{16}", before)
    assert DiceStream(42).commitment in after


def test_a_bare_row_with_real_dice_suggests_its_points(play, home):
    shown = play("yatzy", "fours", "yatzy 50", options="--real-dice")
    assert ("as in yatzy 50." in shown, "as in fours 12." in shown) == (True, True)
    assert saved(home).totals == (50,)


def test_a_printed_move_can_be_typed_back(play):
    assert "You write 16 in chance" in play("", "write chance (16)")


@pytest.mark.parametrize("options", ["--rounds 1", "--players 3", "--tie roll-off", "--target 30"])
def test_the_prompt_and_the_hint_of_drop_dead_give_one_chance(play, options):
    shown = play("", "hint", options=f"drop-dead --seed 42 --hold {options}")
    prompt, choice, throw, bank = re.search(
        r"\((\S+) to win\)> hint (\w+)\. .* win (\S+) if you throw and (\S+) if", shown
    ).groups()
    assert prompt == (bank if choice == "Bank" else throw)


def test_the_computer_waits_so_that_a_write_can_be_undone(play, home):
    shown = play("roll", "fours", "undo", "chance", "", "undo")
    assert "moves cannot be undone" in shown
    mine, theirs = saved(home).position.cards
    assert (dict(mine.points), len(theirs.points)) == ({"chance": 16}, 1)


def test_the_last_write_can_be_undone_until_the_seed_is_shown(play):
    lines, _ = typed_game("expert")
    last_write = lines[-1 - (lines[-1] == "y") :]
    shown = play(*lines, "undo", *last_write, "review", "undo", options="--solo --seed 1")
    before, after = shown.split("Seed: 1 ")
    assert "Undone" in before
    assert "The game is final" in after


def test_lines_that_must_not_move_the_game(play, home):
    lines = ["", "", "s", "f", "²", "🎲", "\x1b[A", "x" * 2**20, "444", "keep 6", "sixes", "", "y"]
    shown = play(*lines)
    assert len(shown) < 3000
    assert "Type keep 4 4 4" in shown
    assert (saved(home).position.rolls_left, saved(home).totals) == (2, (0, 0))


def test_holding_releasing_and_keeping(play, home):
    shown = play("roll", "hold 4", "hold 4 1", "release 1", "roll", "K 4-4", "sixes", "y")
    assert "*1* *4* *4* [4] [3] holding 1 4 4" in shown
    assert shown.count("You keep 4 4:") == 2
    assert saved(home).position.cards[0].points == {"sixes": 0}


def test_naming_the_dice_to_roll_or_every_die_of_a_face(play):
    shown = play("", "roll 1 3", "reroll 6", "reroll 1 3", "keep 6s", "keep fours")
    assert "Type keep 1 3 to keep those faces, or reroll 1 3" in shown
    assert "Cannot reroll 6" in shown
    assert "Cannot keep 6" in shown
    assert shown.count("You keep 4 4 4:") == 2


def test_errors_name_rows_as_the_card_does(play):
    assert "could be threes or three of a kind" in play("", "three")


def test_luck_is_compared_once_two_have_rolled(play):
    before, after = play("", "review", "chance", "", "review").split("You write")
    assert ("had the best luck" in before, "had the best luck" in after) == (False, True)


@pytest.mark.parametrize(
    ("options", "ignored"),
    [("--solo", True), ("--players 2", True), ("drop-dead", True), ("--players A,computer", False)],
)
def test_a_level_that_seats_nobody_is_pointed_out(play, options, ignored):
    assert ("--level is ignored" in play(options=f"{options} --level hard")) == ignored


def test_drop_dead_says_that_it_has_no_levels(play):
    assert "Drop Dead has no levels" in play(options="drop-dead --level hard")


def test_retyping_takes_back_what_a_computer_made_of_the_dice(play, home):
    lines = ["23456", "retype 2345", "retype 66666", "12345", "hold 1", "retype 11111"]
    shown = play(*lines, options="--real-dice --level expert --first computer")
    assert saved(home).totals == (0, 50)
    assert saved(home).position.dice == (1, 2, 3, 4, 5)
    assert "straight after" in shown
    shown = play("13346", "retype 13246", "1111", options="drop-dead --real-dice")
    assert "[1] [1] [1] [1] clean +4 4 4 2" in shown


def test_hints_and_the_coach(play):
    shown = play("roll", "hint", "hint win", "keep 1", options="--seed 42 --coach")
    assert "keep 4 4 4 261.45 best" in shown
    assert re.search(r"Chance to win keep 4 4 4 ~5\d\.\d\d%", shown)
    assert re.search(r"Coach: that gave up [\d.]+ points. Best was keep 4 4 4", shown)


def test_real_dice_with_a_joker(play, home):
    lines = [
        "66661",
        "keep 6666",
        "5",
        "retype 6",
        "yatzy",
        "44412",
        "keep 444",
        "44444",
        "chance",
        "4s",
    ]
    shown = play(*lines, options="--real-dice")
    assert "These dice are a joker" in shown
    assert "must go in fours" in shown
    assert saved(home).totals == (170,)


def test_real_dice_are_typed_for_the_computer_too(play, home):
    shown = play("12666", "66", options="--real-dice --level expert --first computer")
    assert "Expert keeps 6 6 6. Roll 2 dice for Expert" in shown
    assert saved(home).totals == (0, 50)


def test_people_and_computers_mix(play, home):
    play(
        "",
        "chance",
        "undo",
        "ones",
        "",
        "",
        "chance",
        options="--seed 42 --players Ada,easy,easy,Bo",
    )
    assert saved(home).players == ("Ada", "Easy", "Easy 2", "Bo")
    assert [len(card.points) for card in saved(home).position.cards] == [1, 1, 1, 1]


def test_settings_are_remembered_and_flags_override_them(play):
    play("set level easy", "set rules yacht", "set first computer")
    shown = play()
    assert "Yatzy (yacht): You and Easy" in shown
    assert "Easy's turn" in shown
    assert "Yatzy (yacht): You and Hard" in play(options="--level hard")
    assert json.loads(run("settings", "--json").stdout)["level"] == "easy"


def test_names_stay_plain_text(play):
    options = "--players [red]x[/],\x1b]0;hi\x07,';--"
    for shown in (
        play("", "chance", options=options),
        play(*ENTERS, options=f"drop-dead {options}"),
    ):
        assert r"[red]x[/], \x1b]0;hi\x07 and ';--" in shown
        assert shown.isprintable()
    assert r"[red]x[/]" in run("records").stdout
    assert "\x1b" not in run("records").stdout


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ("", {}),
        (
            "--dice 10 --killers 1,6 --mud --rounds 1",
            {"dice": 10, "killers": (1, 6), "mud": True, "rounds": 1},
        ),
        ("--target 100 --ante 5 --tie roll-off", {"target": 100, "ante": 5, "tie": "roll-off"}),
    ],
)
def test_a_match_of_drop_dead(play, options, rules):
    game = dropdead.Game(["You", "Computer"], dropdead.Rules(**rules), seed=3)
    throws = []
    while not game.over:
        throws.append(game.throw())
    shown = play(*ENTERS, options=f"drop-dead --seed 3 {options}")
    assert len(re.findall(r"[\])] +(?:clean|\w+ die)", shown)) == len(throws)
    assert "{} to {}".format(*sorted(game.totals, reverse=True)) in shown.split("Game over")[1]
    assert f"Your best single round: {max(game.scores[0])}" in shown
    assert "To win" in shown


def test_banking_and_handicaps(play):
    assert sum(DiceStream(42).roll(0)) == 16
    shown = play(
        "bank", "", "hint", "bank", "log", options="drop-dead --seed 42 --hold --handicap you=5"
    )
    assert "only right after a clean throw" in shown
    assert "Throw. With ties shared, you win" in shown
    assert "you would bank 35 or more with 5 dice" in shown
    assert shown.count("You bank 16, plus 5") == 2


LINES = st.sampled_from(
    [
        *VERBS,
        "",
        "",
        "",
        "ones",
        "chance",
        "keep 1",
        "hold 2",
        "12345",
        "66",
        "bank",
        "log",
        "hint win",
    ]
) | st.text(max_size=6)


@settings(max_examples=60)
@given(
    game=st.sampled_from(["yatzy --rules yacht", "drop-dead --hold"]),
    options=st.sampled_from(["--seed 1", "--real-dice --players a,easy", "--solo --seed 1"]),
    lines=st.lists(LINES.filter(lambda line: line != "quit"), min_size=20, max_size=60),
)
def test_any_input_leaves_a_game_that_resumes(
    game, options, lines, monkeypatch, capsys, tmp_path_factory
):
    monkeypatch.setenv("DICECORE_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    assert main(["play", *game.split(), *options.split()]) == 0
    shown = capsys.readouterr().out
    assert re.sub("[\n\u200c\u200d]", "", shown).isprintable()
    assert main(["play", "--resume"]) == (2 if "Kept as game" in shown else 0)


def test_only_a_person_is_offered_to_bank(command):
    options = ("drop-dead", "--hold", "--real-dice", "--players", "computer,Ada")
    shown = command("play", *options, lines=["11111", "22222", "11111"]).stdout
    offers = [line.split(",")[0] for line in shown.splitlines() if "or bank" in line]
    assert offers == ["Ada"]


@pytest.mark.parametrize(
    ("options", "listed"),
    [
        ("yatzy", {"undo", "commitment"}),
        ("yatzy --real-dice", {"undo", "retype"}),
        ("drop-dead", {"commitment"}),
        ("drop-dead --hold --real-dice", {"bank", "undo", "retype"}),
    ],
)
def test_help_lists_only_the_commands_that_work_in_this_game(command, options, listed):
    shown = command("play", *options.split(), lines=["help"]).stdout.split("> help")[1]
    assert set(re.findall("^(bank|undo|retype|commitment) ", shown, re.M)) == listed


@pytest.mark.parametrize("game", ["yatzy", "drop-dead"])
def test_again_says_that_it_needs_a_finished_game(play, game):
    assert "This game is not over" in play("again", options=game)


def test_why_is_understood_in_drop_dead(play):
    assert "if you bank" in play("", "why", options="drop-dead --hold --seed 42")
