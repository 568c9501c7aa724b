"""Rules that are too large to solve at once, where the console shows estimates."""

import re
import sys

import pytest

from dicecore import yatzy
from support import late_card, run, typed_game

NOTE = "~ marks an estimate."


def limit_to_1_gb():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
@pytest.mark.parametrize("rules", yatzy.ALL_PRESETS)
def test_a_whole_game_against_champion_fits_in_1_gb(rules):
    moves, game = typed_game("hard", "champion", rules=rules)
    lines, turns = [], len(game.rules.rows)
    for move in moves:
        lines += ["hint", "why", "hint win"] * move.startswith("write") + [move]
    options = ("--rules", rules, "--level", "champion", "--seed", 1, "--coach")
    result = run("play", *options, lines=[*lines, "review"], preexec_fn=limit_to_1_gb)
    shown = " ".join(result.stdout.split())
    assert (result.returncode, result.stderr, "memory" in shown) == (0, "", False)
    assert (shown.count("Expected total"), shown.count("Chance to win")) == (turns, turns)
    assert len(re.findall("On average|only move", shown)) == turns
    assert f"{max(game.totals)} to {min(game.totals)}" in shown.split("Game over")[1]
    assert ("After round 0" in shown, "You played like" in shown) == (True, True)


def test_an_early_hint_is_marked_as_an_estimate(command, data):
    options = ("hint", 116666, "--rules", "maxi", "--why")
    found, shown = data(*options), command(*options).stdout
    assert (found["exact"], found["why"]["exact"]) == (False, False)
    assert f"~{found['moves'][0]['expected']:.2f}" in shown
    assert NOTE in shown
    assert not re.search(r"(?<![~\d])(?<!~[+-])\d+\.\d\d", shown)


def test_why_at_the_prompt_says_what_its_mark_means(play):
    assert NOTE in play("", "why", options="--rules maxi --solo --seed 42")


def test_exact_solves_what_would_be_estimated(command, data, tmp_path):
    cards = (late_card("maxi", open_rows) for open_rows in range(14, 20))
    card = next(card for card in cards if yatzy.table_bytes(card=card) > 16 * 2**20)
    position = yatzy.Position((card,), 0, (1, 1, 6, 6, 6, 6), (), 2)
    game = yatzy.Game(["Ada"], seed=1, start=position)
    game.play(yatzy.Keep((1,)))
    (path := tmp_path / "game.json").write_text(game.to_json())

    assert data("hint", position.code)["exact"] is False
    assert data("review", path)["players"][0]["exact"] is False
    assert NOTE in command("review", path).stdout
    hint, review = data("hint", position.code, "--exact"), data("review", path, "--exact")
    advice = yatzy.solve(card=card).advise(position)
    loss = next(option.loss for option in advice if option.move == yatzy.Keep((1,)))
    assert (hint["exact"], hint["moves"][0]["expected"]) == (True, advice[0].expected)
    assert (review["players"][0]["exact"], review["players"][0]["loss"]) == (True, loss)
    assert "~" not in command("review", path, "--exact").stdout
    assert data("hint", position.code)["exact"] is False


def test_the_coach_and_training_mark_estimates(command, play):
    shown = play("", "keep none", options="--rules maxi --solo --coach --seed 42")
    assert re.search(r"Coach: that gave up ~[\d.]+ points", shown)
    puzzle = next(yatzy.practice(rules="maxi", seed=1))
    result = command("train", "--rules", "maxi", "--seed", 1, lines=[str(puzzle.tempting)])
    assert f"That gives up {'' if puzzle.exact else '~'}" in result.stdout
