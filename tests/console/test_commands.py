import json
import re
from dataclasses import replace

import numpy as np
import pytest

from dicecore import DiceStream, dropdead, yatzy
from dicecore._console.commands import COMMANDS
from dicecore._console.main import parse_arguments
from support import finished_game, run


def test_help_lists_every_command():
    listed = re.findall(r"^    (\w+)  ", run("--help").stdout, re.M)
    assert listed == list(COMMANDS)
    assert {"play", "hint", "records"} < set(listed)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_parses(name, command):
    example = command(name, "--help").stdout.partition("example:\n  dicecore ")[2].split()
    assert example[0] == name
    assert parse_arguments(example).run


def test_hint(data, tmp_path):
    (tmp_path / "card.toml").write_text("Fours: 12\nFull House = # open\nfive of a kind = 50")
    advice = yatzy.solve().advise(yatzy.Card({"fours": 12, "yatzy": 50}), (1, 1, 6, 6, 6), 1)
    for card in ("fours=12,yatzy=50", tmp_path / "card.toml"):
        moves = data("hint", "1", "1,6", "--rolls-left", 1, "6-6", "--card", card)["moves"]
        assert [move["expected"] for move in moves] == [option.expected for option in advice]
    assert moves[0]["keep"] == [6, 6, 6]
    assert "keep 6 6 6" in run("hint", "11666").stdout


def test_hint_takes_a_code(command, tmp_path):
    (path := tmp_path / "ours.toml").write_text("preset = 'yacht'\nrolls = 4")
    card = yatzy.Card({"fours": 12}, yatzy.load_rules(path))
    waiting = yatzy.Position((yatzy.Card(rules=card.rules), card), 1, (), (), 4)
    rolled = replace(waiting, dice=(1, 1, 6, 6, 6), rolls_left=3)
    typed = command("hint", 11666, "--card", "fours=12", "--rules", path).stdout
    assert "with 3 rolls left, 12 points" in typed
    assert command("hint", rolled.code, "--rules", path).stdout == typed
    assert command("hint", waiting.code, 11666, "--rules", path).stdout == typed
    for words, cause in [
        ([rolled.code], "house rules"),
        ([rolled.code[:-1], "--rules", path], "changed or missing"),
        ([rolled.code, "--rules", path, "--card", "ones=1"], "--card does not go"),
        ([rolled.code, 11666, "--rules", path], "has its dice"),
        ([waiting.code, "--rules", path], "give the dice"),
    ]:
        assert cause in command("hint", *words).stderr


def test_hint_and_solve_for_a_target(data):
    chase = yatzy.solve_target(200, "yacht")
    best = chase.advise(yatzy.Card(rules="yacht"), (1, 1, 6, 6, 6), 2)[0]
    options = ("--rules", "yacht", "--target", 200)
    assert data("hint", "11666", *options)["moves"][0]["probability"] == best.probability
    assert data("solve", *options)["probability"] == chase.probability()


@pytest.mark.parametrize(("target", "state"), [(2000, "out of reach"), (12, "already reached")])
def test_a_hint_for_a_settled_target_is_for_the_mean(target, state):
    options = ("hint", "11666", "--rules", "yacht", "--card", "fours=12")
    heading, moves = run(*options, "--target", target).stdout.split("\n\n")
    assert f"{target} is {state}" in " ".join(heading.split())
    assert moves == run(*options).stdout.split("\n\n")[1]


def test_solve_under_house_rules(data, tmp_path):
    (tmp_path / "ours.json").write_text('{"preset": "no-joker", "extra_yatzy": 100}')
    found = data("solve", "--rules", tmp_path / "ours.json")["expected"]
    assert found == pytest.approx(253.9702411898, abs=1e-9)


