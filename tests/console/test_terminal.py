"""The real program on a pseudo-terminal."""

import contextlib
import json
import os
import random
import re
import signal
import sys
import time
from unittest.mock import MagicMock

import pexpect
import pytest

from dicecore import yatzy
from dicecore._console.play.terminal import Terminal
from support import PATIENCE, PROGRAM, typed_game

PROMPT = "> $"
PROGRESS = re.compile(r"\x1b\[\?25l.*?\x1b\[1A\x1b\[2K", re.S)
STYLE = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]")


@contextlib.contextmanager
def console(options, columns=80, **variables):
    env = {name: value for name, value in os.environ.items() if name != "COLUMNS"}
    child = pexpect.spawn(
        PROGRAM[0],
        [*PROGRAM[1:], "play", *options.split()],
        env=env | {"TERM": "xterm"} | variables,
        dimensions=(24, columns),
        encoding="utf-8",
        timeout=PATIENCE,
    )
    child.delaybeforesend = None
    child.ptyproc.delayafterclose = 0.01
    with contextlib.closing(child):
        yield child


def screens(child, lines):
    """What the program prints at the start and after each line."""
    child.expect([PROMPT, pexpect.EOF])
    yield child.before
    for line in lines:
        child.sendline(line)
        ended = child.expect([PROMPT, pexpect.EOF])
        yield child.before
        if ended:
            return


@pytest.mark.parametrize("columns", [80, 60])
@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ("--level easy", ["help", "rules", *typed_game("hard", "easy")[0], "review"]),
        ("--level beginner", ["", "chance", ""]),
        ("--rules maxi --players Alexandra,Alexander", ["", "help", "rules", "keep 1", "chance"]),
        ("--rules maxi-saved --players 8", ["", "keep 1", "chance"]),
        ("--rules scandinavian --players 8", ["", "hint", "chance", ""]),
        (
            "--rules scandinavian --players Alexandrina,Bartholomew,\u674e\u5c0f\u9f8d",
            ["", "chance"],
        ),
        ("drop-dead --dice 10 --handicap Ada --players Ada,Bo", [""] * 9),
        ("drop-dead --hold --players Alexandrina,Bo", ["help", "", "hint", *[""] * 9]),
    ],
)
def test_every_screen_fits(options, lines, columns):
    with console(f"{options} --seed 1 --pace instant", columns) as child:
        for number, screen in enumerate(screens(child, lines)):
            # What was typed, and the blank line after it, may scroll away.
            text = STYLE.sub("", PROGRESS.sub("", screen))
            rows = text.partition("\n")[2].lstrip("\r\n").splitlines()
            assert all(len(row) <= columns for row in rows)
            assert len(rows) <= 24 or (number == 0 and "--rules" in options), screen


def test_drop_dead_shows_clean_throws_in_green_and_killers_in_red():
    with console("drop-dead --seed 42 --pace instant") as child:
        shown = "".join(screens(child, ["", ""]))
    assert "\x1b[32m[1] [4] [4] [4] [3]" in shown
    assert "\x1b[1;31m(2)" in shown


@pytest.mark.parametrize(("variables", "wiped"), [({}, 2), ({"NO_COLOR": "1"}, 0)])
def test_a_throw_takes_the_place_of_its_prompt(variables, wiped):
    with console("drop-dead --seed 42 --pace instant", **variables) as child:
        shown = "".join(screens(child, ["", "hint", "nonsense", ""]))
    assert PROGRESS.sub("", shown).count("\x1b[1A") == wiped


def test_the_classic_windows_console_gets_no_escape_codes(command, monkeypatch):
    # There, rich calls the system through this module, which loads only on Windows.
    system = MagicMock()
    system.LegacyWindowsTerm().write_text.side_effect = sys.stdout.write
    monkeypatch.setitem(sys.modules, "rich._win32_console", system)
    monkeypatch.delitem(sys.modules, "rich._windows_renderer", raising=False)
    monkeypatch.setattr("rich.console.WINDOWS", True)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    monkeypatch.setattr("rich.console.get_fileno", lambda file: 1)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "")
    shown = command("play", "drop-dead", "--seed", 42, lines=["", ""], terminal=True).stdout
    assert "Enter throws 5 dice" in shown
    assert "\x1b" not in shown
    assert system.LegacyWindowsTerm().erase_line.call_count == 2


