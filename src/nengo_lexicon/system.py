"""What the machine offers: cores, memory and a progress bar.

A container or a Slurm job is held to less than the machine has, by Linux's control groups.
Joblib and Dask read only the root group, and so miss a job's, which is nested.
"""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from nengo_lexicon.errors import TooLargeError, check_integer

PathLike = str | os.PathLike[str]

THREADS_VARIABLE = "NENGO_LEXICON_THREADS"
#: More threads than this is a slip of the keyboard.
_MAX_THREADS = 1024

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def thread_count(threads: int | None) -> int:
    """A user's number of `threads`, checked; or by default, one for each core."""
    return cores() if threads is None else check_integer("threads", threads, 1, _MAX_THREADS)


def cores() -> int:
    """How many cores this process may use, unless the user has set `THREADS_VARIABLE`."""
    if text := os.environ.get(THREADS_VARIABLE, "").strip():
        chosen = int(text) if text.isdecimal() else text
        return check_integer(THREADS_VARIABLE, chosen, 1, _MAX_THREADS)
    pinned = hasattr(os, "sched_getaffinity")
    limits = [len(os.sched_getaffinity(0)) if pinned else os.cpu_count() or 1]
    limits.append(_slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE") or limits[0])
    for group in _groups("cpu"):
        quota = _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(quota) == 2:
            limits.append(math.ceil(quota[0] / quota[1]))
    return min(limits)


def free_memory() -> int:
    """How many more bytes this process may use."""
    import psutil

    limits = [psutil.virtual_memory().available]
    if megabytes := _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * _slurm("CPUS_ON_NODE"):
        limits.append(megabytes * 2**20 - psutil.Process().memory_info().rss)
    for group in _groups("memory"):
        for limit in _numbers(group, "memory.max", "memory.limit_in_bytes"):
            used = sum(_numbers(group, "memory.current", "memory.usage_in_bytes"))
            # Cached files count as used, but give way. Version 1 lists a subtree's totals last.
            rows = map(str.split, _read(group / "memory.stat").replace("total_", "").splitlines())
            cached = {row[0]: int(row[1]) for row in rows if row[0].endswith("active_file")}
            limits.append(limit - used + sum(cached.values()))
    return max(0, min(limits))


def _slurm(name: str) -> int:
    """One of a job's allowances, or 0. Some clusters set no control group to match."""
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdecimal() else 0


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those around it, in version 1 or 2."""
    for line in _read(_MEMBERSHIP).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            own = PurePosixPath(name.lstrip("/"))
            yield from (_GROUPS / controllers / group for group in (own, *own.parents))


def _numbers(group: Path, *names: str) -> list[int]:
    """The numbers in these files, less the "max" or -1 that stands for no limit."""
    return [int(word) for name in names for word in _read(group / name).split() if word.isdecimal()]


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""


def require_memory(size: float, what: str, remedy: str) -> None:
    """Refuse `what` before it starts if its `size`, in bytes, is more than is free."""
    free = free_memory()
    if size > free:
        raise TooLargeError(
            f"{what} would need {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB "
            f"is free; {remedy}"
        )


def progress(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """A progress bar that shows only on a terminal, once the work has taken a second."""
    from tqdm.auto import tqdm

    return tqdm(items, desc=label, disable=None, delay=1, leave=False, **options)
