"""The WebAssembly package gives Python's answers, bit for bit, and survives bad input."""

import json
import random
import re
import subprocess
import zlib

import pytest

import dicecore
from dicecore import yatzy
from support import PATIENCE, ROOT, random_rules, run

LEVELS = [level for level in yatzy.Level if level != "champion"]
ROLL = [1, 1, 6, 6, 6]


@pytest.fixture
def node(package):
    def run_calls(*calls):
        command = ["node", ROOT / "tests" / "wasm" / "node.js", package]
        printed = subprocess.check_output(
            command, input=json.dumps(calls), encoding="utf-8", timeout=10 * PATIENCE
        )
        return json.loads(printed)

    return run_calls


def positions(rules):
    """Every decision of some seeded games, in which half of the moves are random."""
    rng, easy = random.Random(1), yatzy.computer("easy")
    for number in range(4):
        game = yatzy.Game(["Ada"], rules, seed=1, game=number)
        while not game.over:
            if not game.position.dice:
                game.roll()
            now = game.position
            yield now
            game.play(rng.choice([rng.choice(now.moves), easy.choose(now)]))


def as_object(card):
    return card.points | {"extra_yatzys": card.extra_yatzys, "saved_rolls": card.saved_rolls}


def calls_and_answers(rules, more_positions=()):
    solver = yatzy.solve(rules, exact=False)
    yield ["get", "exact"], solver.exact
    yield ["expected"], solver.expected()
    for now in [*positions(rules), *more_positions]:
        card, dice, left = now.card, now.dice, now.rolls_left
        decision = [as_object(card), dice, left]
        yield ["expected", decision[0]], solver.expected(card)
        yield ["options", *decision], card.options(dice, rolls_left=left)
        yield ["advise", *decision], [move.to_dict() for move in solver.advise(now)]
        for level in LEVELS:
            yield ["choose", *decision, level], yatzy.computer(level).choose(now).to_dict()


def assert_same_answers(node, rules, given, more_positions=()):
    calls, answers = zip(*calls_and_answers(rules, more_positions), strict=True)
    assert len(calls) > 100
    assert node(["solve", given], *calls) == [None, *answers]


@pytest.mark.parametrize("preset", yatzy.ALL_PRESETS)
def test_a_preset_gives_pythons_answers(node, preset):
    # Random games seldom meet a joker or an extra payment.
    rules = yatzy.Rules(preset)
    alike, card = (4,) * rules.dice, yatzy.Card(rules=rules)
    jokers = []
    while card.open_rows:
        jokers.append(yatzy.Position((card,), 0, alike, (), 0))
        options = card.options(alike, rolls_left=0)
        card = card.write(max(options, key=options.get), alike, rolls_left=0)
    assert_same_answers(node, rules, preset, jokers)


@pytest.mark.parametrize("seed", range(12))
def test_house_rules_give_pythons_answers(node, seed):
    rules = random_rules(random.Random(seed))
    assert_same_answers(node, rules, yatzy.export_rules(rules))


def test_the_export_command_and_names_in_any_script(node):
    path = ROOT / "tests" / "data" / "release-420d856" / "house.toml"
    exported = json.loads(run("export", "--rules", path).stdout)
    assert_same_answers(node, yatzy.load_rules(path), exported)


def test_the_dice_are_pythons(node):
    rng = random.Random(1)
    rolls = [[rng.getrandbits(bits) for bits in (256, 64, 60)] for _ in range(200)]
    expected = [list(dicecore.DiceStream(seed, game).roll(n)) for seed, game, n in rolls]
    assert node(*(["roll", *map(str, roll)] for roll in rolls)) == expected
    assert node(["roll", 42, 0, 77]) == [[3, 5, 3, 6, 5]]


