import signal
import subprocess
import sys
from pathlib import Path

import pytest

import dicecore
from measuring import ROWS, Table, summary

_ROOT = Path(__file__).parents[1]

# A shell's background jobs ignore Ctrl-C, and the children that are interrupted would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def table(request: pytest.FixtureRequest) -> Table:
    return Table(request)


@pytest.fixture(params=dicecore.instruction_sets()[:2])
def isa(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> str:
    """Runs a benchmark on each of the CPU's two fastest instruction sets."""
    monkeypatch.setenv("DICECORE_ISA", request.param)
    # Otherwise the second set would answer from the tables that the first one solved.
    dicecore.free_tables()
    return str(request.param)


@pytest.fixture(scope="session")
def baseline(request: pytest.FixtureRequest) -> Path | None:
    """The Python that has the version to compare with, if `--baseline` names one."""
    given: str | None = request.config.getoption("--baseline")
    if given is None:
        return None
    if Path(given).is_file():
        return Path(given).absolute()
    find_commit = ["git", "-C", _ROOT, "rev-parse", "--short", f"{given}^{{commit}}"]
    commit = subprocess.check_output(find_commit, text=True).strip()
    python = _ROOT / "target" / f"baseline-{commit}" / "bin" / "python"
    if not python.with_name("dicecore").exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        source = f"dicecore[gym] @ git+{_ROOT.as_uri()}@{commit}"
        subprocess.run([python, "-m", "pip", "install", "--quiet", source], check=True)
    return python


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--baseline", help="a commit to compare with, or a Python that has it")
    parser.addoption("--peers", type=Path, help="a folder of other solvers' programs")
    parser.addoption("--floor", type=Path, help="the C yardstick, solve_floor.c")
    parser.addoption("--long", action="store_true", help="also run the jobs that take minutes")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "long: takes minutes, so it runs only with --long")


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("long") and not item.config.getoption("--long"):
        pytest.skip("needs --long")


def pytest_unconfigure(config: pytest.Config) -> None:
    if ROWS:
        cpu = config.hook.pytest_benchmark_generate_machine_info(config=config)["cpu"]
        print("", summary(f"{cpu.get('brand_raw')}, {cpu.get('count')} cores"), sep="\n")
