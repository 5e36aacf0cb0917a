"""One worker's sandbox: runs commands one after another."""

import fcntl
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from grader.model.limits import MIB
from grader.sandbox import scratch
from grader.sandbox.command import Command, Facts, Stop, Tier
from grader.sandbox.connection import LAUNCHER, Connection, SandboxError
from grader.sandbox.view import view_rules

_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "HOME": "{scratch}",
    "TMPDIR": "{scratch}",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "ONLINE_JUDGE": "1",
}


class Sandbox:
    """`hidden` paths stay out of sight even where they lie under something readable."""

    def __init__(self, tier: Tier, hidden: Iterable[Path] = (), launcher: Path = LAUNCHER) -> None:
        self.tier = tier
        self._hidden = [*map(str, hidden), os.path.expanduser("~"), tempfile.gettempdir()]
        self._launcher = launcher
        self._views: dict[tuple[str, ...], list[str]] = {}
        self._connection: Connection | None = None
        self._interrupted = False

    def run(
        self,
        command: Command,
        stdin: Iterable[bytes],
        stdout: IO[bytes],
        given: Mapping[str, bytes] | None = None,
    ) -> Facts:
        """`given` holds files for the scratch folder."""
        with self._connected() as connection:
            if given:
                self._put(connection, command, given)
            return self._run(connection, command, stdin, stdout, keep=False)

    def run_on_files(
        self,
        command: Command,
        stdout: IO[bytes],
        given: Mapping[str, bytes],
        wanted: Collection[str],
    ) -> tuple[Facts, dict[str, bytes] | None]:
        """Start with files in the scratch folder, and bring back those that match `wanted`.
        They are None where they are larger than the folder's cap."""
        with self._connected() as connection:
            self._put(connection, command, given)
            facts = self._run(connection, command, (), stdout, keep=True)
            patterns = () if facts.failed else wanted
            made = scratch.take_files(connection.scratch, patterns, command.scratch_bytes)
            self._exchange(connection, ["action=wipe"])
            return facts, made

    def interrupt(self) -> None:
        """From any thread: end the current run and refuse later ones."""
        self._interrupted = True
        if connection := self._connection:
            connection.interrupt()

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        """After any failure the next run gets a new launcher."""
        try:
            connection = self._connection = self._connection or Connection(
                self.tier, self._launcher
            )
            if self._interrupted:
                raise SandboxError("interrupted")
            yield connection
        except BaseException:
            self.close()
            raise

    def _put(self, connection: Connection, command: Command, given: Mapping[str, bytes]) -> None:
        self._exchange(connection, ["action=prepare", *self._fields(connection, command)])
        for name, data in given.items():
            scratch.put_file(connection.scratch, name, data)

    @staticmethod
    def _exchange(connection: Connection, fields: list[str]) -> None:
        connection.send(fields)
        connection.receive()

    def _fields(self, connection: Connection, command: Command) -> list[str]:
        if command.readable not in self._views:
            self._views[command.readable] = view_rules(self.tier, command.readable, self._hidden)
        mounted = self.tier is Tier.NAMESPACES
        program = "/program" if mounted else str(command.program)
        folder = "/scratch" if mounted else connection.folder
        environment = _ENVIRONMENT | dict(command.environment)
        with_folders = [
            *(f"arg={argument}" for argument in command.argv),
            *(f"env={name}={value}" for name, value in environment.items()),
        ]
        return [
            *(f.replace("{program}", program).replace("{scratch}", folder) for f in with_folders),
            *(f"rule={rule}" for rule in self._views[command.readable]),
            *([f"rule=p{command.program}"] if command.program else []),
            f"cpu_us={round(command.cpu_s * 1e6)}",
            f"wall_us={round(command.wall_s * 1e6)}",
            f"memory={command.memory_bytes}",
            f"output={command.output_bytes}",
            f"scratch={command.scratch_bytes}",
            f"children={command.children:d}",
        ]

    def _run(
        self,
        connection: Connection,
        command: Command,
        stdin: Iterable[bytes],
        stdout: IO[bytes],
        *,
        keep: bool,
    ) -> Facts:
        fields = ["action=run", f"keep={keep:d}", *self._fields(connection, command)]
        with _read_only_copy(stdin) as given:
            connection.send(fields, [given, stdout.fileno()])
        stopped, peak_kib = None, 0
        if self.tier is Tier.NONE:
            from grader.sandbox import unisolated

            connection.receive()
            stopped, peak_kib = unisolated.watch(connection, command)
        facts = _facts(connection.receive(), stopped, peak_kib)
        if facts.failed and self.tier is not Tier.NAMESPACES:
            disk = os.statvfs(connection.scratch)
            needed = command.scratch_bytes if b"No space left" in facts.stderr else MIB
            if disk.f_blocks and disk.f_bavail * disk.f_frsize < needed:
                raise SandboxError(f"no space left for {connection.folder}")
        return facts


@contextmanager
def _read_only_copy(chunks: Iterable[bytes]) -> Iterator[int]:
    """The program gets a copy, since /dev/stdin would reopen the test itself, even to write."""
    sealable = hasattr(os, "memfd_create")
    with (
        open(os.memfd_create("input", os.MFD_ALLOW_SEALING | os.MFD_CLOEXEC), "wb")
        if sealable
        else tempfile.TemporaryFile()
    ) as copy:
        copy.writelines(chunks)
        copy.seek(0)
        if not sealable:
            yield copy.fileno()
            return
        seals = fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_SEAL
        fcntl.fcntl(copy, fcntl.F_ADD_SEALS, seals)
        # Before Linux 6.7, only a descriptor opened for reading can map a sealed file.
        with open(f"/proc/self/fd/{copy.fileno()}", "rb", buffering=0) as reader:
            yield reader.fileno()


def _facts(reply: bytes, stopped_by_us: Stop | None, peak_kib: int) -> Facts:
    line, _, stderr = reply.partition(b"\n")
    _, *numbers, reason = line.decode().split(" ")
    status, cpu_us, wall_us, memory_kib, output, refused, full = map(int, numbers)
    if reason == "starved":
        raise SandboxError("the machine is too busy to give the program its time")
    code = os.waitstatus_to_exitcode(status)
    return Facts(
        exit_code=code if code >= 0 else None,
        signal=-code if code < 0 else None,
        cpu_s=cpu_us / 1e6,
        wall_s=wall_us / 1e6,
        memory_kib=max(memory_kib, peak_kib),
        output_bytes=output,
        stopped=stopped_by_us if reason in ("", "asked") else Stop(reason),
        allocation_refused=bool(refused),
        scratch_full=bool(full),
        stderr=stderr,
    )
