"""Classes on function and unit-test exercises, which neither peer can judge.

The baseline runs all of a student's tests in one process, as a teacher's own loop would. grader
gives each test a process that no other test has touched.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import coursework
from benchmarks.bench import Bench
from benchmarks.coursework import TESTS, grade, handed_in, lists, median
from benchmarks.sections.everyday import python
from benchmarks.table import Row, compare
from benchmarks.timing import in_turn

PROGRAM = "function.py.txt"


def exercises(bench: Bench) -> Iterator[Row]:
    checks = [f"median({each}) == {median(each)}" for each in lists(TESTS)]
    imports = "from median import median\n"
    cases = "".join(f"  - {{args: [{each}], returns: {median(each)}}}\n" for each in lists(TESTS))
    yield _row(
        bench,
        "a function exercise; one start of Python a student",
        f'function: "median(v: list[int]) -> int"\ntests:\n{cases}',
        imports + "".join(f"assert {check}\n" for check in checks),
        f"{python(bench)} -B test_median.py",
    )
    methods = "".join(
        f"    def test_{n}(self):\n        assert {c}\n" for n, c in enumerate(checks)
    )
    yield _row(
        bench,
        "unittest; `python -m unittest` for each",
        "unit_tests: test_median.py\n",
        f"import unittest\n{imports}class Tests(unittest.TestCase):\n{methods}",
        f"{python(bench)} -B -m unittest -q 2> {os.devnull}",
    )
    yield _row(
        bench,
        "pytest; `pytest` for each",
        "unit_tests: test_median.py\n",
        imports
        + "".join(f"def test_{n}():\n    assert {check}\n" for n, check in enumerate(checks)),
        f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest -q > {os.devnull}",
    )


def _row(bench: Bench, work: str, settings: str, tests: str, script: str) -> Row:
    count = bench.size(40, quick=2)
    fresh = partial(handed_in, bench, PROGRAM, name="median.py")
    exercise = fresh(1)[0].parent.rename(bench.folder / f"median-{len(tests)}")
    (exercise / "statement.md").write_text("# Median\n")
    (exercise / "grader.yaml").write_text(f"solution: median.py\n{settings}")
    test_file = Path(exercise if "unit_tests" in settings else bench.folder, "test_median.py")
    test_file.write_text(tests)

    def bare() -> float:
        folders = [source.parent for source in fresh(count)]
        for folder in folders:
            shutil.copy(test_file, folder)
        return coursework.loop(bench, f"{script} && echo passed", folders, "passed\n")

    bench.settle()
    grade(bench, exercise, fresh(2))
    mine, theirs = in_turn(bench.repetitions(3), lambda: grade(bench, exercise, fresh(count)), bare)
    return compare(f"{count} new Python programs on {TESTS} tests, {work}", mine, theirs)
