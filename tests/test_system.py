"""Limits on cores and memory, read from control groups laid out as Docker and Slurm do."""

import os
from types import SimpleNamespace

import psutil
import pytest

import nengo_lexicon as nl
from nengo_lexicon import system

GB = 2**30
V1 = "5:cpu,cpuacct:/{0}\n4:memory:/{0}\n1:name=systemd:/{0}\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """64 cores and 100 GB free, with whichever groups a test gives it."""
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=100 * GB))
    monkeypatch.setattr(system, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(system, "_GROUPS", tmp_path)

    def lay_out(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n".replace("\n\n", "\n"))

    return lay_out


LAYOUTS = {
    "container, version 2": (
        "0::/",
        {
            "cpu.max": "250000 100000",
            "memory.max": 8 * GB,
            "memory.current": 6 * GB,
            "memory.stat": f"anon {3 * GB}\ninactive_file {2 * GB}\nactive_file {GB}",
        },
    ),
    "container, version 1": (
        V1.format("docker/1f2e"),
        {
            "cpu,cpuacct/cpu.cfs_quota_us": 300000,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
            "memory/memory.limit_in_bytes": 8 * GB,
            "memory/memory.usage_in_bytes": 6 * GB,
            "memory/memory.stat": f"inactive_file 7\ntotal_inactive_file {3 * GB}",
        },
    ),
    "a step of a job, version 2": (
        "0::/slurm/job_7/step_0",
        {
            "slurm/job_7/step_0/cpu.max": "max 100000",
            "slurm/job_7/step_0/memory.max": "max",
            "slurm/job_7/cpu.max": "300000 100000",
            "slurm/job_7/memory.max": 6 * GB,
            "slurm/job_7/memory.current": GB,
            "slurm/job_8/memory.max": GB,
            "slurm/memory.max": 50 * GB,
        },
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_control_groups(name, machine):
    machine(*LAYOUTS[name])
    assert (system.cores(), system.free_memory()) == (3, 5 * GB)


def test_no_limits(machine):
    assert (system.cores(), system.free_memory()) == (64, 100 * GB)
    unlimited = {"cpu,cpuacct/cpu.cfs_quota_us": -1, "cpu,cpuacct/cpu.cfs_period_us": 100000}
    machine(V1.format(""), unlimited | {"memory/memory.limit_in_bytes": 2**63 - 4096})
    assert (system.cores(), system.free_memory()) == (64, 100 * GB)


@pytest.mark.parametrize(
    ("variables", "cores", "gigabytes"),
    [
        ({"CPUS_PER_TASK": "2", "CPUS_ON_NODE": "8", "MEM_PER_NODE": "20480"}, 2, 20),
        ({"CPUS_ON_NODE": "8", "MEM_PER_CPU": "4096"}, 8, 32),
        ({"CPUS_PER_TASK": "", "MEM_PER_NODE": "0"}, 64, None),
    ],
)
def test_slurm_without_control_groups(variables, cores, gigabytes, machine, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    left = gigabytes * GB - psutil.Process().memory_info().rss if gigabytes else 100 * GB
    assert (system.cores(), system.free_memory()) == (cores, pytest.approx(left, abs=1e7))


def test_training_is_refused_in_a_small_container(machine, harbour):
    machine("0::/", {"memory.max": 10_000})
    with pytest.raises(nl.errors.TooLargeError, match="lower --max-words"):
        nl.train(harbour)
