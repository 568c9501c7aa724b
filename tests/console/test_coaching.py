"""`hint` with other cards and reasons, `review`, `train`, and analysis from a card."""

import json
import random
import re

import pytest

from dicecore import yatzy
from dicecore._console.commands import COMMANDS
from dicecore._store import records
from dicecore._store.session import Session
from support import ROOT, late_card, play_out, small_rules

RULES = small_rules("fives", "sixes", "full_house", "small_straight", "chance", "yatzy", bonus=0)


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "ours.json").write_text(json.dumps(RULES.to_dict()))
    return "--rules", tmp_path / "ours.json"


def keep_game(players, level="beginner", seed=1):
    game = yatzy.Game(players, RULES, seed)
    play_out(game, *[yatzy.computer(level)] * len(players))
    records.add(Session(game, (None,) * len(players)))
    return game


@pytest.mark.parametrize("words", ["11666 --why", "--why 11666", "--why 1 1 666", "11666 --why fh"])
def test_the_lines_of_why_add_up(words, command, rules):
    advice = yatzy.solve(RULES).advise(yatzy.Card(rules=RULES), (1, 1, 6, 6, 6), 2)
    named = next(option for option in advice if option.move == yatzy.Write("full_house"))
    loss = named.loss if "fh" in words and named.loss else advice[1].loss
    shown = command("hint", *words.split(), *rules).stdout
    parts = [float(points) for points in re.findall(r"^  .* ([+-]\d+\.\d\d)$", shown, re.M)]
    assert f"gains {loss:.2f}" in shown
    assert sum(parts) == pytest.approx(round(loss, 2), abs=1e-9)


def test_why_with_one_move(command):
    options = ("--rules", "forced-order", "--rolls-left", 0, "--why")
    assert "no other move" in command("hint", 11666, *options).stdout


def test_a_hint_against_a_finished_rival_is_exact(data, command, rules):
    # Only five alike can win, and one roll is left.
    card = "fives=0,sixes=0,fh=0,ss=0,chance=5"
    options = (16666, *rules, "--rolls-left", 1, "--card", card, "--rival", f"{card},yatzy=50")
    best, *_ = (found := data("hint", *options))["moves"]
    assert (found["exact"], best["keep"]) == (True, [6] * 4)
    assert best["probability"] == pytest.approx(1 / 6 / 2)
    assert "~" not in command("hint", *options).said
    assert data("hint", found["code"], *rules, "--win") == found


def test_a_hint_against_several_rivals_is_an_estimate(data, command, rules):
    options = ("hint", 11666, *rules, "--rival", "sixes=24", "--rival", "fives=5")
    found = data(*options)
    position = yatzy.Position.from_code(found["code"], rules=RULES)
    assert (position.totals, found["exact"]) == ((0, 24, 5), False)
    assert found["moves"][0]["probability"] == yatzy.advise_win(position)[0].probability
    assert f"~{found['moves'][0]['probability']:.2%}" in command(*options).said


