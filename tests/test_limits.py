"""The default memory budget and thread count follow the limits of the process."""

import mmap
import os
import sys

import pytest

import dicecore
from dicecore import _limits
from dicecore._checks import job
from support import run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these limits are Linux's")

MB = 2**20


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Stands in for the kernel's files, on a large machine where the process holds 100 MB."""

    def forget():
        for cached in (_limits._spare_ram, _limits._spare_address_space, _limits._cpu_quota):
            cached.cache_clear()

    def set_up(cgroup, files):
        statm = " ".join([str(100 * MB // mmap.PAGESIZE)] * 7)
        for name, text in {"cgroup": cgroup, "statm": statm, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        forget()

    monkeypatch.setattr(_limits, "_PROC", str(tmp_path))
    monkeypatch.setattr(_limits, "_CGROUPS", str(tmp_path))
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64))
    monkeypatch.setattr(os, "sysconf", lambda name: 2**40 // mmap.PAGESIZE)
    monkeypatch.delenv("DICECORE_MEMORY", raising=False)
    yield set_up
    forget()


V1 = "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n0::/"
LIMITED_V1 = {
    "memory/memory.limit_in_bytes": 500 * MB,
    "cpu/cpu.cfs_quota_us": 150_000,
    "cpu/cpu.cfs_period_us": 100_000,
}
UNLIMITED_V1 = LIMITED_V1 | {
    "memory/memory.limit_in_bytes": 2**63 - 4096,
    "cpu/cpu.cfs_quota_us": -1,
}


@pytest.mark.parametrize(
    ("cgroup", "files", "budget_mb", "threads"),
    [
        ("0::/", {"memory.max": 500 * MB, "cpu.max": "50000 100000"}, 300, 1),
        ("0::/", {"memory.max": "max", "cpu.max": "max 100000"}, 4096, 64),
        ("0::/a/b", {"a/memory.max": 900 * MB, "a/b/memory.max": 2000 * MB}, 600, 64),
        ("0::/a/b", {"a/cpu.max": "400000 100000", "a/b/cpu.max": "max 100000"}, 4096, 4),
        ("0::/", {"memory.max": 50 * MB}, 0, 64),
        (V1, LIMITED_V1, 300, 2),
        (V1, UNLIMITED_V1, 4096, 64),
    ],
)
def test_the_defaults_follow_cgroups(system, cgroup, files, budget_mb, threads):
    system(cgroup, files)
    assert (dicecore.memory_budget(), job().threads) == (budget_mb * MB, threads)


def test_what_the_user_sets_is_not_lowered(system, monkeypatch):
    system(V1, LIMITED_V1)
    monkeypatch.setenv("DICECORE_MEMORY", "8GB")
    assert (dicecore.memory_budget(), job(16).threads) == (8192 * MB, 16)


@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_a_job_that_ulimit_would_kill_is_refused(limit):
    result = run_python(
        "import os, resource, dicecore\n"
        "from dicecore._checks import job\n"
        "os.sched_getaffinity = lambda pid: range(64)\n"
        f"resource.setrlimit(resource.{limit}, (2**28, resource.RLIM_INFINITY))\n"
        "try: dicecore.yatzy.solve('maxi')\n"
        "except dicecore.OverBudgetError as error: print(error.budget >> 20, job().threads)"
    )
    budget_mb, threads = map(int, result.stdout.split())
    assert (100 < budget_mb < 192, threads) == (True, 1)
