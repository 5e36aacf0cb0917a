"""A whole class, at one size and at ten times it."""

import csv
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import ours, problems
from benchmarks.bench import Bench
from benchmarks.problems import Problem
from benchmarks.table import Row, compare, mebibytes, outcome
from benchmarks.timing import Command, Failure

TESTS = 5
MOST_MIB = 300
STATEMENTS = (
    "{a} = {b} * {n} + {c};",
    "if ({a} > {b}) {c} -= {n}; else {a} ^= {c};",
    "for (int i = 0; i < {n}; i++) {a} += i % ({b} | 1);",
    "while ({a} > {n}) {a} /= 2;",
    "{a} = {b} < {c} ? {b} : {c} + {n};",
    "do {{ {a} >>= 1; }} while ({a} > {n});",
    "switch ({a} & 3) {{ case 0: {b}++; break; default: {c}--; }}",
)


def classroom(bench: Bench) -> Iterator[Row]:
    problem, small = problems.sums(bench, TESTS), bench.size(500, quick=5)
    sizes = small, 10 * small
    first = [_grade(bench, problem, _handed_in(bench, count), count) for count in sizes]
    again = [_grade(bench, problem, bench.folder / f"class-{count}", count) for count in sizes]
    both = f"{sizes[1]} new C submissions; {sizes[0]}"
    yield compare(f"time, {both}", first[1][0], first[0][0], 12)
    yield compare(
        "the same again, which judges nothing: reading, similarity and pages",
        again[1][0],
        again[0][0],
        12,
    )
    peak = max(kib for _, kib in (*first, *again))
    yield Row(
        "the judge's peak memory",
        mebibytes(peak),
        target=f"{MOST_MIB} MiB",
        result=outcome(peak < MOST_MIB * 1024),
    )


def _handed_in(bench: Bench, count: int) -> Path:
    """Every source differs. One in ten is a renamed copy of another, and one in four is wrong."""
    folder = bench.folder / f"class-{count}"
    for number in range(count):
        rng = random.Random(f"{count} {number - (number % 10 == 1)}")
        names = [f"v{number}{letter}" for letter in "abcd"]
        lines = [
            rng.choice(STATEMENTS).format(
                n=rng.randrange(2, 9), **dict(zip("abc", rng.sample(names, 3), strict=True))
            )
            for _ in range(30)
        ]
        source = folder / f"Sample {number}_{number + 1}_assignsubmission_file/sum.c"
        source.parent.mkdir(parents=True)
        source.write_text(
            f"#include <stdio.h>\nint main(void) {{\n  unsigned {' = 1, '.join(names)} = 1;\n"
            + "".join(f"  {line}\n" for line in lines)
            + '  long long a, b;\n  if (scanf("%lld %lld", &a, &b) != 2) return 1;\n'
            + f'  printf("%lld\\n", a + b + {int(number % 4 == 3)});\n}}\n'
        )
    return folder


def _grade(bench: Bench, problem: Problem, folder: Path, count: int) -> tuple[float, int]:
    """Seconds, and the peak memory of the command's own process."""
    out, script = folder.with_name(f"{folder.name}-out"), Path(sys.executable).with_name("grader")
    command: Command = [
        script,
        "class",
        folder,
        "--problem",
        problem.folder,
        "--out",
        out,
        "--jobs=2",
    ]
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        command,
        cwd=bench.folder,
        env=bench.environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        while process.poll() is None:
            peak = max(peak, ours.high_water_kib(process.pid))
            time.sleep(0.02)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise Failure(f"grader class exited {process.returncode}")
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        totals = {int(row["id"]): row["total"] for row in csv.DictReader(file)}
    if totals != {number + 1: "0" if number % 4 == 3 else "100" for number in range(count)}:
        raise Failure("grader class gave wrong grades")
    return seconds, peak
