"""Any rules at the prompt, real dice, positions, resigning and another game."""

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import dicecore
from dicecore import dropdead, yatzy
from support import late_card, small_rules

SHORT = small_rules("sixes", "full_house", "chance", bonus=0)


@pytest.fixture
def short(tmp_path):
    (path := tmp_path / "short.json").write_text(json.dumps(SHORT.to_dict()))
    return f"--rules {path}"


def saved(home):
    (path,) = home.glob("saves/*.json")
    return dicecore.load_game(path)


def seats(home, columns):
    with closing(sqlite3.connect(home / "records.sqlite3")) as database:
        return database.execute(f"SELECT {columns} FROM seats ORDER BY game, seat").fetchall()


def card(rules="standard", *, open_rows, **points):
    """A card with zeros in all its other rows."""
    rows = (row for row in yatzy.Rules(rules).rows if row not in open_rows)
    return yatzy.Card(dict.fromkeys(rows, 0) | points, rules)


def late(rules, players=2):
    mine = late_card(rules, open_rows=2)
    return yatzy.Position((mine,) * players, 0, (), (), 3 + mine.saved_rolls)


@pytest.mark.parametrize("rules", yatzy.ALL_PRESETS)
def test_every_preset_plays_from_a_late_position(play, rules):
    start = late(rules)
    game, lines = yatzy.Game(["You", "Hard"], seed=1, start=start), []
    for row in start.card.open_rows:
        game.roll()
        game.play(yatzy.Keep())
        game.write(row)
        game.play_turn("hard")
        lines += ["roll", "hint", "why", "keep none", "undo", row, "y", "rules", "review all", ""]
    shown = play(*lines, "review", options=f"{start.code} --seed 1 --level hard")
    assert f" {max(game.totals)}" in shown.split("Game over")[1].split(".")[0]
    assert all(words in shown for words in ["Gives up", "On average", "+ Luck", "a position'"])


@pytest.mark.parametrize("dice", [3, 4, 6])
def test_any_hand_plays_with_real_dice(play, dice, tmp_path, home):
    rules = small_rules("sixes", "chance", dice=dice, bonus=0, joker="none", extra_yatzy=0)
    (path := tmp_path / "hand.json").write_text(json.dumps(rules.to_dict()))
    lines = ["6" + "1" * (dice - 1), "keep 6", "6" * (dice - 1), "hint", "sixes", "1" * 7]
    shown = play(*lines, options=f"--real-dice --level expert --rules {path}")
    assert f"Roll {dice - 1} dice and type" in shown
    assert f"type the {dice} faces rolled, not 7" in shown
    assert saved(home).totals == (6 * dice, 0)


@pytest.mark.parametrize("rules", ["standard", "maxi", "maxi-saved"])
def test_people_never_wait_for_a_solve(play, rules):
    dicecore.free_tables()
    lines = ["", "keep none", "chance", "undo", "chance", "", "card", "resign"]
    assert "Kept as game 1" in play(*lines, options=f"--players Ada,Bo --rules {rules}")
    assert dicecore.held_tables() == ()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--rules maxi --memory 100KB", "--memory"),
        (f"--position {late('standard').code[:-1]}", "not a position's code"),
        (f"{late('standard').code} --players A,B,C", "for 2 players"),
        (f"{late('standard').code} --first you", "whose turn"),
        (f"drop-dead --position {late('standard').code}", "is for yatzy"),
    ],
    ids=range(5),
)
def test_a_game_that_cannot_be_played_is_refused_before_it_starts(command, home, options, reason):
    dicecore.free_tables()
    result = command("play", *options.split(), lines=["roll"])
    assert (result.returncode, result.stdout, reason in result.stderr) == (2, "", True)
    assert not list(home.glob("saves/*.json"))


def test_a_hint_past_the_budget_leaves_the_game_unmarked(play, home):
    dicecore.free_tables()
    shown = play("", "hint", "chance", options="--solo --rules maxi --memory 100KB")
    assert "--memory 1GB raises it" in shown
    assert "hinted" not in saved(home).notes
    assert "chance" in saved(home).position.card.points


@pytest.mark.parametrize("asked", ["hint", "why", "why chance", "review", "rules"])
def test_asking_marks_the_game(play, short, home, asked):
    lines = ["", asked, "chance", "", "sixes", "y", "", "full house", "y"]
    play(*lines, options=f"--solo --seed 42 {short}")
    assert seats(home, "hinted") == [(asked != "rules",)]


def test_why_compares_with_the_next_move_or_a_named_one(play):
    shown = play("why", "", "why", "why chance", "why undo", "why keep 6")
    advice = yatzy.solve().advise(yatzy.Card(), (1, 4, 4, 4, 3), 2)
    chance = next(option for option in advice if option.move == yatzy.Write("chance"))
    assert f"keep 4 4 4 gains {advice[1].loss:.2f} on {advice[1].move}" in shown
    assert f"keep 4 4 4 gains {chance.loss:.2f} on write chance (16)" in shown
    assert all(words in shown for words in ["Roll the dice first", "Expected a move", "Cannot"])


@pytest.mark.parametrize(("move", "verdict"), [("keep none", "fair gamble"), ("keep 4", "Best")])
def test_the_coach_allows_a_gamble_that_is_right_for_winning(play, move, verdict):
    # Only five sixes beat the rival, though 21 is more than a new roll gives on average.
    mine = card(open_rows=["chance"], sixes=6)
    rival = card(open_rows=[], chance=5, small_straight=30)
    start = yatzy.Position((mine, rival), 0, (4, 4, 4, 4, 5), (), 1)
    assert verdict in play(move, options=f"{start.code} --coach --players A,B --seed 1")


