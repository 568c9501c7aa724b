"""The data folder and atomic files, on systems that get in the way."""

import ctypes
import errno
import json
import os
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from dicecore import _files, yatzy
from dicecore._console.main import main
from dicecore._store import database, saves, settings
from dicecore._store.session import Session
from support import run

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's permissions")


def obey_permissions():
    # Root ignores modes unless it drops CAP_DAC_OVERRIDE (1) and CAP_DAC_READ_SEARCH (2).
    if os.geteuid() == 0:
        for capability in (1, 2):
            assert ctypes.CDLL(None).prctl(24, capability, 0, 0, 0) == 0


def saved_game(rules="standard"):
    session = Session(yatzy.Game(["Ada"], rules), (None,))
    session.game.roll()
    file = saves.SaveFile.new(session)
    file.write(session)
    return session, file


@linux
@pytest.mark.parametrize(
    ("unreadable", "command"),
    [
        *((".", command) for command in ["records", "settings", "review", "play --resume"]),
        *(("saves", command) for command in ["records", "play --resume"]),
    ],
)
def test_an_unreadable_folder_is_not_taken_for_an_empty_one(unreadable, command, home):
    saved_game()[1].release()
    (home / unreadable).chmod(0)
    result = run(*command.split(), preexec_fn=obey_permissions)
    (home / unreadable).chmod(0o700)
    assert (result.returncode, "Permission denied" in result.stderr) == (2, True)


@pytest.mark.skipif(os.name != "posix", reason="needs the user database")
@pytest.mark.parametrize("command", ["records", "settings", "play", "cache"])
@pytest.mark.parametrize("chosen", ["", "~nobodyhere/x"])
def test_a_missing_home_folder_is_named_in_one_line(command, chosen, monkeypatch, capsys, tmp_path):
    def unknown_user(user):
        raise KeyError(user)

    for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DICECORE_HOME", chosen)
    monkeypatch.setattr("pwd.getpwuid", unknown_user)
    monkeypatch.chdir(tmp_path)
    assert main([command]) == 2
    shown, complaint = capsys.readouterr()
    assert (shown, complaint.count("\n"), "no home folder" in complaint) == ("", 1, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("supported", [True, False])
def test_macos_is_asked_to_empty_the_drives_cache(supported, monkeypatch, tmp_path):
    calls = []

    def fcntl(descriptor, request):
        calls.append(request)
        if not supported:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(_files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"))
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.append("plain"))
    with _files.replacing(tmp_path / "file") as file:
        file.write(b"x")
    # Once for the file, and once for its folder.
    assert calls == (["full"] if supported else ["full", "plain"]) * 2


def test_the_records_are_written_with_a_full_sync():
    with database.writing() as records:
        assert records.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_two_writers_of_one_file_both_succeed(tmp_path):
    path = tmp_path / "big.table"
    with _files.replacing(path) as slow:
        slow.write(b"slow")
        with _files.replacing(path) as quick:
            quick.write(b"quick")
        _files.remove_abandoned_drafts(tmp_path)
        assert list(tmp_path.glob("*.table")) == [path]
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"slow")


def test_only_abandoned_drafts_are_removed(tmp_path):
    for name in (".a.table.0123abcd.part", "a.table"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    _files.remove_abandoned_drafts(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["a.table"]


def test_a_game_that_another_program_holds_is_not_overwritten():
    session, holder = saved_game()
    before = holder.path.read_bytes()
    session.game.write("chance")
    with pytest.raises(OSError, match="another program"):
        saves.SaveFile(holder.path).write(session)
    assert holder.path.read_bytes() == before
    assert not holder.read().replayed
    holder.release()


def test_unfinished_games_have_their_rules_and_date():
    session, file = saved_game("yacht")
    file.release()
    moment = datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC).timestamp()
    os.utime(file.path, (moment, moment))
    assert list(saves.unfinished(pytest.fail)) == [
        (session.id, "yatzy", "yacht", "2026-03-04T05:06:07+00:00", ("Ada",), (0,))
    ]


def test_stored_settings_hold_the_whole_first_roll_table(home):
    home.mkdir()
    stored = {"format": 1, "rules": {"preset": "generala", "first_roll": {"generala": 10}}}
    (home / "settings.json").write_text(json.dumps(stored))
    assert dict(settings.load().rules.first_roll) == {"generala": 10}
    settings.change(level="easy")
    assert dict(settings.load().rules.first_roll) == {"generala": 10}
