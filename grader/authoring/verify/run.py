"""Running all the checks of one problem. Each runs only if what it needs has passed."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.verify import outputs, structure
from grader.authoring.verify.collector import FindingCollector
from grader.authoring.verify.examples import (
    INVALID_INPUT,
    INVALID_OUTPUT,
    VALID_OUTPUT,
    read_examples,
)
from grader.authoring.verify.exercise import check_exercise, summary_of
from grader.authoring.verify.freshness import fresh_data
from grader.authoring.verify.inputs import input_findings
from grader.authoring.verify.layout import layout_findings
from grader.authoring.verify.metadata import check_metadata
from grader.authoring.verify.random_cases import random_findings
from grader.authoring.verify.rules import rule_findings
from grader.authoring.verify.solutions import JudgedSolution, judge_solutions, read_solutions
from grader.authoring.verify.timing import Timing, measure, overtime_for, timing_findings
from grader.context import Context
from grader.judging.checkers.base import Checker
from grader.judging.checkers.validator import build_checker, read_validator
from grader.judging.judge import Judge, build_judge
from grader.judging.limits.defaults import may_derive_time_limit
from grader.judging.opening import take_snapshot
from grader.judging.skipping import Depth
from grader.judging.timeouts import TimeoutReview
from grader.model.errors import InputError
from grader.model.findings import Finding, Level, skipped, warning_in
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.problem.cases import SAMPLE, SECRET, TestCase, TestFiles
from grader.problem.exercises.model import Exercise
from grader.problem.exercises.origins import home_of
from grader.problem.extras import EXTRAS
from grader.problem.formats.icpc import is_current
from grader.problem.groups import Suite
from grader.problem.hints import hint_entries, read_hint
from grader.problem.margins import read_margins
from grader.problem.package import Problem, optional_yaml
from grader.problem.reading import package_in, read_suite, reader_of
from grader.problem.solutions import LISTING, find_solutions, read_listing, unmatched_patterns
from grader.statements.faults import statement_faults
from grader.storage.archive import is_archive
from grader.storage.text import path_text
from grader.storage.unpacked import as_folder
from grader.storage.yamlfile import absent
from grader.testdata.plan import PLAN, Plan, has_plan
from grader.workspace.lists import VPL_CASES, name_of, split_place
from reference import Margins

_TESTS_LEFT_OUT = 20


class VerifyReport(Struct, frozen=True, kw_only=True):
    name: str
    folder: Path
    findings: tuple[Finding, ...] = ()
    solutions: tuple[JudgedSolution, ...] = ()
    suite: Suite | None = None
    timing: Timing | None = None
    summary: Message = NO_MESSAGE  # For an exercise, which needs no table of solutions.

    @property
    def ok(self) -> bool:
        return all(finding.level is not Level.ERROR for finding in self.findings)


def verify_problem(
    context: Context, path: Path, read: Callable[[Path], Problem], *, run_all: bool
) -> VerifyReport:
    """Run every check. `read` gives a folder's problem, and reports none of its warnings."""
    try:
        if (first := read(path)).exercise:
            return _verify_exercise(context, path, first, first.exercise)
    except InputError as error:
        if not _may_be_a_package(context, path):  # In a package, other checks can still be made.
            return unreadable(path, error)
    unpacked = as_folder(path, context.cache)
    folder = path.resolve() if path.is_dir() else package_in(unpacked.folder)
    found = FindingCollector(folder)
    report = VerifyReport(
        name=path_text(folder.name if path.is_dir() else path.stem), folder=folder
    )
    problem = None
    with found.checking("problem.yaml"):
        problem = read(folder)
    if problem and not problem.format.has_settings:
        with found.checking(""):
            noting = found.progress(Level.WARNING, context.progress)
            reader_of(problem).list_files(problem, (SAMPLE, SECRET), noting)
            cause = msg("it has only tests, and those pair up. To check more, run: grader import")
            found.add([warning_in(folder, cause)])
        return structs.replace(report, findings=found.findings)
    margins = _check_files(folder, found)
    if problem:
        for warning in problem.warnings:
            found.note(_level_of_warnings(problem), warning)
        _check_hints(problem, found)
        depth = Depth.ALL if run_all else Depth.VERDICTS
        report = _check_by_running(context, problem, margins, report, found, depth)
    if report.suite is None:
        cause = msg("The solutions can be judged only when the other findings are mended.")
        found.add([skipped(folder / "submissions", cause)])
    return structs.replace(report, findings=found.findings)


def unreadable(path: Path, error: InputError) -> VerifyReport:
    """Report on an exercise or a list whose YAML cannot be read, which leaves nothing to check."""
    file = split_place(path)[0]
    folder = (file if file.is_dir() else file.parent).resolve()
    found = FindingCollector(folder)
    found.note(Level.ERROR, error.message, "" if file.is_dir() else file.name)
    return VerifyReport(name=path_text(name_of(path)), folder=folder, findings=found.findings)


def _may_be_a_package(context: Context, path: Path) -> bool:
    if not is_archive(path):
        return os.path.lexists(path / "problem.yaml")
    unpacked = as_folder(path, context.cache)
    folder = package_in(unpacked.folder)
    is_marked = any(os.path.lexists(folder / name) for name in ("grader.yaml", VPL_CASES))
    return os.path.lexists(folder / "problem.yaml") or not is_marked


def _verify_exercise(
    context: Context, path: Path, problem: Problem, exercise: Exercise
) -> VerifyReport:
    found = FindingCollector(home_of(problem))
    suite, solutions, timing = check_exercise(context, problem, exercise, found)
    home = home_of(problem)
    given = exercise.archive or home
    findings = (
        Finding(
            each.level,
            given / each.path.relative_to(home) if each.path.is_relative_to(home) else each.path,
            exercise.as_given(each.message),
        )
        for each in found.findings
    )
    return VerifyReport(
        name=path_text(name_of(path)),
        folder=given,
        findings=tuple(findings),
        solutions=solutions,
        suite=suite,
        timing=timing,
        summary=summary_of(exercise, suite, timing) if suite else NO_MESSAGE,
    )