def test_a_keyboard_confirms_resigning_and_is_offered_another_match():
    with console("drop-dead --seed 42") as child:
        shown = list(screens(child, ["resign", "", "resign", "y", "again", "resign", "y", ""]))
    assert ["Game over" in screen for screen in shown[:5]] == [False] * 4 + [True]
    assert "Round 1 of 3" in shown[5]
    assert "Kept as game 2" in shown[7]


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_plain_terminals_get_no_escape_codes(variables):
    with console("--seed 42 --pace slow", **variables) as child:
        shown = "".join(screens(child, ["", "hold 4", "fours", ""]))
    assert "\x1b" not in (PROGRESS.sub("", shown) if "NO_COLOR" in variables else shown)
    assert "[1] *4* [4] [4] [3]" in shown


@pytest.mark.parametrize(
    "variables", [{"PYTHONIOENCODING": "ascii"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}]
)
def test_an_ascii_terminal_loses_nothing(variables):
    with console("--seed 42 --players \u00c5sa,easy", **variables) as child:
        shown = "".join(screens(child, ["", "fours", ""]))
    assert shown.isascii()
    assert r"\xc5sa writes 12 in fours" in shown


@pytest.mark.parametrize(
    ("variables", "encoding", "is_terminal", "pauses"),
    [
        ({}, "utf-8", True, [1]),
        ({}, "utf-8", False, []),
        ({}, "ascii", True, []),
        ({"NO_COLOR": "1"}, "utf-8", True, []),
        ({"TERM": "dumb"}, "utf-8", True, []),
    ],
)
def test_only_a_full_terminal_pauses(variables, encoding, is_terminal, pauses, monkeypatch):
    slept = []
    stream = type("Stream", (), {"encoding": encoding, "isatty": lambda _: is_terminal})()
    for name, value in ({"TERM": "xterm"} | variables).items():
        monkeypatch.setenv(name, value)
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdin", stream)
        patch.setattr("sys.stdout", stream)
        patch.setattr("time.sleep", slept.append)
        Terminal().pause(1)
    assert slept == pauses


def test_history_and_tab_completion():
    pytest.importorskip("readline")
    with console("--seed 42") as child:
        shown = list(screens(child, ["", "hint", "\x1b[A", "three o\t", "se\t"]))
    assert "Gives up" in shown[3]
    assert "You write 16 in three of a kind" in shown[4]
    assert "These are remembered" in shown[5]


@pytest.mark.parametrize("leave", ["quit\n", "\x03", "\x04"], ids=["quit", "ctrl-c", "ctrl-d"])
def test_a_game_resumes_however_it_was_left(leave):
    with console("--seed 42") as child:
        list(screens(child, ["", "hold 4 4"]))
        child.send(leave)
        assert "Traceback" not in child.read()
    with console("--resume") as child:
        assert "[1] *4* *4* [4] [3]" in STYLE.sub("", next(screens(child, [])))


def test_a_game_that_is_open_elsewhere_is_not_resumed():
    with console("--seed 42") as first:
        list(screens(first, [""]))
        with console("--resume") as second:
            assert "open in another console" in second.read()


def actions(folder):
    (path,) = folder.glob("saves/*.json")
    return [action for action in json.loads(path.read_text())["actions"] if "hold" not in action]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--players Ada" + ",easy" * 7, r"keeps [\w ]+: |rolls \[|writes \d|\]   2 rolls left"),
        ("drop-dead --rounds 1000 --players Ada" + ",computer" * 7, r"[\])] +(?:clean|\w+ die)"),
    ],
    ids=["yatzy", "drop-dead"],
)
@pytest.mark.slow
def test_killed_at_random_it_keeps_every_action_shown(options, told, tmp_path):
    chance, rows, total_shown = random.Random(1), yatzy.Rules().rows, 0
    for kill in range(50):
        folder, is_new = tmp_path / str(kill // 10), kill % 10 == 0
        before = [] if is_new else actions(folder)
        command = f"{options} --seed {kill}" if is_new else "--resume"
        with console(command, DICECORE_HOME=str(folder), NO_COLOR="1") as child:
            child.expect(PROMPT)
            opening = child.before
            child.send("\n" * 12 if "drop-dead" in options else f"roll\n{rows[kill % 10]}\ny\n\n")
            child.sendline("quit")
            # The moment is counted in actions, so that a busy machine does not make it the first.
            shown = sum(child.expect([pexpect.EOF, told]) for _ in range(chance.randrange(9)))
            time.sleep(chance.uniform(0, 0.005))
            child.kill(signal.SIGKILL)
            shown += len(re.findall(told, child.read()))
        after = actions(folder)
        assert "cannot" not in opening
        assert after[: len(before)] == before
        assert len(after) - len(before) >= shown
        total_shown += shown
    assert total_shown > 50
