"""Timing commands, and taking turns."""

import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bench import Bench

Command = Sequence[str | Path]
# Prepares, does the work, checks it, and returns the seconds of the work alone.
Contender = Callable[[], float]


class Failure(Exception):
    """A contender did not do the work, so it has no time."""


@dataclass(frozen=True)
class Run:
    seconds: float
    stdout: str


def run(bench: Bench, command: Command, stdin: str = "", statuses: Sequence[int] = (0,)) -> Run:
    environment = bench.environment()
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command, input=stdin.encode(), capture_output=True, cwd=bench.folder, env=environment
        )
    except OSError as error:
        raise Failure(f"{command[0]}: {error.strerror}") from error
    seconds = time.perf_counter() - start
    if done.returncode not in statuses:
        said = (done.stdout[:1000] + done.stderr[-1000:]).decode(errors="replace")
        raise Failure(f"{shlex.join(map(str, command[:4]))} exited {done.returncode}:\n{said}")
    return Run(seconds, done.stdout.decode(errors="replace"))


def in_turn(repetitions: int, *contenders: Contender) -> list[float]:
    """The median of each. Interleaved, so that a slow spell of the machine falls on all."""
    rounds = [[contender() for contender in contenders] for _ in range(repetitions)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
