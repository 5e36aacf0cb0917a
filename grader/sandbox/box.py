"""One worker's sandbox: runs commands one after another."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

from grader.sandbox import scratch
from grader.sandbox.command import Command, RefusedCall, RunResult, Stop, Tier
from grader.sandbox.connection import LAUNCHER, Connection, SandboxError, encode
from grader.sandbox.machine import check_machine, disk_was_full
from grader.sandbox.stdin import read_only_copy
from grader.sandbox.view import view_rules

_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "HOME": "{scratch}",
    "TMPDIR": "{scratch}",
    "USER": "sandbox",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "ONLINE_JUDGE": "1",
}
_RUN = {keep: encode(["action=run", f"keep={keep:d}"]) for keep in (False, True)}


class Sandbox:
    """Runs commands in one tier. `hidden` paths are not shown, even under a readable folder."""

    def __init__(self, tier: Tier, hidden: Iterable[Path] = (), launcher: Path = LAUNCHER) -> None:
        self.tier = tier
        self._hidden = [*map(str, hidden), os.path.expanduser("~"), tempfile.gettempdir()]
        self._launcher = launcher
        self._views: dict[tuple[str, ...], list[str]] = {}
        self._connection: Connection | None = None
        self._last_request: tuple[Command, bytes] | None = None
        self._others: dict[str, Sandbox] = {}
        self.interrupted = False
        # Whether a command's `fork_at` may take effect. Each run brings the launcher's own word.
        self.can_fork = tier is not Tier.NONE and os.uname().machine == "x86_64"

    def sibling(self) -> "Sandbox":
        """Make one like it for another worker. They share the work of finding what is visible."""
        other = Sandbox(self.tier, launcher=self._launcher)
        other._hidden, other._views = self._hidden, self._views
        return other

    @property
    def partner(self) -> "Sandbox":
        """The worker's second sandbox, for an output validator or an interactor."""
        return self._other("partner")

    @property
    def builder(self) -> "Sandbox":
        """Its third, for compilers. Their view and zygote so last from one source to the next."""
        return self._other("builder")

    def _other(self, role: str) -> "Sandbox":
        if role not in self._others:
            self._others[role] = self.sibling()
        self._others[role].interrupted |= self.interrupted
        return self._others[role]

    def run(
        self,
        command: Command,
        stdin: Iterable[bytes],
        stdout: IO[bytes],
        given: Mapping[str, scratch.Content] | None = None,
    ) -> RunResult:
        """Run a command to its end, with the `given` files in its scratch folder."""
        if given:
            self.put(command, given)
        self.start(command, read_only_copy(stdin), stdout)
        return self.finish(command)

    def run_on_files(
        self,
        command: Command,
        stdout: IO[bytes],
        given: Mapping[str, scratch.Content],
        wanted: Collection[str],
        into: Path,
    ) -> tuple[RunResult, int | None]:
        """Run a command on the `given` files, and copy out those that match `wanted`. Also return
        their count, which is None if they are larger than the scratch folder's cap."""
        self.put(command, given)
        self.start(command, read_only_copy(()), stdout, keep=True)
        run_result = self.finish(command)
        with self._kept_scratch() as folder:
            patterns = () if run_result.failed else wanted
            return run_result, scratch.take_files(folder, patterns, command.scratch_bytes, into)

    def read_back(self, names: Iterable[str], max_bytes: int) -> dict[str, bytes]:
        """Read the start of these regular files, after a run that was started with `keep`."""
        with self._kept_scratch() as folder:
            return scratch.read_files(folder, set(names), max_bytes)

    def read_folder(self, name: str) -> dict[str, bytes]:
        """Like `read_back`, for all that is under a folder, whose name ends in a slash."""
        with self._kept_scratch() as folder:
            return scratch.read_tree(folder, name)

    def read_written(self, names: Iterable[str], max_bytes: int) -> dict[str, bytes]:
        """Like `read_back`, for a student's program: only files at the top of the folder count."""
        with self._kept_scratch() as folder:
            return scratch.read_named(folder, names, max_bytes)

    @property
    def queues_runs(self) -> bool:
        """Whether a run may be started before the last is finished. It then waits its turn."""
        return self.tier is not Tier.NONE

    def place_of_library(self, folder: Path) -> str:
        """Return the path at which a program sees its command's `library`."""
        return "/library" if self.tier is Tier.NAMESPACES else _real_library(folder)

    def put(self, command: Command, given: Mapping[str, scratch.Content]) -> None:
        """Put files in the scratch folder, for the next run."""
        with self._connected() as connection:
            connection.send(encode(["action=prepare"]) + self._request(connection, command))
            connection.receive()
            for name, content in given.items():
                scratch.put_file(connection.scratch, name, content)

    def start(
        self, command: Command, stdin: IO[bytes], stdout: IO[bytes], *, keep: bool = False
    ) -> None:
        """Start a run. `stdin` is a pipe or comes from `read_only_copy`, and is closed here."""
        with stdin, self._connected() as connection:
            request = _RUN[keep] + self._request(connection, command)
            connection.send(request, [stdin.fileno(), stdout.fileno()])

    def finish(self, command: Command) -> RunResult:
        """Wait for the oldest run that was started. A failure loses the later ones too."""
        with self._connected() as connection:
            stopped, peak_kib = None, 0
            if self.tier is Tier.NONE:
                from grader.sandbox import unisolated

                connection.receive()
                stopped, peak_kib = unisolated.watch(connection, command)
            run_result, self.can_fork = _parse_outcome(connection.receive(), stopped, peak_kib)
            in_memory = self.tier is Tier.NAMESPACES
            if not in_memory and disk_was_full(connection.scratch, command, run_result):
                raise SandboxError(f"no space left for {connection.folder}")
            check_machine(command, run_result)
            return run_result

    def stop(self) -> None:
        """Kill the current run if it is `direct`, from any thread. `finish` still reports it."""
        if connection := self._connection:
            with suppress(SandboxError):
                connection.send(encode(["action=stop"]))

    @property
    def launcher_pid(self) -> int | None:
        connection = self._connection
        return connection.pid if connection else None

    def interrupt(self) -> None:
        """End the current run and refuse later ones, from any thread."""
        self.interrupted = True
        if connection := self._connection:
            connection.interrupt()
        for other in [*self._others.values()]:
            other.interrupt()

    def close(self) -> None:
        connection, self._connection, self._last_request = self._connection, None, None
        if connection:
            connection.close()

    def close_with_others(self) -> None:
        self.close()
        for other in self._others.values():
            other.close_with_others()

    @contextmanager
    def _kept_scratch(self) -> Iterator[int]:
        with self._connected() as connection:
            yield connection.scratch
            connection.send(encode(["action=wipe"]))
            connection.receive()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        """Yield the launcher's connection. After any failure the next run gets a new launcher."""
        try:
            connection = self._connection or Connection(self.tier, self._launcher)
            self._connection = connection
            if self.interrupted:
                raise SandboxError("interrupted")
            yield connection
        except BaseException:
            self.close()
            raise

    def _request(self, connection: Connection, command: Command) -> bytes:
        if self._last_request is None or self._last_request[0] is not command:
            self._last_request = (command, encode(self._fields(connection, command)))
        return self._last_request[1]

    def _fields(self, connection: Connection, command: Command) -> list[str]:
        if command.readable not in self._views:
            self._views[command.readable] = view_rules(self.tier, command.readable, self._hidden)
        mounted = self.tier is Tier.NAMESPACES
        real_program = os.path.realpath(command.program) if command.program else ""
        program = "/program" if mounted else real_program
        folder = "/scratch" if mounted else connection.folder
        environment = _ENVIRONMENT | dict(command.environment)
        with_folders = [
            *(f"arg={argument}" for argument in command.argv),
            *(f"env={name}={value}" for name, value in environment.items()),
            f"fork_at={command.fork_at}",
        ]
        return [
            # These come first, since a zygote serves the runs that agree from the arguments on.
            f"cpu_us={round(command.cpu_s * 1e6)}",
            f"wall_us={round(command.wall_s * 1e6)}",
            *(f.replace("{program}", program).replace("{scratch}", folder) for f in with_folders),
            *(f"rule={rule}" for rule in self._views[command.readable]),
            *([f"rule=p{real_program}"] if real_program else []),
            *([f"rule=i{_real_library(command.library)}"] if command.library else []),
            f"memory={command.memory_bytes}",
            f"output={command.output_bytes}",
            f"scratch={command.scratch_bytes}",
            f"children={command.children:d}",
            f"forks={command.forks and not command.children:d}",
            f"skipped_sleep_us={round(command.skipped_sleep_s * 1e6)}",
            f"sleep_wall_us={round(command.sleep_wall_s * 1e6)}",
            f"shell={command.shell:d}",
            f"direct={command.direct:d}",
            f"on_terminal={command.on_terminal:d}",
        ]