def _check_files(folder: Path, found: FindingCollector) -> Margins:
    margins, current = Margins(), True
    with found.checking("problem.yaml"):
        root = optional_yaml(folder, folder / "problem.yaml")
        current = is_current(root)
        check_metadata(root, found)
        margins = read_margins(root)
    found.add(layout_findings(folder, current=current))
    return margins


def _check_hints(problem: Problem, found: FindingCollector) -> None:
    with found.checking(EXTRAS):
        for entry in hint_entries(problem):
            with found.checking(EXTRAS):
                read_hint(problem, entry)


def _check_by_running(
    context: Context,
    problem: Problem,
    margins: Margins,
    report: VerifyReport,
    found: FindingCollector,
    depth: Depth,
) -> VerifyReport:
    silent = context.with_progress(found.progress(None, context.progress))
    context = context.with_progress(found.progress(Level.WARNING, context.progress))
    with ExitStack() as stack, found.checking("data"):
        data, plan = stack.enter_context(fresh_data(context, problem, found))
        stack.callback(context.stop_pool)  # Before the tests that it reads are removed.
        if has_plan(problem.folder) and not any(
            name.startswith(SECRET) and name.endswith(".in") for name in data.files
        ):
            return report  # Why the plan gave no tests has been reported.
        if not (suite := _check_data(context, problem, data, found)):
            return report
        # Solutions that fail, and a time limit that is derived, are reported below.
        derives = may_derive_time_limit(problem)
        snapshot = take_snapshot(silent if derives else context, problem, data, suite)
        # The author must see that a solution is too slow for the limit as written.
        review = None if problem.format.is_strict and not derives else TimeoutReview()
        judge = build_judge(context, snapshot, review)
        judge = structs.replace(
            judge, depth=depth, overtime=overtime_for(margins), times_exactly=True
        )
        judged = _check_solutions(judge, plan, found)
        found.add(rule_findings(context, problem, judged))
        timing = measure(judge.problem, judged, margins)
        found.add(timing_findings(problem, timing, margins))
        return structs.replace(report, solutions=tuple(judged), suite=suite, timing=timing)
    return report


def _level_of_warnings(problem: Problem) -> Level:
    return Level.ERROR if problem.format.is_strict else Level.WARNING


def _check_data(
    context: Context, problem: Problem, data: TestFiles, found: FindingCollector
) -> Suite | None:
    """Check the tests and the validators. Return the suite if solutions can be judged on it."""
    strict, suite = found.progress(_level_of_warnings(problem), context.progress), None
    checker: Checker | None = None
    found.add(structure.file_findings(problem, data))
    with found.checking("data"):
        suite = _suite_of_readable_tests(problem, data, found, strict)
        found.add(structure.group_findings(problem, data, suite))
    found.add(statement_faults(problem, data.files))
    tests = suite.cases if suite else []
    found.add(structure.duplicates(problem, tests))
    examples: dict[str, list[tuple[TestCase, str]]] = {}
    for part in (INVALID_INPUT, INVALID_OUTPUT, VALID_OUTPUT):
        examples[part] = []
        with found.checking(f"data/{part}"):
            examples[part] = read_examples(problem, part, context.progress, strict)
    with found.checking("input_validators"):
        others = [case for part in (INVALID_OUTPUT, VALID_OUTPUT) for case, _ in examples[part]]
        invalid = [case for case, _ in examples[INVALID_INPUT]]
        complete = not found.has_error_in(problem.folder / PLAN)
        found.add(input_findings(context, problem, tests, others, invalid, complete=complete))
    with found.checking("output_validator"):
        checker = build_checker(context, read_validator(problem, context.languages), problem.limits)
        samples = [case for case in tests if case.is_sample]
        found.add(outputs.shown_output_findings(context, problem, checker, samples, data.files))
        for part, wanted in ((INVALID_OUTPUT, Verdict.WA), (VALID_OUTPUT, Verdict.AC)):
            found.add(outputs.example_findings(context, problem, checker, examples[part], wanted))
        if tests:
            found.add(outputs.junk_findings(context, problem, checker, tests))
    return suite if checker else None


def _suite_of_readable_tests(
    problem: Problem, data: TestFiles, found: FindingCollector, strict: Progress
) -> Suite:
    """Read the suite. A test that cannot be read is reported and left out, so the rest is
    checked."""
    for _ in range(_TESTS_LEFT_OUT):
        try:
            return read_suite(problem, data, strict)
        except InputError as error:
            path = str(error.message.arguments.get("path"))
            rest = {name: file for name, file in data.files.items() if file != path}
            if not path.endswith(".in") or len(rest) == len(data.files):
                raise
            found.note(Level.ERROR, error.message)
            data = TestFiles(rest, data.planned)
    return read_suite(problem, data, strict)


def _check_solutions(
    judge: Judge, plan: Plan | None, found: FindingCollector
) -> list[JudgedSolution]:
    problem = judge.problem
    listing = absent(problem.folder / LISTING)
    with found.checking(LISTING):
        listing = read_listing(problem.folder)
    solutions = find_solutions(problem, listing)
    found.add(unmatched_patterns(listing, solutions, [case.name for case in judge.suite.cases]))
    judged = judge_solutions(judge, read_solutions(judge.context, problem, solutions, found), found)
    with found.checking(PLAN):
        found.add(random_findings(judge, plan, judged))
    return judged
