"""The records: their truth, their trend, and their file through crashes and damage."""

import errno
import json
import os
import shutil
import signal
import sqlite3
import threading
import time
from contextlib import closing
from statistics import fmean

import pytest

from dicecore import yatzy
from dicecore._store import database, records, trend
from dicecore._store.session import Session, read_game
from support import DATA, play_out, run_python, small_rules

ENTERS = [""] * 500
RELEASED = DATA / "records-schema-1.sqlite3"
RULES = small_rules("sixes", "full_house", "chance", bonus=0)


@pytest.fixture
def listing(command):
    return lambda *options: json.loads(command("records", "--json", *options).stdout)


@pytest.fixture
def released(home):
    home.mkdir()
    return home / shutil.copy(RELEASED, home / "records.sqlite3")


def keep(seed, **marks):
    game = play_out(yatzy.Game(["Ada"], RULES, seed), yatzy.computer("beginner"))
    records.add(Session(game, (None,), **marks))
    return game


def contents(path):
    with closing(sqlite3.connect(path)) as stored:
        games = stored.execute("SELECT * FROM games").fetchall()
        seats = [row[:8] for row in stored.execute("SELECT * FROM seats")]
        return stored.execute("PRAGMA user_version").fetchone()[0], games, seats


def test_the_trend_is_of_ranked_games_without_hints(listing, command):
    games = [keep(seed) for seed in range(7)]
    keep(7, hinted=True)
    keep(8, chosen_seed=True)
    found = listing("--judge")
    assert [game["hinted"] for game in found["games"]] == [False] * 7 + [True, False]
    assert found["records"][0]["games"] == 8
    (ada,) = found["trends"]
    for period, run in zip(ada["periods"], [games[:5], games[5:]], strict=True):
        assert period["mean_total"] == fmean(game.totals[0] for game in run)
        assert period["mean_loss"] == fmean(yatzy.review(game)[0].loss for game in run)
    assert ada["periods"][0]["mean_loss"] > 0
    shown = command("records").said
    assert f"{period['mean_total']:.1f} {period['mean_loss']:.1f}" in shown
    assert shown.count("[hints]") == 1


def test_a_loss_is_unknown_until_it_is_judged(listing, command, monkeypatch):
    games = [keep(seed) for seed in range(2)]
    monkeypatch.setattr("dicecore._console.commands.records._JUDGING_SECONDS", -1)
    assert listing()["trends"][0]["periods"][0]["mean_loss"] is None
    assert "not known yet for 2 games" in command("records").said
    trend.store_losses(1)
    (period,) = listing()["trends"][0]["periods"]
    assert (period["judged"], period["mean_loss"]) == (1, yatzy.review(games[1])[0].loss)


def test_a_hint_is_remembered_in_the_save(command, home):
    command("play", lines=["roll", "hint"])
    assert read_game(*home.glob("saves/*.json")).hinted


@pytest.mark.parametrize("players", [["Ada"], ["Ada", "Bo"]])
def test_a_resigned_game_is_lost_and_stays_out_of_the_trend(players, listing, command):
    game = yatzy.Game(players, RULES, seed=1)
    game.play_turn("expert")
    game.resign(0)
    records.add(Session(game, (None,) * len(players)))
    found = listing()
    results = [(record["wins"], record["losses"]) for record in found["records"]]
    assert results == ([(0, 1), (1, 0)] if players[1:] else [(0, 0)])
    assert (found["games"][0]["resigned"], found["trends"]) == ([0], [])
    assert "[Ada resigned]" in command("records").said


