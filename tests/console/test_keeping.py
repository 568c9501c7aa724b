"""Saves, records and settings, when things go well and when they do not."""

import ctypes
import json
import os
import resource
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support import DATA, run, typed_game

ENTERS = [""] * 500


def records():
    return json.loads(run("records", "--json").stdout)


def drop_dead(*options, **how):
    result = run("play", "drop-dead", *options, lines=["commitment", *ENTERS], **how)
    assert (result.returncode, result.stderr) == (0, "")
    assert "Game over" in result.stdout
    return " ".join(result.stdout.split())


def test_results_are_recorded_and_can_be_exported_and_verified(home, tmp_path):
    shown = [drop_dead() for _ in range(3)]
    (record,) = records()["records"]
    assert (record["games"], record["wins"]) == (3, sum("You win" in text for text in shown))
    assert f"won {record['wins']}, drew {record['draws']}, lost {record['losses']}" in shown[-1]
    assert not list(home.glob("saves/*"))
    run("records", "--export", 2, "--output", tmp_path / "game.json")
    commitment = shown[1].split("--commitment ")[1][:64]
    assert run("verify", tmp_path / "game.json", "--commitment", commitment).returncode == 0


def test_a_chosen_seed_or_typed_dice_set_no_records():
    run("play", "--seed", 1, "--level", "easy", lines=typed_game("hard", "easy")[0])
    run("play", "drop-dead", "--real-dice", "--rounds", 1, lines=["66666", "22222"])
    found = records()
    assert [game["unranked"] for game in found["games"]] == ["chosen seed", "typed dice"]
    assert found["records"] == []
    assert "You played like" in run("review").stdout
    assert "cannot be checked" in run("verify", "last").stdout.replace("\n", " ")


def test_a_game_counts_once(home):
    run("play", "drop-dead", lines=[""])
    (path,) = home.glob("saves/*.json")
    copy = path.read_bytes()
    drop_dead("--resume")
    path.write_bytes(copy)
    drop_dead("--resume")
    assert len(records()["games"]) == 1


def test_a_new_game_leaves_an_unfinished_one_alone():
    run("play", "--seed", 42, lines=["", "fours"])
    run("play", "--seed", 42, lines=["", "chance"])
    run("play")
    *_, older = records()["unfinished"]
    assert run("play", "--resume", lines=["undo", "ones"]).stdout.count(" 16 ") > 0
    resumed = run("play", "--resume", "--id", older["id"][:6]).stdout
    assert ["Fours", "12"] in [line.split()[:2] for line in resumed.splitlines()]


def test_consoles_at_once_lose_no_result():
    with ThreadPoolExecutor(8) as pool:
        shown = list(pool.map(lambda _: drop_dead("--rounds", 1), range(8)))
    assert all("Kept as game" in text for text in shown)
    assert records()["records"][0]["games"] == 8


def obey_permissions():
    # Root ignores a folder's mode unless it gives up CAP_DAC_OVERRIDE.
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1, 0, 0, 0) == 0


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


@pytest.mark.parametrize(("mode", "trouble"), [(0o500, obey_permissions), (0o700, fill_the_disk)])
def test_with_a_read_only_or_full_folder_it_says_so_and_plays_on(home, mode, trouble):
    home.mkdir(mode)
    shown = drop_dead(preexec_fn=trouble)
    assert shown.count("The game is not being saved") == 1
    assert "The result is not recorded" in shown
    home.chmod(0o700)
    assert "Kept as game 1" in drop_dead()


def newer_database(path):
    shutil.copy(DATA / "records-schema-1.sqlite3", path)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def foreign_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(b"x"), "damaged"),
        (
            lambda path: path.write_bytes((DATA / "records-schema-1.sqlite3").read_bytes()[:9000]),
            "malformed",
        ),
        (newer_database, "newer version"),
        (foreign_database, "did not make it"),
    ],
)
def test_a_bad_database_is_named_and_left_and_the_result_waits(home, make, cause):
    home.mkdir()
    make(path := home / "records.sqlite3")
    before = path.read_bytes()
    assert cause in drop_dead()
    refusal = run("records")
    assert (refusal.returncode, str(path) in refusal.stderr) == (2, True)
    assert path.read_bytes() == before
    path.unlink()
    assert "Kept as game 1" in drop_dead("--resume")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:90], "not valid JSON"),
        (lambda text: text.replace('"format": ', '"format": 9', 1), "newer"),
    ],
)
def test_a_bad_save_or_settings_file_is_named_and_left(home, damage, cause):
    run("play", lines=["", "set level easy"])
    (save,), settings = home.glob("saves/*.json"), home / "settings.json"
    for path in (save, settings):
        path.write_text(damage(path.read_text()[:-3]) + path.read_text()[-3:] * (cause == "newer"))
    before = save.read_text(), settings.read_text()
    refusal = run("play", "--resume")
    assert (refusal.returncode, save.name in refusal.stderr, cause in refusal.stderr) == (
        2,
        True,
        True,
    )
    assert "settings.json" in run("play", lines=["", "set level hard"]).stdout.replace("\n", "")
    assert run("settings", "level", "hard").returncode == 2
    assert (save.read_text(), settings.read_text()) == before


def test_a_data_folder_of_format_1_opens_whole(home):
    (home / "saves").mkdir(parents=True)
    shutil.copy(DATA / "records-schema-1.sqlite3", home / "records.sqlite3")
    shutil.copy(DATA / "settings-format-1.json", home / "settings.json")
    for kind in ("yatzy", "drop-dead"):
        shutil.copy(DATA / f"{kind}-format-1.json", home / "saves" / f"{kind}-0.json")
    found = records()
    assert [(game["kind"], game["totals"]) for game in found["games"]] == [
        ("yatzy", [37, 217]),
        ("drop-dead", [12, 52]),
    ]
    assert [(r["rules"], r["against"], r["games"]) for r in found["records"]] == [
        ("Club 8f1a1a", "hard", 1),
        ("3 rounds", "computer", 1),
    ]
    assert "Åsa and Hard" in run("play", "yatzy", "--resume").stdout
    assert "Kept as game 3" in drop_dead("--resume")
    assert "Yatzy (Club): You and Medium" in run("play").stdout
