"""Files and streams on an unhelpful system."""

import errno
import io
import json
import os
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from dicecore._console.main import main
from dicecore._store import settings
from support import PATIENCE, PROGRAM

ENTERS = [""] * 500
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and a shell")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix
@pytest.mark.parametrize("writer", ["roll", "records --export 1", "settings level hard"])
def test_a_link_and_a_mode_are_kept(writer, command, home, tmp_path):
    command("play", "drop-dead", "--rounds", 1, lines=ENTERS)
    target, link = tmp_path / "target", home / "settings.json"
    target.write_text(before := '{"format": 1}')
    target.chmod(0o640)
    link.symlink_to(target)
    output = [] if "settings" in writer else ["--output", link, "--force"]
    assert command(*writer.split(), *output).returncode == 0
    assert (link.is_symlink(), mode(target)) == (True, 0o640)
    assert target.read_text() != before


def test_the_longest_name_can_be_written(command, tmp_path):
    assert command("roll", "--output", tmp_path / ("x" * 250)).returncode == 0


@posix
@pytest.mark.parametrize("first", ["play", "settings level hard"])
def test_the_data_folder_is_private(first, command, home):
    command(*first.split())
    assert {mode(folder) for folder in [home, *home.glob("*/")]} == {0o700}


@posix
def test_a_save_is_synced_before_its_rename_and_its_folders_after(command, home, monkeypatch):
    synced = []

    def fsync(descriptor):
        synced.append((os.fstat(descriptor).st_ino, any(home.glob("saves/*.json"))))

    monkeypatch.setattr(os, "fsync", fsync)
    command("play")
    (save,) = home.glob("saves/*.json")
    steps = [(home.parent, False), (home, False), (save, False), (save.parent, True)]
    assert synced == [(path.stat().st_ino, renamed) for path, renamed in steps]


@pytest.mark.parametrize(("denials", "saved"), [(3, True), (100, False)])
def test_a_file_that_windows_holds_is_tried_again(denials, saved, command, home, monkeypatch):
    tries, replace = iter(range(denials)), type(home).replace

    def deny(draft, target):
        if next(tries, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr("pathlib.Path.replace", deny)
    monkeypatch.setattr("dicecore._files.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    assert ("not being saved" not in command("play").stdout) == saved
    assert len(list(home.glob("saves/*.json"))) == saved
    assert not list(home.glob("saves/.*"))


@pytest.mark.parametrize("arguments", ["roll", "play", "hint 11666", "--help"])
def test_a_pipe_that_windows_has_closed_is_no_error(arguments, monkeypatch, capsys):
    class Closed(io.StringIO):
        encoding = "utf-8"

        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", Closed())
        assert main(arguments.split()) == 141
    assert capsys.readouterr().err == ""


@posix
@pytest.mark.parametrize("arguments", ["roll 1e8", "play", "play drop-dead", "--help"])
def test_a_closed_pipe_is_no_error(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        result = subprocess.run(
            [*PROGRAM, *arguments.split()],
            input=b"\n",
            stdout=pipe,
            stderr=subprocess.PIPE,
            timeout=PATIENCE,
        )
    assert (result.returncode, result.stderr) == (141, b"")


@posix
@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("solve --rules yacht >&-", 141, ""),
        ("play >&- <&-", 141, ""),
        ("solve --rules yacht 2>&- >/dev/null", 0, ""),
        ("hint 1 2>&-", 2, ""),
        pytest.param(
            "settings >/dev/full",
            2,
            "dicecore: cannot write the output (No space left on device)\n",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full"),
        ),
    ],
)
def test_a_closed_or_full_stream(line, status, complaint):
    shell = ["sh", "-c", f'"$@" {line}', "sh", *PROGRAM]
    result = subprocess.run(shell, capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, result.stdout, result.stderr) == (status, "", complaint)


def test_settings_changed_at_once_all_stand(monkeypatch):
    changes = {"level": "easy", "pace": "slow", "first": "computer"}
    everybody, load = threading.Barrier(len(changes)), settings.load

    def load_and_linger():
        # Without the lock, all would have read the file before any wrote it.
        loaded = load()
        with pytest.raises(threading.BrokenBarrierError):
            everybody.wait(0.1)
        return loaded

    monkeypatch.setattr(settings, "load", load_and_linger)
    with ThreadPoolExecutor(len(changes)) as pool:
        list(pool.map(lambda name: settings.change(**{name: changes[name]}), changes))
    assert changes.items() <= load().to_dict().items()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_settings_are_read_as_an_editor_saves_them(encoding, command, home):
    home.mkdir()
    (home / "settings.json").write_text('{"format": 1,\r\n"Level": "HARD"}\r\n\x1a', encoding)
    assert json.loads(command("settings", "--json").stdout)["level"] == "hard"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"[" * 100_000, "nested"),
        (b"[]", "expected a table"),
        (b'{"level": "hard"}', "no key 'format'"),
        (b'{"format": 1, "level": 3}', "level: unknown value"),
        (b'{"format": 1, "rules": {"bonus": "x"}}', "rules: bonus"),
        ('{"format": 1, "rules": {"name": "\u041a\u043b\u0443\u0431"}}'.encode("cp1251"), "UTF-8"),
    ],
    ids=range(7),
)
def test_damaged_settings_say_how_to_start_afresh(content, cause, command, home):
    home.mkdir()
    (path := home / "settings.json").write_bytes(content)
    for arguments in ["settings", "settings level easy", "play"]:
        result = command(*arguments.split())
        said = " ".join((result.stdout + result.stderr).split())
        assert cause in said
        assert "To start afresh, delete that file" in said
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("names", "encoding", "shown"),
    [
        ("\u00c5sa,Bo", "cp1252", "\u00c5sa and Bo"),
        ("\u0418\u0432\u0430\u043d,Bo", "utf-8", "\u0418\u0432\u0430\u043d and Bo"),
        ("\u0418\u0432\u0430\u043d,Bo", "cp1251", "Windows-1252"),
    ],
)
def test_names_from_a_file_are_never_garbled(names, encoding, shown, command):
    # This is how Python gets `--players "$(cat names.txt)"` in an ASCII locale.
    result = command("play", "--players", names.encode(encoding).decode("ascii", "surrogateescape"))
    assert shown in result.stdout + result.stderr
