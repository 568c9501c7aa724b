import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

import dicecore

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# These need a pseudo-terminal or the limits of a POSIX process.
if sys.platform == "win32":
    collect_ignore = ["console/test_keeping.py", "console/test_terminal.py"]

# A shell's background jobs ignore Ctrl-C, and the children that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test out of the real data folder, and clear of the caller's terminal."""
    monkeypatch.setenv("DICECORE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@pytest.fixture
def on_every_isa(monkeypatch):
    """Gives a function's results under each instruction set that this CPU has."""

    def run(function):
        results = []
        for name in dicecore.instruction_sets():
            monkeypatch.setenv("DICECORE_ISA", name)
            assert dicecore.instruction_set() == name
            results.append(function())
        monkeypatch.delenv("DICECORE_ISA")
        return results

    return run