FULL = dict.fromkeys(yatzy.Rules("yacht").rows, 0) | {"choice": 5}
BAD_CALLS = [
    (["expected", {"Fours": 12}], "unknown_row"),
    (["expected", {"__proto__": 12}], "unknown_row"),
    (["expected", {"fours": 13}], "impossible_points"),
    (["expected", {"fours": "12"}], "impossible_points"),
    (["expected", {"fours": 12, "saved_rolls": 1}], "out_of_range"),
    (["expected", {"fours": 12, "extra_yatzys": 0.5}], "not_an_integer"),
    (["expected", [12]], "wrong_type"),
    (["expected", None], "wrong_type"),
    (["advise", {}, [1, 2, 3, 4], 2], "wrong_dice_count"),
    (["advise", {}, "11666", 2], "wrong_dice_count"),
    (["advise", {}, None, 2], "wrong_dice_count"),
    (["advise", {}, [1, 2, 3, 4, 7], 2], "out_of_range"),
    (["options", {}, [1, 2, 3, 4, 257], 2], "out_of_range"),
    (["advise", {}, ROLL, 3], "out_of_range"),
    (["advise", {}, ROLL], "not_an_integer"),
    (["advise", FULL, ROLL, 2], "card_full"),
    (["choose", {}, ROLL, 2, "champion"], "unknown_level"),
    (["roll", "-1", 0, 0], "out_of_range"),
    (["roll", 0, 0, str(2**60)], "out_of_range"),
    (["roll", 2**53, 0, 0], "not_an_integer"),
    (["solve", "../package"], "unknown_preset"),
    (["solve", {"preset": "standard"}], "not_an_export"),
    (["solve", None], "not_an_export"),
]


def test_bad_input_throws_an_error_with_a_code_and_the_solver_goes_on(node):
    calls, codes = zip(*BAD_CALLS, strict=True)
    _, *errors, mean, options = node(
        ["solve", "yacht"], *calls, ["expected", {"ones": None}], ["options", FULL, ROLL, 0]
    )
    assert errors == [{"error": code} for code in codes]
    assert (mean, options) == (yatzy.solve("yacht").expected(), {})


def test_a_card_that_play_cannot_reach(node):
    assert node(["solve", "forced-order"], ["expected", {"twos": 4}])[1] == {
        "error": "invalid_card"
    }
    unpaid = {"yatzy": 0, "fours": 20, "extra_yatzys": 1}
    assert node(["solve"], ["expected", unpaid])[1] == {"error": "invalid_card"}


def test_damaged_and_newer_exports(node):
    whole = yatzy.export_rules("generala")
    changed = json.loads(json.dumps(whole))
    changed["tables"]["scores"]["points"][0][0] += 1
    lacking = {key: value for key, value in whole.items() if key != "rows"}
    reordered = dict(reversed(whole.items()))
    answers = node(*(["solve", e] for e in (changed, lacking, whole | {"format": 2}, reordered)))
    assert answers == [*[{"error": "damaged_export"}] * 2, {"error": "newer_format"}, None]


def signed(exported):
    """An edited export with a checksum that fits."""
    contents = {key: value for key, value in exported.items() if key != "checksum"}
    text = json.dumps(contents, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return contents | {"checksum": zlib.crc32(text.encode())}


def test_a_table_too_large_for_32_bits_is_refused(node):
    exported = yatzy.export_rules("maxi-saved")
    exported["levels"][-1]["table"] = "exact"
    answers = node(["solve", signed(exported)], ["solve", "generala"], ["get", "exact"])
    assert answers == [{"error": "over_budget"}, None, True]


def test_no_tables_make_the_module_trap(node):
    rng, calls = random.Random(1), []
    for seed in range(300):
        exported = json.loads(json.dumps(yatzy.export_rules(random_rules(random.Random(seed % 9)))))
        holder, key = exported, "tables"
        while isinstance(holder[key], dict | list) and holder[key]:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not isinstance(holder[key], list):
            holder[key] = rng.choice([0, 1, 2, 7, 255, 1000, 2**16, 2**32 - 1, -2, 0.5, None])
        calls += [["solve", signed(exported)], ["expected"]]
    answers = node(["solve", "generala"], *calls)
    assert {"error": "invalid_rules"} in answers
    assert answers.count(None) > 50


def test_solving_again_and_again_frees_the_earlier_tables(package):
    program = f"""
        const {{ solve }} = await import({json.dumps((package / "dicecore.js").as_uri())});
        let peak = 0;
        for (let round = 0; round < 600; round++) {{
            await solve("generala");
            peak = Math.max(peak, process.memoryUsage().external);
        }}
        console.log(peak);
    """
    command = ["node", "--input-type=module", "--eval", program]
    # Each solver's memory is over 1 MiB, so keeping them all would take more than twice this.
    assert int(subprocess.check_output(command, timeout=PATIENCE)) < 300 * 2**20


def test_the_example_in_the_manual_prints_what_it_says(package):
    page = (ROOT / "docs" / "webassembly.md").read_text("utf-8")
    (program,) = re.findall(r"^```js\n(.*?)^```", page, re.S | re.M)
    command = ["node", "--input-type=module", "--eval", program]
    printed = subprocess.check_output(command, cwd=ROOT, encoding="utf-8", timeout=PATIENCE)
    assert printed.splitlines() == re.findall(r"; // (.*)", program)