@lru_cache(maxsize=8)
def _real_library(folder: Path) -> str:
    return os.path.realpath(folder)


def _parse_outcome(
    reply: bytes, stopped_by_us: Stop | None, peak_kib: int
) -> tuple[RunResult, bool]:
    """Also return whether the launcher can fork runs."""
    line, _, stderr = reply.partition(b"\n")
    _, *numbers, refused, reason = line.decode().split(" ")
    status, cpu_us, wall_us, memory_kib, output, paused_us, *rest = map(int, numbers)
    zygote_us, zygote_kib, *flags = rest
    allocation_refused, scratch_full, disk_full, killed, file_refused, can_fork = map(bool, flags)
    if reason == "starved":
        raise SandboxError(
            "the machine is too busy to give the program its time, or has stopped it"
        )
    code = os.waitstatus_to_exitcode(status)
    run_result = RunResult(
        exit_code=code if code >= 0 else None,
        signal=-code if code < 0 else None,
        cpu_s=(cpu_us + zygote_us) / 1e6,
        wall_s=wall_us / 1e6,
        memory_kib=max(memory_kib, peak_kib, zygote_kib),
        zygote_cpu_s=zygote_us / 1e6,
        zygote_kib=zygote_kib,
        output_bytes=output,
        stopped=stopped_by_us if reason in ("", "asked") else Stop(reason),
        allocation_refused=allocation_refused,
        scratch_full=scratch_full,
        disk_full=disk_full,
        refused=RefusedCall(refused) if refused else None,
        file_refused=file_refused,
        paused_s=paused_us / 1e6,
        killed_from_outside=killed,
        stderr=stderr,
    )
    return run_result, can_fork
