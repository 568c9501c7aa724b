"""Exported rules. tests/wasm checks that the WebAssembly package reads them as Python means."""

import json

import pytest

import dicecore
from dicecore import yatzy
from support import ROOT, run


@pytest.mark.parametrize("preset", yatzy.ALL_PRESETS)
def test_an_export_is_plain_data_and_solves_nothing(preset):
    dicecore.free_tables()
    exported = yatzy.export_rules(preset)
    assert json.loads(json.dumps(exported)) == exported
    assert [row["name"] for row in exported["rows"]] == list(yatzy.Rules(preset).rows)
    assert not dicecore.held_tables()


def test_the_levels_of_large_rules_use_an_estimate_or_no_table():
    tables = {level["name"]: level["table"] for level in yatzy.export_rules("maxi")["levels"]}
    assert tables == {"beginner": "none", "easy": "none"} | dict.fromkeys(
        ["medium", "hard", "expert"], "estimate"
    )


def test_a_row_lists_the_points_that_only_a_joker_gives_it():
    rules = yatzy.Rules(rows={"odd": {"points": lambda dice: 7 * (dice[0] % 2), "joker": 40}})
    assert yatzy.export_rules(rules)["rows"][-1] == {"name": "odd", "points": [0, 7, 40]}


def test_the_command_prints_the_export():
    club = ROOT / "examples" / "club.toml"
    printed = run("export", "--rules", club).stdout
    assert json.loads(printed) == yatzy.export_rules(yatzy.load_rules(club))
