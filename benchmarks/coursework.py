"""A class's small programs, and the two ways to grade them: `grader class`, and a shell loop."""

import csv
import random
import sys
import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path

from benchmarks import problems
from benchmarks.bench import Bench
from benchmarks.problems import PROGRAMS, Problem
from benchmarks.timing import Failure, run

TESTS = 10


def lists(count: int) -> list[list[int]]:
    """The tests' numbers. Each list has an odd length, and so one median."""
    return [random.Random(seed).sample(range(1000), 5 + seed % 8 * 2) for seed in range(count)]


def median(numbers: Sequence[int]) -> int:
    return sorted(numbers)[len(numbers) // 2]


def medians(bench: Bench, count: int = TESTS) -> Problem:
    texts = (
        (f"{len(v)}\n{' '.join(map(str, v))}\n", f"median {median(v)}\n") for v in lists(count)
    )
    tests = ((given.encode(), answer.encode()) for given, answer in texts)
    return problems.write(bench, tests, output_mib=8)


def text_of(program: str) -> str:
    """A new source, which differs from every other in a name and in a number."""
    mark = uuid.uuid4()
    text = (PROGRAMS / "median" / program).read_text()
    return text.replace("NAME", f"v{mark.hex[:8]}").replace("NUMBER", str(1000 + mark.int % 10**9))


def handed_in(bench: Bench, program: str, count: int, name: str = "") -> list[Path]:
    """New sources, in a folder as Moodle gives it."""
    top, sources = Path(tempfile.mkdtemp(dir=bench.folder), "class"), []
    for number in range(count):
        folder = top / f"Sample {number}_{number + 1}_assignsubmission_file"
        folder.mkdir(parents=True)
        sources.append(folder / (name or program.removesuffix(".txt")))
        sources[-1].write_text(text_of(program))
    return sources


def grade(bench: Bench, problem: Path, sources: Sequence[Path]) -> float:
    folder, script = sources[0].parents[1], Path(sys.executable).with_name("grader")
    out = folder.with_name("out")
    done = run(bench, [script, "class", folder, "--problem", problem, "--out", out, "--jobs=2"])
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        if [row["total"] for row in csv.DictReader(file)] != ["100"] * len(sources):
            raise Failure("grader class gave wrong grades")
    return done.seconds


def loop(bench: Bench, script: str, folders: Sequence[Path], expected: str) -> float:
    """Run a script in each folder, two at a time. Each must print what is expected."""
    each = f'cd "$0" && {{ {script}; }} > printed'
    done = run(bench, ["xargs", "-0", "-n1", "-P2", "sh", "-c", each], "\0".join(map(str, folders)))
    if any((folder / "printed").read_text() != expected for folder in folders):
        raise Failure(f"the loop printed a wrong answer: {script}")
    return done.seconds


def bare_loop(
    bench: Bench, problem: Problem, sources: Sequence[Path], build: str, start: str
) -> float:
    """Build each source and run it on every test, with no sandbox, limit or comparison."""
    script = (
        f'{build} && for test in "{problem.folder}"/data/secret/*.in; do {start} < "$test"; done'
    )
    expected = "".join(each.with_suffix(".ans").read_text() for each in problem.inputs)
    return loop(bench, script, [source.parent for source in sources], expected)
