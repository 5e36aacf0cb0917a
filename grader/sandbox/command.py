"""What goes into a run, and what comes out."""

from enum import StrEnum
from pathlib import Path

from msgspec import Struct

MAX_JOBS = 256


class Tier(StrEnum):
    NAMESPACES = "namespaces"
    LANDLOCK = "landlock"
    NONE = "none"


ISOLATION_CHOICES = ("auto", *(tier.value for tier in Tier))


class Stop(StrEnum):
    """Why the sandbox killed a program."""

    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    SCRATCH = "scratch"
    TASKS = "tasks"


class RefusedCall(StrEnum):
    """What a program asked for and did not get."""

    PROCESS = "process"
    COMMAND = "command"  # a process for system()
    THREADS = "threads"
    FAMILY = "family"  # one process too many
    NETWORK = "network"
    SHARING = "sharing"
    DESCRIPTORS = "descriptors"
    CHDIR = "chdir"  # into /tmp, where the launcher stands in for that folder
    OTHER = "other"
    FILE = "file"  # This and the next are about the last path that it used.
    MISSING = "missing"


class Command(Struct, frozen=True, kw_only=True):
    """What to run. In `argv` and `environment`, `{program}` and `{scratch}` become their paths."""

    argv: tuple[str, ...]
    cpu_s: float
    wall_s: float
    memory_bytes: int
    output_bytes: int
    scratch_bytes: int
    environment: tuple[tuple[str, str], ...] = ()
    program: Path | None = None  # The folder of its built files.
    library: Path | None = None  # A folder that it needs too; see Sandbox.place_of_library.
    readable: tuple[str, ...] = ()  # Glob patterns for what it sees, beside the system's files.
    children: bool = False  # It may start processes.
    shell: bool = False  # Those are counted as they run, not as they start.
    forks: bool = False  # It may start a few, and keeps the guards on files that `children` loses.
    skipped_sleep_s: float = 0.0  # So much of its sleeping may be left out.
    on_terminal: bool = False  # Its stdin and stdout are one terminal, which is its stderr too.
    sleep_wall_s: float = 0.0  # More wall time, for sleeps that cannot be left out.
    direct: bool = False  # Its stdout is a pipe to another program, and has no limit.
    # All that it does before it opens this path is done once, and each run is a fork of the result.
    fork_at: str = ""


class RunResult(Struct, frozen=True, kw_only=True):
    """How a run went."""

    exit_code: int | None = 0  # None if a signal ended it.
    signal: int | None = None
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_kib: int = 0  # Its peak.
    zygote_cpu_s: float = 0.0  # Of a fork: the part of `cpu_s` that its start took, once for all.
    zygote_kib: int = 0  # Of a fork: the most by which `memory_kib` may be too low.
    output_bytes: int = 0
    stopped: Stop | None = None
    allocation_refused: bool = False
    scratch_full: bool = False
    disk_full: bool = False
    refused: RefusedCall | None = None  # The refusal that is likeliest to explain a failure.
    file_refused: bool = False  # At any time, not only for the last path that it used.
    paused_s: float = 0.0  # For which the machine stood still. It is not part of `wall_s`.
    killed_from_outside: bool = False
    stderr: bytes = b""

    @property
    def failed(self) -> bool:
        return self.exit_code != 0 or self.stopped is not None
