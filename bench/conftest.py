import signal
from pathlib import Path

import pytest

import dicecore
from measuring import ROWS, Table, summary

_SETS = dicecore.instruction_sets()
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


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--floor", type=Path, default=_FLOOR, help="the C yardstick, solve_floor.c")


def pytest_unconfigure(config: pytest.Config) -> None:
    if ROWS:
        cpu = config.hook.pytest_benchmark_generate_machine_info(config=config)["cpu"]
        print("", summary(f"{cpu.get('brand_raw')}, {cpu.get('count')} cores"), sep="\n")
