"""Taking a snapshot of a problem."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from grader.context import Context
from grader.judging.checkers.validator import read_validator
from grader.judging.limits.defaults import with_final_limits
from grader.judging.scoring.custom_grader import read_grader
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.task_types import TASK_TYPES
from grader.model.errors import InputError
from grader.model.language import PYPY
from grader.model.progress import Progress
from grader.problem.cases import SAMPLE, SECRET, TestFiles
from grader.problem.groups import Suite
from grader.problem.package import Problem
from grader.problem.reading import read_samples, read_suite, reader_of
from grader.problem.rivals import ignores_prompts, with_rivals
from grader.programs.solutions import solutions_for_timeouts
from grader.storage.digests import stamped_digests
from grader.testdata.plan import has_plan


def test_files(
    context: Context, problem: Problem, *, samples_only: bool
) -> AbstractContextManager[TestFiles]:
    """Give a problem's test files, made if need be. No grader changes them until we leave."""
    if problem.exercise:
        from grader.judging.answers import make_answers

        problem = _with_tests(context, problem)
        assert problem.exercise
        make_answers(context, problem, problem.exercise)
    if not has_plan(problem.folder):
        parts = (SAMPLE,) if samples_only else (SAMPLE, SECRET)
        return nullcontext(reader_of(problem).list_files(problem, parts, context.progress))
    from grader.testdata.generation import current_data

    return current_data(context, problem, samples_only=samples_only)


@contextmanager
def open_snapshot(
    context: Context, problem: Problem, *, samples_only: bool = False
) -> Iterator[ProblemSnapshot]:
    """Generate the tests if need be, and keep other graders from changing them until we leave."""
    problem = _with_tests(context, problem)
    with test_files(context, problem, samples_only=samples_only) as data:
        suite = (read_samples if samples_only else read_suite)(problem, data, context.progress)
        yield take_snapshot(context, problem, data, suite)


def take_snapshot(
    context: Context, problem: Problem, data: TestFiles, suite: Suite
) -> ProblemSnapshot:
    """Hash these tests, read the problem's programs, and settle its limits."""
    paths = (path for case in suite.cases for path in case.paths)
    checksums, token = stamped_digests(problem.folder, paths, context.cache)
    languages = context.languages
    has_solutions = problem.format.has_settings and (problem.folder / "submissions").is_dir()
    accepted = solutions_for_timeouts(problem, languages) if has_solutions else ()
    snapshot = ProblemSnapshot(
        problem=problem,
        suite=_surveyed(problem, data, suite),
        data=data,
        checksums=checksums,
        stamps_token=token,
        validator=read_validator(problem, languages),
        grader=read_grader(problem, suite, languages),
        accepted=accepted,
        pypy=languages.get(PYPY) if accepted else None,
        isolation=context.pool.tier.value,
    )
    return with_final_limits(context, snapshot)


def _with_tests(context: Context, problem: Problem) -> Problem:
    return TASK_TYPES[problem.task.name].with_tests(context, problem)


def _surveyed(problem: Problem, data: TestFiles, suite: Suite) -> Suite:
    """Let the comparisons learn from all the tests, so that a sample has one verdict, whether or
    not it is judged with the others."""
    if not any(map(ignores_prompts, suite.cases)):
        return suite
    whole = suite
    if all(case.is_sample for case in suite.cases):
        with suppress(InputError):  # A student's copy may have only the samples.
            whole = reader_of(problem).read_suite(problem, data, Progress())
    return with_rivals(suite, whole, problem)
