"""Exact tables on disk, and the memory budget. Here even a tiny table is worth keeping."""

import json
import math
import re
import sys
import time
from pathlib import Path

import pytest

import dicecore
from dicecore import yatzy
from dicecore._console import solving
from dicecore._console.progress import progress

YACHT = 166.955067704572
LATE = "ones=3,twos=6,threes=9,fours=12,fives=15,sixes=18"
MAXI_LATE = f"{LATE},1p=12,2p=22,three pairs=0,3k=18,4k=0,5k=0,ss=15,ls=20,full straight=0,villa=0"


@pytest.fixture(autouse=True)
def afresh():
    dicecore.free_tables()


@pytest.fixture
def solves(monkeypatch):
    """The bytes of each table that is solved rather than found."""
    monkeypatch.setattr(solving, "_KEEP_BYTES", 1024)
    solve, sizes = yatzy.solve, []

    def watched(*arguments, card=None, **options):
        before = dicecore.held_tables()
        solver = solve(*arguments, card=card, **options)
        if len(dicecore.held_tables()) > len(before):
            sizes.append(yatzy.table_bytes(card=solver.card))
        return solver

    monkeypatch.setattr(yatzy, "solve", watched)
    return sizes


@pytest.fixture
def solve_yacht(command):
    def solve():
        dicecore.free_tables()
        result = command("solve", "--rules", "yacht", "--json")
        assert json.loads(result.stdout)["expected"] == pytest.approx(YACHT, abs=1e-9)
        return result.stderr

    return solve


def test_a_slow_table_is_kept_listed_and_cleared(solves, solve_yacht, command, home):
    assert (solve_yacht(), solve_yacht(), len(solves)) == ("", "", 1)
    (path,) = (home / "cache").iterdir()
    (other := path.with_name("notes.txt")).touch()
    listed = json.loads(command("cache", "--json").stdout)["tables"]
    assert listed == [{"file": path.name, "bytes": path.stat().st_size}]
    assert "Deleted 1 table" in command("cache", "clear").stdout
    assert list(path.parent.iterdir()) == [other]
    assert "No tables" in command("cache").stdout


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes()[:-99] + b"\x55" * 99),
        lambda path: path.write_bytes(path.read_bytes().replace(b'"format": 1', b'"format": 9')),
        lambda path: yatzy.solve("generala").save(path),
        lambda path: yatzy.solve(card=yatzy.Card({"ones": 3}, "yacht")).save(path),
    ],
    ids=["cut off", "altered", "newer", "other rules", "a part"],
)
def test_a_bad_table_is_solved_again(damage, solves, solve_yacht, home):
    solve_yacht()
    (path,) = (home / "cache").iterdir()
    sound = path.read_bytes()
    damage(path)
    assert "solving again" in solve_yacht()
    assert path.read_bytes() == sound


def test_a_table_that_version_0_1_kept_is_used(solves, solve_yacht, home):
    solve_yacht()
    (path,) = (home / "cache").iterdir()
    old = path.rename(path.with_stem(f"{path.stem}-0.1.0"))
    assert (solve_yacht(), len(solves), list(path.parent.iterdir())) == ("", 1, [old])


def test_two_consoles_keep_one_table_at_once(solves, solve_yacht, home, monkeypatch):
    replace, second = Path.replace, []

    def let_another_console_finish_first(draft, target):
        monkeypatch.setattr(Path, "replace", replace)
        second.append(solve_yacht())
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", let_another_console_finish_first)
    assert (solve_yacht(), second, len(solves)) == ("", [""], 2)
    assert (solve_yacht(), len(solves), len(list((home / "cache").iterdir()))) == ("", 2, 1)


def test_an_exact_hint_early_in_a_game_keeps_the_whole_table(solves, command, home):
    for card in ("ones=3", "ones=3,twos=6"):
        dicecore.free_tables()
        assert command("hint", 11666, "--rules", "yacht", "--card", card, "--exact").stderr == ""
    assert solves == [yatzy.table_bytes("yacht")]


@pytest.mark.parametrize(("seconds", "kept"), [(0, 1), (math.inf, 0)])
def test_only_a_slow_estimate_is_kept(seconds, kept, data, monkeypatch):
    monkeypatch.setattr(solving, "_KEEP_ESTIMATE_SECONDS", seconds)
    options = ("hint", 116666, "--rules", "maxi", "--card", "ones=4")
    first = data(*options)
    assert len(data("cache")["tables"]) == kept
    if kept:
        dicecore.free_tables()
        load, loaded = yatzy.load_solver, []
        monkeypatch.setattr(yatzy, "load_solver", lambda path: loaded.append(path) or load(path))
        assert (data(*options), len(loaded), len(dicecore.held_tables())) == (first, 1, 1)


def test_a_table_that_cannot_be_kept_is_used_all_the_same(solves, solve_yacht, home):
    home.touch()
    assert "not kept" in solve_yacht()


@pytest.mark.parametrize("rules", ["maxi", "maxi-saved"])
def test_a_late_hint_solves_only_from_its_card(rules, solves, command, home):
    result = command("hint", "666655", "--rules", rules, "--card", MAXI_LATE, "--memory", "8MB")
    assert "~" not in result.stdout
    assert "write tower (34)" in result.stdout
    assert (len(solves), home.exists()) == (1, False)


def test_a_quick_table_is_not_kept(solve_yacht, home):
    assert (solve_yacht(), home.exists()) == ("", False)


@pytest.mark.parametrize(
    ("answer", "flags", "made"),
    [(None, [], False), (None, ["--yes"], True), ("n", [], False), ("Y", [], True)],
)
def test_it_asks_before_a_large_table(answer, flags, made, solves, command, home, monkeypatch):
    monkeypatch.setattr(solving, "_CONFIRM_BYTES", 1024)
    if answer:
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    result = command("solve", "--rules", "yacht", *flags, lines=[answer or "y"], terminal=True)
    assert ("Go on?" in " ".join(result.stderr.split())) == bool(answer)
    assert (result.returncode == 0, bool(solves), home.exists()) == (made, made, made)


@pytest.mark.parametrize(
    "arguments",
    [
        "solve",
        "hint 666655 --exact",
        "hint 666655 --target 400",
        "odds --level expert",
        "odds --level easy --against expert",
        "simulate --plot totals.svg",
    ],
)
def test_a_job_past_the_budget_fails_before_any_work(arguments, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = command(*arguments.split(), "--rules", "maxi", "--memory", "100MB")
    assert re.search(r"budget of 100 MB; --memory \d+GB raises it\n$", result.stderr)
    assert (dicecore.held_tables(), list(tmp_path.iterdir())) == ((), [])


def test_slow_work_shows_the_time_left_and_is_then_erased(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    shown, start = "", time.monotonic()
    with progress("Working") as update:
        while not re.search(r"\d:\d\d:\d\d", shown) and time.monotonic() < start + 60:
            time.sleep(0.02)
            update((time.monotonic() - start) / 100)
            shown += capsys.readouterr().err
    assert re.search(r"Working.*%.*\d:\d\d:\d\d", shown)
    assert capsys.readouterr().err.endswith("\x1b[2K")
