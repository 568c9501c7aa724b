import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

import dicecore
from measuring import ROWS, Table, summary

_SETS = dicecore.instruction_sets()
_ROOT = Path(__file__).parents[1]
_RELEASE = "420d856"
_FLOOR = Path(__file__).parents[2] / "shared" / "reference" / "solve_floor.c"

# A shell's background jobs ignore Ctrl-C, and the children that are interrupted would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def table(request: pytest.FixtureRequest) -> Table:
    return Table(request)


@pytest.fixture(params=_SETS[:2] if "avx512" in _SETS else _SETS[:1])
def isa(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> str:
    monkeypatch.setenv("DICECORE_ISA", request.param)
    return str(request.param)


@pytest.fixture(scope="session")
def release_python(request: pytest.FixtureRequest) -> Path:
    """A Python that has the first release, which is installed from git's history once."""
    python: Path = request.config.getoption("--release") or _ROOT / "target/release-venv/bin/python"
    if not (python.parent / "dicecore").exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        source = f"dicecore[gym] @ git+{_ROOT.as_uri()}@{_RELEASE}"
        subprocess.run([python, "-m", "pip", "install", "--quiet", source], check=True)
    return python


@pytest.fixture
def released(release_python: Path) -> Callable[[str], float]:
    """Runs code under the first release, and gives the number that it prints."""
    return lambda code: float(subprocess.check_output([release_python, "-I", "-c", code]))


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--release", type=Path, help=f"a Python that has {_RELEASE} installed")
    parser.addoption("--peers", type=Path, help="a folder of other solvers' programs")
    parser.addoption("--floor", type=Path, default=_FLOOR, help="the C yardstick, solve_floor.c")


def pytest_unconfigure(config: pytest.Config) -> None:
    if ROWS:
        cpu = config.hook.pytest_benchmark_generate_machine_info(config=config)["cpu"]
        print("", summary(f"{cpu.get('brand_raw')}, {cpu.get('count')} cores"), sep="\n")
