"""Whether a busy machine turns a solution that is fast enough into a TLE."""

import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import baseline, ours, problems
from benchmarks.bench import Bench
from benchmarks.problems import Problem
from benchmarks.table import Row, compare, outcome
from benchmarks.timing import Failure, in_turn, run

LIMIT_S = 0.1
SHARE = 0.7
COMMANDS = 4


def steadiness(bench: Bench) -> Iterator[Row]:
    count = bench.size(1000, quick=8)
    source = problems.new_source(bench, "work.c")
    problem, idle = _calibrated(bench, baseline.prepare(bench, source))
    # Copies share one build, so the time goes into runs.
    copies = [Path(shutil.copy(source, bench.folder / f"{n}.c")) for n in range(count)]
    _grade(bench, problem, [source])
    with _busy_cores(bench), ThreadPoolExecutor(2) as pool:
        shares = (copies[n::COMMANDS] for n in range(COMMANDS))
        batches = list(pool.map(partial(_grade, bench, problem), shares))
    tests = [test for batch in batches for test in batch]
    late = sum(test["verdict"] == "TLE" for test in tests)
    work = f"{count} gradings at {idle / LIMIT_S:.0%} of a {LIMIT_S} s limit, every core busy"
    yield Row(work, f"{late} TLE", target="0", result=outcome(late == 0))
    times = sorted(test["cpu_s"] for test in tests)
    for name, seconds in (
        ("least", times[0]),
        ("median", statistics.median(times)),
        ("99th percentile", times[(len(times) - 1) * 99 // 100]),
        ("greatest", times[-1]),
    ):
        yield compare(f"reported time, {name}; bare run on the idle machine", seconds, idle)


def _calibrated(bench: Bench, bare: baseline.Bare) -> tuple[Problem, float]:
    """A problem whose one test takes the wanted share of its limit, and the time that it takes."""
    steps = 20_000_000
    for _ in range(3):
        given = b"%d\n" % steps
        problem = problems.write(bench, [(given, problems.answer_of(bare.program, given))], LIMIT_S)
        (seconds,) = in_turn(
            bench.repetitions(7), partial(baseline.time_runs, bench, bare, problem)
        )
        steps = round(steps * SHARE * LIMIT_S / seconds)
    return problem, seconds


def _grade(bench: Bench, problem: Problem, sources: list[Path]) -> list[dict[str, Any]]:
    done = run(bench, ours.command(problem.folder, sources, jobs=1), statuses=(0, 1))
    return ours.checked_tests(done.stdout, problem, len(sources), verdicts=("AC", "TLE"))


@contextmanager
def _busy_cores(bench: Bench) -> Iterator[None]:
    program = baseline.build(bench, problems.PROGRAMS / "busy.c")
    with ExitStack() as stack:
        loops = []
        for core in os.sched_getaffinity(0):
            loop = stack.enter_context(subprocess.Popen([program]))
            stack.callback(loop.kill)
            os.sched_setaffinity(loop.pid, {core})
            loops.append(loop)
        yield
        if any(loop.poll() is not None for loop in loops):
            raise Failure("a busy loop ended before the gradings did")
