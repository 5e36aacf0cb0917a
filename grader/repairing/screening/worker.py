"""A runner that stays alive in a sandbox, and runs one candidate after another.

It reads requests, each a line of words. `put NAME SIZE`, and then so many bytes, writes a file.
`run PROGRAM VARIANT INPUT MICROSECONDS BYTES COVERS` runs a candidate, and is answered by a line
`ENDING MICROSECONDS SIZE SIZE`, the output, and the numbers of the lines or probes that it reached.
Java's also takes `build`. No answer to a test is ever sent, and no reply is trusted.
"""

import io
import os
import select
import time
from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from msgspec import Struct, structs

from grader.model.limits import MIB
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command
from grader.sandbox.connection import SandboxError

_LIFE_S = 600  # It is started again if it outlives this.
_START_S = 10
_STRETCH, _GRACE_S = 10, 0.5  # For the wall time of a run, on a busy machine.
_MOST_REPLY_BYTES = 64 * MIB
_PIECE_BYTES = 1 << 16


class Ending(StrEnum):
    RETURNED = "returned"
    EXITED = "exited"  # With a status of its own choice, other than 0.
    CRASHED = "crashed"
    TIMED_OUT = "timeout"
    FLOODED = "flooded"  # It printed too much.
    INVALID = "invalid"  # It does not compile.


class Trial(Struct, frozen=True, kw_only=True):
    """What a candidate is run on."""

    place: int  # Of the case.
    name: str  # Of the input's file, which is sent only once.
    given: bytes
    files: Mapping[str, bytes] = {}  # Written before each run.
    cpu_s: float
    most_bytes: int
    covers: bool = False


class RawRun(Struct, frozen=True):
    """A run whose output has not been checked."""

    ending: Ending
    cpu_s: float = 0.0
    output: bytes = b""
    reached: frozenset[int] | None = None


class ScreenWorker:
    """It starts when it is first used, and again after a candidate has brought it down. It has a
    sandbox of its own, so that it may outlive one task of the pool."""

    def __init__(self, box: Sandbox, command: Command, files: Mapping[str, bytes | Path]) -> None:
        self._box, self._files = box.sibling(), files
        self._command = structs.replace(
            command, cpu_s=_LIFE_S, wall_s=_LIFE_S, direct=True, forks=False, skipped_sleep_s=0
        )
        self._pipes: tuple[io.FileIO, io.FileIO] | None = None
        self._sent: dict[str, bytes] = {}
        self._unread = bytearray()
        self.holds: set[str] = set()  # For its owner's use. It is emptied when the runner ends.

    def run(self, program: str, variant: int, trial: Trial, files: Mapping[str, bytes]) -> RawRun:
        """Run a candidate, with these files, which the runner may already have."""
        limits = f"{round(trial.cpu_s * 1e6)} {trial.most_bytes} {trial.covers:d}"
        for name in trial.files:
            self._sent.pop(name, None)
        return self.ask(
            f"run {program} {variant} {trial.name} {limits}",
            {**files, **trial.files, trial.name: trial.given},
            _STRETCH * trial.cpu_s + _GRACE_S,
        )

    def ask(self, request: str, files: Mapping[str, bytes], wall_s: float) -> RawRun:
        """Send any request. A runner that dies or is silent has met an endless computation."""
        until = time.monotonic() + wall_s + (0 if self._pipes else _START_S)
        self._pipes = self._pipes or self._start()
        new = {name: data for name, data in files.items() if self._sent.get(name) != data}
        puts = (b"put %b %d\n%b" % (name.encode(), len(data), data) for name, data in new.items())
        self._sent |= new
        try:
            self._send(b"".join([*puts, request.encode(), b"\n"]), until)
            return self._reply(until)
        except (OSError, ValueError):
            self._stop()
            return RawRun(Ending.TIMED_OUT)

    def close(self) -> None:
        self._stop()
        self._box.close()

    def _start(self) -> tuple[io.FileIO, io.FileIO]:
        if self._files:
            self._box.put(self._command, self._files)
        (stdin, requests), (replies, stdout) = os.pipe(), os.pipe()
        os.set_blocking(requests, False)
        pipes = io.FileIO(requests, "w"), io.FileIO(replies)
        with io.FileIO(stdout, "w") as theirs:
            try:
                self._box.start(self._command, io.FileIO(stdin), theirs)
            except BaseException:
                for pipe in pipes:
                    pipe.close()
                raise
        return pipes

    def _stop(self) -> None:
        pipes, self._pipes, self._sent, self._unread = self._pipes, None, {}, bytearray()
        self.holds.clear()
        if pipes:
            self._box.stop()
            for pipe in pipes:
                pipe.close()
            with suppress(SandboxError):  # The next start gets a new launcher.
                self._box.finish(self._command)

    def _send(self, data: bytes, until: float) -> None:
        assert self._pipes
        left = memoryview(data)
        while left := left[self._pipes[0].write(left) or 0 :]:
            _wait_for(self._pipes[0], select.POLLOUT, until)

    def _reply(self, until: float) -> RawRun:
        while (end := self._unread.find(b"\n")) < 0:
            self._receive(until)
        ending, *numbers = self._unread[:end].decode().split()
        cpu_us, printed, listed = map(int, numbers)
        middle = end + 1 + printed
        while len(self._unread) < middle + listed:
            self._receive(until)
        reply, self._unread = bytes(self._unread), self._unread[middle + listed :]
        reached = frozenset(map(int, reply[middle : middle + listed].split())) if listed else None
        return RawRun(Ending(ending), cpu_us / 1e6, reply[end + 1 : middle], reached)

    def _receive(self, until: float) -> None:
        assert self._pipes
        _wait_for(self._pipes[1], select.POLLIN, until)
        piece = self._pipes[1].read(_PIECE_BYTES)
        if not piece or len(self._unread) > _MOST_REPLY_BYTES:
            raise BrokenPipeError
        self._unread += piece


def _wait_for(pipe: io.FileIO, event: int, until: float) -> None:
    events = select.poll()
    events.register(pipe, event)
    if not events.poll(max(until - time.monotonic(), 0) * 1000):
        raise TimeoutError
