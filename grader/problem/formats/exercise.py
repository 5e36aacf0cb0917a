"""An exercise, as a problem."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import checker
from grader.model.progress import Progress
from grader.problem.cases import FILES_FOLDER, SAMPLE, SECRET, TestCase, TestFiles
from grader.problem.exercises.layout import WRITES_FOLDER, data_files
from grader.problem.exercises.model import ALL_OR_NOTHING, REDUCTIONS, Exercise, ExerciseTest
from grader.problem.formats.base import PackageReader
from grader.problem.groups import FULL_SCORE, Suite, TestGroup, sample_group
from grader.problem.package import EXERCISE, Problem
from grader.storage.yamlfile import Node

_FLAGS = ("case_sensitive",)


class ExerciseReader(PackageReader):
    """Reads the tests of an exercise that has been laid out. Each is worth its share of 100."""

    format = EXERCISE

    def recognises(self, folder: Path, root: Node) -> bool:
        return False  # It is recognised where the teacher keeps it, by `read_exercise`.

    def list_files(self, problem: Problem, parts: tuple[str, ...], progress: Progress) -> TestFiles:
        names = (name for name in data_files(_exercise_of(problem)) if name.startswith(parts))
        return TestFiles({name: f"{problem.folder}/data/{name}" for name in names})

    def read_suite(self, problem: Problem, data: TestFiles, progress: Progress) -> Suite:
        tests = [test for test in _exercise_of(problem).tests if test.name.startswith(SECRET)]
        secret = _secret_group(problem, tests)
        examples = sample_group(self.read_samples(problem, data, progress), aggregation="sum")
        return Suite(groups=(*examples, secret), max_score=FULL_SCORE)

    def read_samples(
        self, problem: Problem, data: TestFiles, progress: Progress
    ) -> Sequence[TestCase]:
        tests = _exercise_of(problem).tests
        return [_case(problem, test, None) for test in tests if test.name.startswith(SAMPLE)]


def _exercise_of(problem: Problem) -> Exercise:
    assert problem.exercise
    return problem.exercise


def _secret_group(problem: Problem, tests: list[ExerciseTest]) -> TestGroup:
    credit, total = _exercise_of(problem).credit, math.fsum(test.points for test in tests)
    group = partial(TestGroup, name=SECRET, max_score=FULL_SCORE)
    if credit == ALL_OR_NOTHING:
        return group(cases=tuple(_case(problem, test, None) for test in tests))
    if credit == REDUCTIONS:
        cases = tuple(_case(problem, test, test.points) for test in tests)
        return group(cases=cases, aggregation="sum", base_score=round(FULL_SCORE - total, 9))
    cases = tuple(_case(problem, test, FULL_SCORE * test.points / total) for test in tests)
    return group(cases=cases, aggregation="sum")


def _case(problem: Problem, test: ExerciseTest, worth: float | None) -> TestCase:
    stem = f"{problem.folder}/data/{test.name}"
    return TestCase(
        name=test.name,
        title=test.title,
        input=f"{stem}.in",
        answer=f"{stem}.ans",
        args=test.args,
        code=test.code,
        comparison=checker.parse_flags(_FLAGS),
        output_args=_FLAGS,
        input_validator_args=problem.yaml["input_validator_args"],
        matching=test.matching,
        worth=worth,
        files=tuple((name, stem + FILES_FOLDER + name) for name in test.given_files),
        writes=tuple((name, stem + WRITES_FOLDER + name) for name in test.written_files),
    )