def test_odds(data, tmp_path):
    assert data("odds")["rows"]["yatzy"]["fraction"] == "1/1296"
    assert (
        data("odds", "yatzy", "23455", "--rolls-left", 2)["rows"]["large_straight"]["fraction"]
        == "5/9"
    )
    found = data("odds", "--level", "easy", "--against", "beginner", "--plot", tmp_path / "a.svg")
    assert found["against"]["share"] == pytest.approx(0.67, abs=0.005)
    assert "<svg" in (tmp_path / "a.svg").read_text()
    assert data("odds", "drop-dead")["fraction"] == "837242/52117"
    held = data("odds", "drop-dead", "--hold", "--turns", 2, "--simulate", "1e5", "--seed", 1)
    assert [row["bank_from"] for row in held["by_dice"]] == [35, 31, 25, 16, 7]
    assert held["distribution"]["simulated_mean"] == pytest.approx(2 * 9.067, abs=0.3)


def test_simulate_and_match(data):
    options = ("--games", "1,000", "--seed", "0x10")
    assert data("simulate", "hard", *options)["mean"] == yatzy.simulate("hard", 1000, seed=16).mean
    turns = dropdead.simulate(dropdead.Rules(mud=True), 1000, seed=16)
    assert data("simulate", "drop-dead", "--mud", *options)["mean"] == turns.mean()
    assert (
        data("match", "hard", "easy", *options)["share"]
        == yatzy.match("hard", "easy", 1000, seed=16).share
    )
    drawn = data("simulate", "--games", 1)
    assert data("simulate", "--games", 1, "--seed", drawn["seed"]) == drawn


def test_roll(data, tmp_path):
    rolls, options = DiceStream(7).rolls(300_000, 5), ("roll", 300_000, "--seed", 7, "--start", 5)
    assert data(*options)["rolls"] == rolls.tolist()
    assert run(*options).stdout.split() == list(map(str, rolls.ravel()))
    for name, load in [
        ("r.npy", np.load),
        ("r.csv", lambda path: np.loadtxt(path, delimiter=",")),
        ("r.json", lambda path: json.loads(path.read_text())["rolls"]),
    ]:
        run(*options, "--output", tmp_path / name)
        assert "exists" in run("roll", "--output", tmp_path / name).stderr
        assert np.array_equal(load(tmp_path / name), rolls)


def test_audit(data):
    found = data("audit", "--seed", 1)
    assert (found["passed"], sum(found["faces"])) == (True, 10_000_000)


