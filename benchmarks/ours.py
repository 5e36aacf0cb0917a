"""grader as a contender, always through its command line."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench
from benchmarks.problems import Problem
from benchmarks.timing import Command, Failure, run


def command(problem: Path, sources: Sequence[Path], jobs: int, tier: str = "auto") -> Command:
    script = Path(sys.executable).with_name("grader")
    return [script, "judge", problem, *sources, "--json", f"--jobs={jobs}", f"--isolation={tier}"]


def judge(
    bench: Bench, problem: Problem, sources: Sequence[Path], jobs: int = 1, tier: str = "auto"
) -> float:
    done = run(bench, command(problem.folder, sources, jobs, tier))
    checked_tests(done.stdout, problem, len(sources))
    return done.seconds


def checked_tests(
    stdout: str, problem: Problem, sources: int, verdicts: Sequence[str] = ("AC",)
) -> list[dict[str, Any]]:
    """Every source must have run on every test, isolated, with one of these verdicts."""
    results = [json.loads(line) for line in stdout.splitlines()]
    if len(results) != sources:
        raise Failure(f"grader judged {len(results)} of {sources} sources")
    for result in results:
        if any(part["verdict"] not in verdicts for part in (result, *result["tests"])):
            raise Failure(f"grader gave {result['verdict']}: {result['message']}")
        if len(result["tests"]) != len(problem.inputs):
            raise Failure(f"grader ran {len(result['tests'])} of {len(problem.inputs)} tests")
        if result["isolation"] == "none":
            raise Failure("grader ran without isolation")
    return [test for result in results for test in result["tests"]]


def peak_kib(bench: Bench, problem: Problem, source: Path) -> int:
    """Of the judge's own process. Sampled, since ru_maxrss would start from this one's."""
    peak = 0
    with tempfile.TemporaryFile("w+") as stdout:
        with subprocess.Popen(
            command(problem.folder, [source], jobs=1),
            stdout=stdout,
            cwd=bench.folder,
            env=bench.environment(),
        ) as process:
            while process.poll() is None:
                peak = max(peak, high_water_kib(process.pid))
                time.sleep(0.001)
        stdout.seek(0)
        checked_tests(stdout.read(), problem, sources=1)
    return peak


def high_water_kib(pid: int) -> int:
    _, found, rest = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) if found else 0  # An ended process has none.
