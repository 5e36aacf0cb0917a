"""How many programs this machine can run at once without one disturbing another."""

import os
import re
from pathlib import Path


def default_jobs(memory_bytes: int) -> int:
    """Threads of one core slow each other down, and swapping would change verdicts."""
    try:
        cores, available = _from_linux()
    except (OSError, AttributeError, IndexError):
        import psutil

        cores, available = psutil.cpu_count(logical=False) or 1, psutil.virtual_memory().available
    return max(1, min(cores, available // memory_bytes))


def _from_linux() -> tuple[int, int]:
    """Loading psutil takes longer than a small judging, and it counts cores that we may not use."""
    topology = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = {Path(topology.format(cpu)).read_bytes() for cpu in os.sched_getaffinity(0)}
    available_kib = re.findall(rb"MemAvailable: *(\d+)", Path("/proc/meminfo").read_bytes())[0]
    return len(cores), int(available_kib) * 1024