def test_a_long_entry_wraps_under_its_own_start(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    keep(1, chosen_seed=True, hinted=True)
    first, *rest = command("records").stdout.splitlines()[1:]
    assert (first[:3], {line[:3] for line in rest}) == ("1. ", {"   "})


def test_a_game_from_a_position_sets_no_record(listing):
    start = yatzy.Position((yatzy.Card({"sixes": 30}, RULES),), 0, (), (), 3)
    game = play_out(yatzy.Game(["Ada"], start=start), yatzy.computer())
    records.add(Session(game, (None,)))
    found = listing()
    assert found["games"][0]["unranked"] == "from a position"
    assert found["records"] == found["trends"] == []


def test_another_ending_of_a_recorded_game_is_kept_beside_it(command, listing, home, tmp_path):
    (tmp_path / "ours.json").write_text(json.dumps(RULES.to_dict()))
    command("play", "--solo", "--rules", tmp_path / "ours.json", lines=["roll"])
    (path,) = home.glob("saves/*.json")
    copy = path.read_bytes()

    def finish(*rows):
        path.write_bytes(copy)
        lines = [line for row in rows for line in ("roll" * (row != rows[0]), row, "y")]
        return command("play", "--resume", lines=lines).said

    assert "Kept as game 1" in finish("chance", "sixes", "full house")
    assert "Already kept as game 1" in finish("chance", "sixes", "full house")
    assert "Kept as game 2. It is marked 'replayed'" in finish("sixes", "chance", "full house")
    assert "Already kept as game 2" in finish("sixes", "chance", "full house")
    found = listing()
    assert [game["unranked"] for game in found["games"]] == [None, "replayed"]
    assert (found["records"][0]["games"], path.exists()) == (1, False)


@pytest.mark.parametrize(("lines", "unranked"), [(ENTERS, "replayed"), ([], None)])
def test_a_save_that_play_left_behind_sets_no_record(
    lines, unranked, command, listing, monkeypatch
):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    command("play", "drop-dead", lines=[""])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        patch.setattr(sqlite3, "connect", full)
        assert "not being saved" in command("play", "--resume", lines=lines).stdout
    command("play", "--resume", lines=[""])
    command("play", "--resume", lines=ENTERS)
    assert [game["unranked"] for game in listing()["games"]] == [unranked]


def test_reading_leaves_the_released_schema_and_writing_migrates_it(released):
    _, games, seats = contents(RELEASED)
    with database.reading() as stored:
        assert len(records.standings_in(stored)) == 2
    assert released.read_bytes() == RELEASED.read_bytes()
    keep(1)
    version, new_games, new_seats = contents(released)
    assert (version, new_games[:-1], new_seats[:-1]) == (len(database.MIGRATIONS), games, seats)


# Dies once at each step of SQLite's machine, and once in the write of each block of its files.
KILLER = """
import itertools, os, resource, shutil, signal, sqlite3
from dicecore._store import database

def die_at_step(step):
    steps, connect = itertools.count(), sqlite3.connect
    def dying(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_progress_handler(lambda: next(steps) == step and os._exit(9), 10)
        return connection
    sqlite3.connect = dying

def die_at_block(block):
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (block * 512,) * 2)

for die in (die_at_step, die_at_block):
    for moment in itertools.count():
        os.mkdir(folder := f"{die.__name__}-{moment}")
        shutil.copy("released", f"{folder}/records.sqlite3")
        if not os.fork():
            os.environ["DICECORE_HOME"] = folder
            die(moment)
            with database.writing() as stored:
                stored.execute("UPDATE seats SET loss = 1")
            os._exit(0)
        if not os.wait()[1]:
            break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_moment_of_the_migration_loses_nothing(tmp_path, monkeypatch):
    shutil.copy(RELEASED, tmp_path / "released")
    assert run_python(KILLER, cwd=tmp_path).returncode == 0
    folders = list(tmp_path.glob("die_*"))
    torn = [
        journal
        for journal in tmp_path.glob("die_*/*-journal")
        if journal.with_name("records.sqlite3").read_bytes() != RELEASED.read_bytes()
    ]
    assert len(folders) > 50
    assert torn
    for folder in folders:
        monkeypatch.setenv("DICECORE_HOME", str(folder))
        with database.reading() as stored:
            assert len(records.standings_in(stored)) == 2
        with database.writing():
            pass
        assert contents(folder / "records.sqlite3") == (2, *contents(RELEASED)[1:])


def test_a_header_that_a_power_cut_tore_is_rolled_back(released, listing, tmp_path):
    with closing(sqlite3.connect(live := shutil.copy(RELEASED, tmp_path / "live"))) as stored:
        stored.executescript("PRAGMA synchronous = OFF; BEGIN; PRAGMA user_version = 7")
        shutil.copy(f"{live}-journal", f"{released}-journal")
    released.write_bytes(bytes(512) + RELEASED.read_bytes()[512:])
    assert len(listing()["games"]) == 2


@pytest.mark.parametrize("word", [b"CREATE TABLE seats", b"best_round", b"TEXT NOT NULL UNIQUE"])
def test_a_schema_that_is_not_text_is_named_and_left(word, released, command):
    released.write_bytes(damaged := RELEASED.read_bytes().replace(word, b"\xff" + word[1:]))
    assert "it is damaged" in command("play", "drop-dead", lines=ENTERS).said
    result = command("records")
    assert (result.returncode, "it is damaged" in result.stderr) == (2, True)
    assert "Unfinished" in result.stdout
    assert released.read_bytes() == damaged


@pytest.mark.parametrize("arguments", ["records", "review", "play drop-dead"])
def test_ctrl_c_is_heard_under_a_locked_database(arguments, released, command, monkeypatch):
    connect, pressed = sqlite3.connect, []

    def press():
        pressed.append(time.monotonic())
        signal.raise_signal(signal.SIGINT)

    def connect_and_press(*arguments, **options):
        threading.Timer(0.05, press).start()
        return connect(*arguments, **options)

    with closing(connect(released)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(sqlite3, "connect", connect_and_press)
        assert command(*arguments.split(), lines=ENTERS).returncode == 130
    # A wait that cannot be interrupted lasts 20 seconds.
    assert time.monotonic() - pressed[0] < 10


def test_a_result_waits_for_a_lock(released):
    with closing(sqlite3.connect(released, check_same_thread=False)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        threading.Timer(0.3, holder.rollback).start()
        keep(1)
    assert len(contents(released)[1]) == 3


def test_sqlite_is_given_its_options_by_keyword_as_python_3_15_demands(listing, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, /, **options: connect(path, **options))
    keep(1)
    assert len(listing()["games"]) == 1
