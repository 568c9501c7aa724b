import io
from subprocess import CompletedProcess

import pytest

from dicecore._console.main import main


@pytest.fixture
def command(capsys, monkeypatch):
    """As `support.run`, but in this process: far quicker, and open to mocks."""

    def run(*arguments, lines=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as leaving:
            status = leaving.code
        return CompletedProcess(arguments, status, *capsys.readouterr())

    return run


@pytest.fixture
def play(command):
    """What a game shows for some lines, with all its spacing made single."""

    def run(*lines, options="--seed 42"):
        result = command("play", *options.split(), lines=lines)
        assert (result.returncode, result.stderr) == (0, "")
        return " ".join(result.stdout.split())

    return run
