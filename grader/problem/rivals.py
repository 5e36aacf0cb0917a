"""What each test's comparison learns from the problem's other tests."""

from pathlib import Path

from msgspec import structs

import checker
from grader.problem.cases import TestCase
from grader.problem.exercises.solution_folder import solution_files
from grader.problem.groups import Suite
from grader.problem.package import Problem
from grader.storage.text import clean_text, start_of

_READ_BYTES = 4096  # Of each file. Guessing pays only where answers are short.


def ignores_prompts(case: TestCase) -> bool:
    return case.matching is not None and case.matching.mode in ("words", "numbers")


def with_rivals(suite: Suite, whole: Suite, problem: Problem) -> Suite:
    """Tell the tests that are compared by `words` or `numbers` what the other answers are like.

    `suite` may be only the samples. `whole` has all the tests.
    """
    cases = [*filter(ignores_prompts, whole.cases)]
    if not cases:
        return suite
    tests = {case.name: (_start(case.answer), _short_input(case)) for case in cases}
    exercise = problem.exercise
    solved = {test.name for test in exercise.tests if test.output is None} if exercise else ()
    learnt = checker.survey(
        [test for name, test in tests.items() if name in solved],
        written=[test for name, test in tests.items() if name not in solved],
        source=_solution_text(problem),
    )

    def told(case: TestCase) -> TestCase:
        if not (case.matching and ignores_prompts(case)):
            return case
        matching = structs.replace(case.matching, **learnt)
        return structs.replace(case, matching=matching)

    groups = (structs.replace(each, cases=tuple(map(told, each.cases))) for each in suite.groups)
    return structs.replace(suite, groups=tuple(groups))


def _solution_text(problem: Problem) -> str:
    if not (problem.exercise and (solution := problem.exercise.solution)):
        return ""
    files = solution_files(problem.folder / "submissions/accepted" / solution.name)
    return "\n".join(map(clean_text, files.values()))


def _short_input(case: TestCase) -> str | None:
    is_short = all(Path(path).stat().st_size <= _READ_BYTES for path in (case.answer, case.input))
    return _start(case.input) if is_short else None


def _start(path: str) -> str:
    """Read a file's first whole lines."""
    with open(path, "rb") as file:
        data = file.read(_READ_BYTES + 1)
    text = clean_text(start_of(data, _READ_BYTES))
    return text.rpartition("\n")[0] if len(data) > _READ_BYTES else text