@pytest.mark.parametrize("columns", [80, 60])
@pytest.mark.parametrize("players", [1, 2, 8])
def test_a_review_fits_the_screen(players, columns, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    keep_game([f"Alexandrina \u674e\u5c0f\u9f8d {seat}" for seat in range(players)])
    lines = command("review").stdout.splitlines()
    assert players < len(lines) <= 22
    assert max(len(line) + len(re.findall("[\u4e00-\u9fff]", line)) for line in lines) <= columns


def test_a_review_lists_every_mistake_with_a_code_that_hint_takes(command, data, rules):
    mistakes = yatzy.judge(keep_game(["Ada"])).verdicts[0].mistakes
    shown = command("review", "--all").stdout
    codes = re.findall(r"^  code +(\S+)", shown, re.M)
    assert codes == [mistake.position.code for mistake in mistakes]
    assert len(codes) == shown.count("\n  why ") == shown.count("\n  card ") > 1
    assert data("hint", codes[0], *rules)["moves"][0].items() > mistakes[0].best.to_dict().items()
    assert len(data("review", "--all")["players"][0]["reasons"]) == len(codes)


def test_training_starts_with_your_own_mistakes(command, data, rules):
    worst, second, *_ = yatzy.judge(keep_game(["Ada"])).verdicts[0].mistakes
    lines = ["", "nonsense", "keep 7", str(worst.move), str(second.best), "quit"]
    shown = command("train", *rules, lines=lines).said
    assert "1 of 10, from a game of yours" in shown
    assert f"That gives up {worst.loss:.2f}." in shown
    assert f"1 of 2 right. You gave up {worst.loss:.2f} points" in shown
    assert "of yours" not in command("train", *rules, "--fresh").stdout


def test_training_needs_no_stored_game(command, data, rules, home):
    options = ("train", *rules, "--seed", 1, "--count", 3)
    assert command(*options, lines=["skip"] * 3).stdout.count("Best is") == 3
    assert len(data(*options)["puzzles"]) == 3
    assert not home.exists()


def test_odds_and_simulate_start_from_a_card(command, data, rules):
    options = (*rules, "--card", "fives=10,sixes=12,fh=25,ss=0,chance=20")
    chance = 0.046029  # of five alike within a turn
    assert data("odds", *options)["mean"] == pytest.approx(67 + 50 * chance, abs=1e-4)
    row = f"Yatzy {50 * chance:.2f} {50 * (chance * (1 - chance)) ** 0.5:.2f} {1 - chance:.2%}"
    assert row in command("odds", "yatzy", "--level", "expert", *options).said
    assert list(data("odds", 11666, *options)["rows"]) == ["yatzy"]
    games = data("simulate", *options, "--games", 1000, "--seed", 1)
    assert (games["min"], games["max"]) == (67, 117)


def test_a_match_by_seat_and_without_luck(command, data, rules):
    options = ("match", "expert", "easy", *rules, "--games", 501, "--seed", 1, "--remove-luck")
    found = data(*options)
    assert (found["starting"]["games"], found["second"]["games"]) == (251, 250)
    (low, high), (raw_low, raw_high) = found["luck_removed"]["interval"], found["interval"]
    assert high - low < (raw_high - raw_low) / 2
    assert f"Second {found['second']['wins']} " in command(*options).said


@pytest.mark.parametrize("preset", yatzy.ALL_PRESETS)
def test_every_preset_from_a_late_card(preset, data):
    rules = yatzy.Rules(preset)
    card = late_card(rules, open_rows=2)
    options = ("--rules", preset, "--card", json.dumps(card.to_dict()))
    mean = yatzy.solve(card=card).expected()
    assert data("solve", *options)["expected"] == pytest.approx(mean)
    assert data("odds", *options)["mean"] == pytest.approx(mean)
    low, high = data("simulate", *options, "--games", 2000, "--seed", 1)["interval"]
    assert low - (high - low) < mean < high + (high - low)
    assert data("hint", "6" * rules.dice, *options, "--why")["why"]["loss"] >= 0
    assert data("settings", "rules", preset)["rules"] == {"preset": preset}


def test_the_manual_names_every_key_of_every_command(data, rules):
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8").partition("## JSON")[2]
    rows = re.findall(r"^\| (.*?) \| (.*) \|$", manual, re.M)
    keep_game(["Ada", "Bo"])
    few = ("--games", 9, "--remove-luck", *rules)
    calls = {
        "hint": [(11666, "--why", *rules)],
        "solve": [("--target", 99, *rules)],
        "odds": [rules, ("--against", "easy", "--simulate", 9, *rules), ("drop-dead",)],
        "simulate": [few],
        "match": [few],
        "train": [("--count", 1, *rules)],
        "audit": [("--rolls", 10_000)],
        "verify": [("last",)],
    }
    for name in COMMANDS.keys() - {"play", "web", "export"}:
        told = " ".join(keys for of, keys in rows if of.startswith((f"`{name}", "Distribution")))
        for arguments in calls.get(name, [()]):
            assert [key for key in data(name, *arguments) if f"`{key}`" not in told] == [], name


def test_why_does_not_promise_points_in_the_row_that_a_turn_fills(command):
    shown = command("hint", "11666", "--why").said
    assert "most often fills" in shown
    assert "with points or a zero" in shown


def test_training_gives_hints_and_does_not_score_after_one(command, rules):
    best = next(yatzy.practice(rules=RULES, seed=1)).best
    lines = ["hint", "why", str(best.move)]
    shown = command("train", *rules, "--seed", 1, "--count", 1, lines=lines).said
    assert f"{best.expected:.2f} best" in shown
    assert "On average" in shown
    assert shown.endswith("Right. After a hint it is not scored.")


def test_training_reads_lines_as_a_game_does(command, rules):
    points = next(yatzy.practice(rules=RULES, seed=1)).position.options
    row = next(iter(points))
    lines = ["rules", "f", f"{row} 99", f"{row} {points[row]}"]
    shown = command("train", *rules, "--seed", 1, "--count", 1, lines=lines).said
    assert "A turn has up to 3 rolls" in shown
    assert "could be fives or full house" in shown
    assert f"These dice score {points[row]} in {row.replace('_', ' ')}, not 99" in shown
    assert " of 1 right" in shown


def mixed_game(seed):
    """A game that may have real dice, typed points, stand-ins and a resignation."""
    rng, real_dice = random.Random(seed), seed % 2 == 1
    names = ["Ada", "Bo", "Cy"][: 1 + seed % 3]
    game = yatzy.Game(names, RULES, None if real_dice else seed, real_dice=real_dice)

    def faces(count):
        return rng.choices(range(1, 7), k=count) if real_dice else None

    while not game.over:
        now, luck = game.position, rng.random()
        if now.dice:
            move = rng.choice([rng.choice(now.moves), yatzy.computer().choose(now)])
            game.play(move, faces(5 - len(move.faces)) if isinstance(move, yatzy.Keep) else None)
        elif luck < 0.05 and now.turn > 2:
            game.resign(now.player)
        elif luck < 0.3 and real_dice:
            row = now.card.open_rows[0]
            game.write_points(row, yatzy.score(row, (1, 2, 5, 6, 6), RULES))
        elif luck < 0.3:
            game.play_turn("easy", stand_in=True)
        else:
            game.roll(faces(5))
    return game


@pytest.mark.parametrize("seed", range(18))
def test_the_screen_the_json_and_the_library_agree_on_luck_and_loss(seed, command, data, tmp_path):
    game, path = mixed_game(seed), tmp_path / "game.json"
    path.write_text(game.to_json())
    found, lines = data("review", path), command("review", path).stdout.splitlines()
    for seat, review in enumerate(yatzy.review(game)):
        player, verdict = found["players"][seat], found["judgement"]["verdicts"][seat]
        assert "resembles" not in player
        assert (player["luck"], player["loss"]) == (review.luck, review.loss)
        assert verdict["luck"] == pytest.approx(review.luck)
        assert verdict["loss"] + verdict["gambled"] == pytest.approx(review.loss)
        total, expected, luck, *losses = map(float, lines[1 + seat].split()[1:])
        assert (luck, sum(losses)) == pytest.approx((review.luck, review.loss), abs=0.101)
        assert total == pytest.approx(expected + luck - sum(losses), abs=0.251)


def test_the_chance_of_winning_has_round_numbers(command):
    game = keep_game(["Ada", "Bo"])
    ends = [event.position for event in game.history if event.kind == "write" and event.player]
    chances = " ".join(f"{100 * yatzy.win_chances(position)[0]:.0f}" for position in ends)
    shown = command("review").said.replace("~", "")
    assert re.search(rf"After round 0 1 2 3 4 5 6 Ada, % to win \d+ {chances} ", shown)


def test_a_gamble_is_explained_by_its_two_chances(command, tmp_path):
    # Only a total of 30 in chance beats Bo, so Ada rolls again although 21 is above average.
    rules = small_rules("sixes", "chance", bonus=0)
    cards = (yatzy.Card({"sixes": 6}, rules), yatzy.Card({"sixes": 30, "chance": 5}, rules))
    game = yatzy.Game(["Ada", "Bo"], seed=1, start=yatzy.Position(cards, 0, (4, 4, 4, 4, 5), (), 1))
    game.play(yatzy.Keep())
    (path := tmp_path / "game.json").write_text(game.to_json())
    shown = command("review", path, "--all").said
    assert re.search(r"1 gamble, right for winning.* why wins [^%]*% of the time, against", shown)
