"""The tables that the console keeps. Here a tiny table counts as slow, and a small one as large."""

import json
import sys
import time

import pytest

import dicecore
from dicecore import yatzy
from dicecore._console import output, tables

YACHT = 166.955067704572
LATE = "ones=3,twos=6,threes=9,fours=12,fives=15,sixes=18"
MAXI_LATE = f"{LATE},1p=12,2p=22,three pairs=0,3k=18,4k=0,5k=0,ss=15,ls=20,full straight=0,villa=0"


@pytest.fixture(autouse=True)
def afresh():
    dicecore.free_tables()
    yield
    dicecore.set_memory_budget(None)


@pytest.fixture
def solves(monkeypatch):
    """The bytes of each table that is solved rather than found."""
    monkeypatch.setattr(tables, "_QUICK_BYTES", 1024)
    solve, sizes = yatzy.solve, []

    def watched(rules="standard", *arguments, card=None, **options):
        before = dicecore.held_tables()
        solver = solve(rules, *arguments, card=card, **options)
        if len(dicecore.held_tables()) > len(before):
            sizes.append(yatzy.table_bytes(rules, card))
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


def test_another_version_s_table_is_replaced(solves, solve_yacht, home):
    solve_yacht()
    (path,) = (home / "cache").iterdir()
    path.rename(path.with_name(path.name.replace(dicecore.__version__, "0.0.1")))
    solve_yacht()
    assert (len(solves), list(path.parent.iterdir())) == (2, [path])


def test_a_table_that_cannot_be_kept_is_used_all_the_same(solves, solve_yacht, home):
    home.touch()
    assert "not kept" in solve_yacht()


@pytest.mark.parametrize("rules", ["maxi", "maxi-saved"])
def test_a_late_hint_solves_only_from_its_card(rules, solves, command, home):
    result = command("hint", "666655", "--rules", rules, "--card", MAXI_LATE, "--memory", "8MB")
    assert "write tower (34)" in result.stdout
    assert (len(solves), home.exists()) == (1, False)


def test_a_quick_table_is_not_kept(solve_yacht, home):
    assert (solve_yacht(), home.exists()) == ("", False)


@pytest.mark.parametrize(
    ("answer", "flags", "made"),
    [(None, [], False), (None, ["--yes"], True), ("n", [], False), ("Y", [], True)],
)
def test_it_asks_before_a_large_table(answer, flags, made, solves, command, home, monkeypatch):
    monkeypatch.setattr(tables, "_ASK_BYTES", 1024)
    if answer:
        monkeypatch.setattr(output, "_at_a_terminal", lambda: True)
    result = command("solve", "--rules", "yacht", *flags, lines=[answer or "y"])
    assert ("Go on?" in " ".join(result.stderr.split())) == bool(answer)
    assert (result.returncode == 0, bool(solves), home.exists()) == (made, made, made)


@pytest.mark.parametrize(
    "arguments",
    [
        "match",
        "match easy easy --remove-luck",
        "hint 666655 --rival ones=3",
        "play --level champion",
    ],
)
def test_it_asks_before_champion_s_large_tables(arguments, command):
    result = command(*arguments.split(), "--rules", "maxi", "--memory", "16GB")
    assert "GB of memory; --yes agrees" in result.stderr
    assert dicecore.held_tables() == ()


def test_a_review_does_without_champion_s_large_tables(command, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_ASK_BYTES", 1024)
    game = yatzy.Game(["Ada", "Bo"], "generala", seed=1)
    game.play_turn("easy")
    (path := tmp_path / "game.json").write_text(game.to_json())
    assert "Gambles count as mistakes" in command("review", path).stdout
    assert "Chance to win" in command("review", path, "--yes").stdout


@pytest.mark.parametrize(
    "arguments", ["solve", "hint 666655", "simulate", "match expert easy", "odds --level expert"]
)
def test_past_the_budget_it_names_the_flag(arguments, command):
    result = command(*arguments.split(), "--rules", "maxi", "--memory", "100MB")
    assert result.stderr.endswith("budget of 100 MB; --memory 1GB raises it\n")
    assert dicecore.held_tables() == ()


@pytest.mark.parametrize(("share", "sign"), [(None, " s)"), (0.5, "]  50%")])
def test_slow_work_is_shown_and_then_wiped(share, sign, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0.01)
    monkeypatch.setenv("TERM", "xterm")
    shown, deadline = "", time.monotonic() + 60
    with output.progress("Working") as draw:
        if share:
            draw(share)
        while sign not in shown and time.monotonic() < deadline:
            time.sleep(0.02)
            shown += capsys.readouterr().err
    assert sign in shown
    assert (shown + capsys.readouterr().err).endswith("     \r")
