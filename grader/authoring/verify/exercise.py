"""Checking an exercise for what its teacher would want to know, and nothing that a contest asks."""

import os
from collections.abc import Iterator

from msgspec import structs

from grader.authoring.verify.collector import FindingCollector
from grader.authoring.verify.rules import rule_findings
from grader.authoring.verify.solutions import JudgedSolution
from grader.authoring.verify.timing import Timing, measure, overtime_for
from grader.authoring.verify.weak_tests import weak_test_findings
from grader.context import Context
from grader.judging.evaluation import evaluate
from grader.judging.judge import Judge, build_judge
from grader.judging.opening import open_snapshot
from grader.judging.skipping import Depth
from grader.model.findings import Finding, Level, error_in
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.problem.exercises.model import Exercise
from grader.problem.exercises.origins import home_of, relocated_finding
from grader.problem.groups import Suite
from grader.problem.package import Problem
from grader.problem.solutions import Solution, SolutionRule
from grader.programs.solutions import read_solution
from grader.statements.faults import statement_faults
from reference import Margins, expectation_for

# A beginner's program is often several times slower than the teacher's.
_MARGINS = Margins(ac_to_time_limit=3)


def check_exercise(
    context: Context, problem: Problem, exercise: Exercise, found: FindingCollector
) -> tuple[Suite | None, tuple[JudgedSolution, ...], Timing | None]:
    """Add the findings. Return the tests and the solution's result and times, where it has them."""
    context = context.with_progress(found.progress(Level.WARNING, context.progress))
    settings, files = exercise.settings, None
    suite, timing = None, None
    judged: tuple[JudgedSolution, ...] = ()
    for warning in problem.warnings:
        found.note(Level.WARNING, warning)
    with found.checking(settings.path.name), open_snapshot(context, problem) as snapshot:
        suite, files = snapshot.suite, snapshot.data.files
        judge = build_judge(context, snapshot, review=None)
        found.add(weak_test_findings(judge, exercise))
        if solution := _judged_solution(judge, exercise):
            judged, timing = (solution,), measure(problem, [solution], _MARGINS)
            found.add(_solution_findings(snapshot.problem.exercise or exercise, solution, timing))
            found.add(rule_findings(context, problem, [solution]))
    found.add(relocated_finding(problem, each) for each in statement_faults(problem, files or {}))
    if not exercise.statement_files:
        found.note(Level.WARNING, _no_statement(exercise))
    return suite, judged, timing


def _no_statement(exercise: Exercise) -> Message:
    if exercise.settings.path.exists():
        cause = msg(
            "it has no statement, so students see only its examples. Give one in 'statement'."
        )
        return exercise.settings.at(cause)
    cause = msg(  # VPL's cases need no grader.yaml.
        "it has no statement, so students see only its examples. Name one under 'statement', in "
        "a grader.yaml beside the cases."
    )
    return msg("{path}: {cause}", path=exercise.sources[0], cause=cause)


def summary_of(exercise: Exercise, suite: Suite, timing: Timing | None) -> Message:
    examples = sum(case.is_sample for case in suite.cases)
    counts = msg(
        "Tests: {tests}. Examples: {examples}.",
        tests=len(suite.cases) - examples,
        examples=examples,
    )
    if not (exercise.solution and timing and timing.slowest_accepted):
        return msg("{counts} There is no solution to check their answers.", counts=counts)
    return msg(
        "{counts} {name} takes up to {seconds} s, of {limit} s.",
        counts=counts,
        name=exercise.solution.name,
        seconds=timing.slowest_accepted.seconds,
        limit=timing.limit_s,
    )


def _judged_solution(judge: Judge, exercise: Exercise) -> JudgedSolution | None:
    """Judge the solution on every test, as a student's program would be."""
    if not (path := exercise.solution):
        return None
    problem, expectation = judge.problem, expectation_for("accepted")
    assert expectation
    copy = problem.folder / "submissions/accepted" / path.name
    submission = read_solution(problem, copy, judge.context.languages)
    judge = structs.replace(
        judge, depth=Depth.ALL, overtime=overtime_for(_MARGINS), times_exactly=True
    )
    result = evaluate(judge, submission, judge.context.progress)
    solution = Solution(
        name=os.path.relpath(path, home_of(problem)),
        path=path,
        language=None,
        entry=None,
        rules=(SolutionRule(node=exercise.settings, expectation=expectation),),
    )
    ok = result.verdict is Verdict.AC and round(result.score - result.max_score, 3) >= 0
    return JudgedSolution(solution=solution, ok=ok, submission=submission, result=result)


def _solution_findings(
    exercise: Exercise, judged: JudgedSolution, timing: Timing
) -> Iterator[Finding]:
    result, slowest, settings = judged.result, timing.slowest_accepted, exercise.settings
    if result and not judged.ok:
        cause = msg(
            "a student who sent it would get {verdict} and {score} points. {why}",
            verdict=result.verdict.value,
            score=result.score,
            why=result.message,
        )
        yield error_in(judged.solution.path, cause)
    elif slowest and slowest.seconds * _MARGINS.ac_to_time_limit > timing.limit_s:
        node = next(test.node for test in exercise.tests if test.name == slowest.test)
        cause = msg(
            "{name} takes {seconds} s on this test, near the limit of {limit} s, so a right "
            "program may be too slow. Raise 'time_limit' under 'limits', or use a smaller input.",
            name=slowest.solution,
            seconds=slowest.seconds,
            limit=timing.limit_s,
        )
        yield Finding(Level.WARNING, settings.path, node.at(cause))
