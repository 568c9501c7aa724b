import io
import json
from subprocess import CompletedProcess

import pytest

import dicecore
from dicecore._console.main import main


class Result(CompletedProcess):
    @property
    def said(self):
        """The output with all its spacing made single, so that wrapping does not matter."""
        return " ".join(self.stdout.split())


@pytest.fixture
def command(capsys, monkeypatch):
    """As `support.run`, but in this process: far quicker, and open to mocks."""

    def run(*arguments, lines=(), terminal=False):
        stdin = io.StringIO("".join(f"{line}\n" for line in lines))
        stdin.isatty = lambda: terminal
        monkeypatch.setattr("sys.stdin", stdin)
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as leaving:
            status = leaving.code
        return Result(arguments, status, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def usual_budget():
    """A command's `--memory` would otherwise last into the next test."""
    yield
    dicecore.set_memory_budget(None)


@pytest.fixture
def data(command):
    """What a command prints under `--json`."""

    def run(*arguments):
        result = command(*arguments, "--json")
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)

    return run


@pytest.fixture
def play(command):
    """What a game says in answer to some lines."""

    def run(*lines, options="--seed 42"):
        result = command("play", *options.split(), lines=lines)
        assert (result.returncode, result.stderr) == (0, "")
        return result.said

    return run