def test_a_row_and_its_points_are_a_turn_of_real_dice(play, home):
    lines = ["fours 13", "fours 12", "yatzy 50", "44412", "chance 20", "chance 15", "sixes 30"]
    shown = play(*lines, options="--real-dice")
    assert "Fours cannot hold 13" in shown
    assert "These dice score 15 in chance, not 20" in shown
    assert saved(home).totals == (12 + 50 + 15 + 30 + 100,)


def test_par_under_maxi_is_ahead_once_the_bonus_is_earned(play):
    lines = ["ones 3", "twos 8", "threes 12", "fours 16", "fives 15", "sixes 24"]
    last_sheet = play(*lines, options="--real-dice --rules maxi").rpartition("Upper sum")[2]
    assert ("Par +3" in last_sheet, "Bonus at 75 50" in last_sheet) == (True, True)


def test_the_sheet_shows_the_saved_rolls_that_are_left(play):
    shown = play("", "chance", "", *["keep none"] * 4, options="--solo --rules maxi-saved --seed 3")
    assert re.findall(r"Saved rolls (\d)", shown)[-5:] == ["2", "2", "2", "1", "0"]


def test_saved_rolls_are_asked_for(play, home):
    lines = ["fours 12", "3", "fours 12", "", "fours 12", "2", "fives 10", "4"]
    shown = play(*lines, options="--real-dice --rules maxi-saved")
    assert ("from 0 to 2, not 3" in shown, "Nothing written" in shown) == (True, True)
    assert saved(home).position.card.saved_rolls == 4


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ("--level expert", ["12346", "keep 6", "1234", "chance", "12666", "66", "fours 12"]),
        ("--players A,B,C", ["fours 12", "resign", "66666", "hold 6", "yatzy"]),
        ("drop-dead --hold --players A,computer", ["11111", "bank", "66666", "66666", "22222"]),
    ],
)
def test_real_dice_go_back_a_line_at_a_time(play, home, options, lines):
    histories = []
    for number, line in enumerate([None, *lines]):
        play(*[line] * bool(number), options="--resume" if number else f"{options} --real-dice")
        histories.append(saved(home).history)
    for history in reversed(histories[:-1]):
        assert "Undone" in play("undo", options="--resume")
        # A computer's hold is on record only once it has rolled.
        assert [e for e in saved(home).history if e.kind != "hold" or not e.player] == [
            e for e in history if e.kind != "hold" or not e.player
        ]
    assert "nothing to undo" in play("undo", options="--resume")


@pytest.mark.parametrize("game", ["yatzy", "drop-dead"])
def test_resigning(play, game, home):
    assert "wins by resignation. Seed: 1 " in play("resign", options=f"{game} --seed 1").replace(
        " Type review, again, or Enter to finish>", ""
    )
    assert "You stop at 0" in play("resign", options=f"{game} --solo")
    shown = play("resign zed", "resign bo", "resign bo", options=f"{game} --players Ada,Bo,Cy")
    assert (shown.count("Unknown player"), saved(home).position.out) == (2, (1,))
    assert seats(home, "outcome, resigned") == [("loss", 1), ("win", 0), (None, 1)]


def test_only_the_word_again_starts_another_game(play, short, home):
    lines = ["", "chance", "", "sixes", "y", "", "full house"]
    for leftover in (["y", "yes", "roll", "a", "n"], ["", "again"]):
        shown = play(*lines, "y", *leftover, options=f"--solo --seed 42 {short}")
        assert shown.count("Yatzy (") == 1
    shown = play(*lines, "y", "set rules yacht", "again", options=f"--solo --seed 42 {short}")
    assert "Yatzy (yacht)" in shown
    assert saved(home).commitment != yatzy.Game(["You"], seed=42).commitment
    shown = play("resign", "again", options="--resume")
    assert (shown.count("Yatzy (yacht)"), len(seats(home, "total"))) == (2, 4)


def test_a_piped_match_of_drop_dead_ends_with_no_prompt(play):
    shown = play(*[""] * 500, "again", options="drop-dead --rounds 1")
    assert ">" not in shown.split("Game over")[1]


def test_drop_dead_plays_and_hints_for_the_match(play, home):
    # On the last turn 38 is enough to bank for the mean, but loses to 60.
    assert dropdead.bank_from(dropdead.Rules(hold=True), 5) <= 38
    lines, options = ["66666", "66666", "bank", "66666", "11114"], "drop-dead --hold --rounds 1"
    play(*lines, options=f"{options} --real-dice --players A,computer")
    assert (saved(home).position.turn_score, "hinted" in saved(home).notes) == (38, False)
    shown = play("hint", options="--resume")
    assert "Throw. With ties shared, you win 27.8% if you throw and 0.0% if you bank." in shown
    assert saved(home).notes["hinted"]


def test_hint_win_says_whether_it_is_exact(play):
    two, three = (replace(late("yacht", n), dice=(6, 6, 6, 2, 3), rolls_left=2) for n in (2, 3))
    for start, best, mark in [
        (two, yatzy.solve_duel(two).advise(two)[0], ""),
        (three, yatzy.advise_win(three)[0], "~"),
    ]:
        shown = play("hint win", options=f"{start.code} --level easy")
        assert f"Chance to win {best.move} {mark}{best.probability:.2%}" in shown
        assert ("~ marks an estimate" in shown) == bool(mark)
    assert "nobody to beat" in play("", "hint win", options="--solo")
