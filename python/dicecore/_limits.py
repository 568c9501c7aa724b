"""The memory and the cores that this process may use.

In a container or under `ulimit`, that is less than the machine has.
"""

import math
import mmap
import os
import sys
from contextlib import suppress
from functools import cache

# A thread's stack, and the address space that glibc reserves for the thread's heap.
_THREAD_ADDRESS_SPACE = 66 * 2**20
_PROC = "/proc/self"
_CGROUPS = "/sys/fs/cgroup"


def usable_memory() -> float:
    """The bytes that the process may still allocate, or infinity if no limit is known."""
    return min(_spare_ram(), _spare_address_space(*_rlimits()))


def usable_threads() -> int:
    """How many threads can do useful work at once."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    # Under `ulimit -v`, threads get an eighth of the address space, so that tables still fit.
    with_room = 1 + _spare_address_space(*_rlimits()) / 8 / _THREAD_ADDRESS_SPACE
    return int(min(cores, _cpu_quota(), with_room))


# These two are cached so that the memory in use is measured before any table is built. Otherwise
# tables would be counted twice: here, and by the budget.
@cache
def _spare_ram() -> float:
    limits = [*_cgroup_numbers("", "memory.max")]
    limits += _cgroup_numbers("memory", "memory.limit_in_bytes")
    if sys.platform != "win32":
        limits.append([os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE])
    _, resident, _ = _memory_in_use()
    return max(min((limit for (limit,) in limits), default=math.inf) - resident, 0)


@cache
def _spare_address_space(total_limit: float, data_limit: float) -> float:
    total, _, data = _memory_in_use()
    return max(min(total_limit - total, data_limit - data), 0)


def _rlimits() -> list[float]:
    """The limits of `ulimit -v` and `ulimit -d`."""
    try:
        import resource
    except ImportError:  # Windows has no such limits.
        return [math.inf, math.inf]
    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [math.inf if limit == resource.RLIM_INFINITY else limit for limit in limits]


def _memory_in_use() -> tuple[int, ...]:
    """The bytes of address space, of RAM and of data segments; zeros except on Linux."""
    pages = _read(f"{_PROC}/statm").split()
    return tuple(int(pages[field]) * mmap.PAGESIZE if pages else 0 for field in (0, 1, 5))


@cache
def _cpu_quota() -> float:
    """The cores' worth of CPU time that the cgroups allow, rounded up."""
    quotas = _cgroup_numbers("", "cpu.max")
    quotas += _cgroup_numbers("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    return min((math.ceil(quota / period) for quota, period in quotas), default=math.inf)


def _cgroup_numbers(controller: str, *files: str) -> list[list[int]]:
    """The numbers in `files`, for the process's cgroup and each ancestor that sets a limit.

    `controller` names a cgroup v1 hierarchy, or is empty for v2. A container may see its own cgroup
    mounted as the root, which is reached as the last ancestor.
    """
    found = []
    for line in _read(f"{_PROC}/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            parts = [part for part in path.split("/") if part]
            for depth in range(len(parts) + 1):
                folder = "/".join([_CGROUPS, controller, *parts[:depth]])
                words = [word for name in files for word in _read(f"{folder}/{name}").split()]
                # "max" and "-1" mean that there is no limit.
                if words and all(word.isdecimal() for word in words):
                    found.append([int(word) for word in words])
    return found


def _read(path: str) -> str:
    """The text of a kernel file, which is empty if this system has none."""
    with suppress(OSError), open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        return os.fsdecode(file.read())
    return ""