def test_review_and_verify(data, tmp_path):
    game, path = finished_game("easy", "expert", seed=1), tmp_path / "game.json"
    path.write_text(game.to_json(), "utf-16")
    losses = [player["loss"] for player in data("review", path)["players"]]
    assert losses == [entry.loss for entry in yatzy.review(game)]
    assert "better" in run("review", path).stdout
    assert data("verify", path, "--commitment", game.commitment)["totals"] == list(game.totals)
    assert run("verify", path, "--commitment", DiceStream(2).commitment).returncode == 2
    save = json.loads(game.to_json())
    save["actions"][0]["roll"] = save["actions"][-1]["points"] = [6] * 5
    path.write_text(json.dumps(save))
    assert "game.json: action 1: roll is recorded as [6, 6, 6, 6, 6]" in run("verify", path).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hnit", "did you mean hint"),
        ("solve --rules=--", "-- cannot be a value"),
        ("hint 11666 --rival=--", "-- cannot be a value"),
        ("simulate --seed=--", "-- cannot be a value"),
        ("verify -- --", "-- cannot be a value"),
        ("odds drop-dead --plot a.nonsense", "a.nonsense"),
        ("hint 1166", "expected 5 dice"),
        ("hint 11667", "1 to 6"),
        ("hint 11666 --rolls-left 3", "--rolls-left must"),
        ("odds 11666 --rolls-left 9", "--rolls-left must"),
        ("odds --simulate 0", "--simulate must"),
        ("odds drop-dead --turns 0", "--turns must"),
        ("odds drop-dead --dice 11", "--dice must"),
        ("simulate drop-dead --games 0", "--games must"),
        ("match easy easy --threads 0", "--threads must"),
        ("solve --target -1", "--target must"),
        ("audit --rolls 5", "--rolls must"),
        ("roll --game -1", "--game must"),
        ("play --seed -1", "--seed must"),
        ("play drop-dead --ante -1", "--ante must"),
        ("hint 11666 --card ones=7", "ones"),
        ("hint 11666 --card missing.json", "missing.json"),
        ("solve --rules yatch", "did you mean yacht"),
        ("solve --rules .", "cannot read"),
        ("solve --\x1b[2J", "unrecognized"),
        ("simulate --games 1e30", "games"),
        ("simulate --games many", "whole number"),
        ("odds --mud", "--mud is for drop-dead"),
        ("odds drop-dead --killers 123456", "nobody could ever score"),
        ("odds drop-dead --plot nowhere/a.png", "nowhere"),
        ("roll --output nowhere/a.txt", "nowhere/a.txt: No such"),
        ("play --resume", "no unfinished game"),
        ("play --players 9", "1 to 8 players"),
        ("play --players Ada,Ada", "two players"),
        ("play --real-dice --seed 1", "no seed"),
        ("play drop-dead --handicap Zed", "unknown player"),
        ("records --export 3", "no finished game 3"),
        ("settings pace quick", "instant"),
        ("play --players Ada Bo", "commas"),
    ],
)
def test_an_error_is_one_line_and_status_2(arguments, cause, home, command):
    result = command(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert result.stderr.removesuffix("\n").isprintable()
    assert not home.exists()


WRITERS = {
    "odds drop-dead --plot chart": "chart.png",
    "odds --level easy --rules yacht --plot chart.": "chart.png",
    "simulate drop-dead --games 9 --plot chart.svg": "chart.svg",
    "simulate easy --games 9 --rules yacht --plot chart": "chart.png",
    "roll --output rolls": "rolls",
    "records --export last --output game": "game",
}


@pytest.mark.parametrize(("arguments", "name"), WRITERS.items())
def test_a_file_is_replaced_only_with_force(arguments, name, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("play", "--solo", lines=["resign"])
    (path := tmp_path / name).write_bytes(b"mine")
    result = command(*arguments.split())
    assert (result.returncode, result.stdout, path.read_bytes()) == (2, "", b"mine")
    assert f"{name} exists; --force replaces it" in result.stderr
    assert f" in {name}." in command(*arguments.split(), "--force").stdout
    assert path.read_bytes() != b"mine"
    assert {file.name for file in tmp_path.iterdir()} == {name, "home"}


def test_a_plot_that_cannot_be_drawn_leaves_the_old_file(command, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")  # This hides LaTeX, which the format needs.
    (path := tmp_path / "x.pgf").write_text("mine")
    result = command("odds", "drop-dead", "--plot", path, "--force")
    assert (result.returncode, result.stderr.count("\n"), path.read_text()) == (2, 1, "mine")
    assert "cannot draw x.pgf" in result.stderr


YACHT_CARD = yatzy.Card({"fours": 12}, "yacht")
YACHT_CODE = yatzy.Position((YACHT_CARD,) * 2, 0, (1, 1, 6, 6, 6), (), 2).code


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"{name} --card CARD --rules standard" for name in ("solve", "odds", "simulate")),
        "hint 11666 --card CARD --rules standard",
        "hint 11666 --rival CARD --rules standard",
        "hint CODE --rules standard",
        "hint CODE --rolls-left 1",
        "hint CODE --rival ones=1",
        "play CODE --rules standard",
        "play CODE --first you",
        "play CODE --solo",
        "play CODE --position CODE",
    ],
)
def test_a_flag_that_contradicts_a_card_or_a_code_is_an_error(arguments, command, tmp_path):
    (path := tmp_path / "card.json").write_text(json.dumps(YACHT_CARD.to_dict()))
    words = [{"CARD": path, "CODE": YACHT_CODE}.get(word, word) for word in arguments.split()]
    result = command(*words)
    assert (result.returncode, result.stdout) == (2, "")
    if arguments.endswith("--rules standard"):
        assert "yacht" in result.stderr
        assert command(*words[:-1], "yacht").returncode == 0
