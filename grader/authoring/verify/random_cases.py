"""Checking on random small tests that solutions which must never be wrong match the reference."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.authoring.verify.solutions import JudgedSolution
from grader.judging.evaluation import evaluate_all
from grader.judging.judge import Judge
from grader.judging.skipping import Depth
from grader.judging.verdicts import BORDERLINE
from grader.model.findings import Finding, Level, error_in, skipped
from grader.model.language import ANSWERS
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.problem.cases import SAMPLE
from grader.problem.groups import Suite, TestGroup
from grader.stress.generated.drawing import Generators
from grader.stress.small_test import SmallTest, as_case
from grader.testdata.plan import PLAN, Plan

_LEVELS = (0, 1, 2, 4)
_EACH_LEVEL = 25
_WITH_A_VALIDATOR = 8  # Each test then starts two programs.
_INPUT_CHARACTERS = 300


def random_findings(
    judge: Judge, plan: Plan | None, judged: Sequence[JudgedSolution]
) -> Iterator[Finding]:
    context, problem = judge.context, judge.problem
    compared = [each for each in judged if each.submission and _is_never_wrong(each, judge)]
    compared = [
        each for each in compared if each.submission and each.submission.language != ANSWERS
    ]
    if not plan or not (plan.stress or any(case.generator for case in plan.cases)):
        if any(each.solution.name.startswith("brute_force/") for each in compared):
            cause = msg("With no generator in a plan, there are no random tests to try it on.")
            yield skipped(problem.folder / "submissions/brute_force", cause)
        return
    if problem.task.has_answers:  # They are the reference's own.
        compared = [each for each in compared if each.solution.path != plan.reference]
    context.progress.step(msg("Trying small inputs"))
    drawing = Generators(context, problem, plan)
    count = _WITH_A_VALIDATOR if judge.checker.is_custom else _EACH_LEVEL
    drawn = {test.input: test for test in drawing.draw_levels(_LEVELS, count)}
    tests = sorted(drawn.values(), key=lambda test: (len(test.input), test.input))
    if not tests:
        yield Finding(Level.SKIP, problem.folder / PLAN, drawing.why_none())
        return
    for warning in drawing.warnings():
        yield Finding(Level.WARNING, problem.folder / PLAN, warning)
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        cases = [as_case(test, problem, Path(folder, str(n))) for n, test in enumerate(tests)]
        suite = Suite(groups=(TestGroup(name=SAMPLE, cases=tuple(cases)),))
        small = structs.replace(
            judge.with_suite(suite), depth=Depth.VERDICTS, overtime=BORDERLINE, trust_answers=True
        )
        submissions = [each.submission for each in compared if each.submission]
        results = evaluate_all(small, submissions, context.progress)
        for each, result in zip(compared, results, strict=True):
            allowed = [Verdict.AC]
            if each.solution.expected != "AC":
                allowed += [Verdict.TLE, Verdict.RTE, Verdict.MLE]
            failed = next((test for test in result.tests if test.verdict not in allowed), None)
            if failed is None:
                continue
            test = tests[int(failed.name.rpartition("/")[2])]
            rechecked = context.pool.submit(partial(drawing.oracle.recheck, test=test))
            if rechecked.result() == test:
                cause = msg(
                    "it gets {verdict} on this valid input, so it or {reference} is wrong: "
                    "{cause}\n{input}",
                    verdict=failed.verdict,
                    reference=plan.reference.name,
                    cause=failed.message,
                    input=_start_of(test),
                )
                yield error_in(each.solution.path, cause)


def _is_never_wrong(each: JudgedSolution, judge: Judge) -> bool:
    """Tell whether a solution must be right on small tests. Not one that is meant to crash, which
    may also print garbage; nor one that times out where it may only be deadlocked."""
    overall = [rule.expectation for rule in each.solution.rules if rule.scope is None]
    if each.result is None or each.result.verdict in (Verdict.CE, Verdict.JE):
        return False
    if each.solution.expected == "AC" or any(t.verdict is Verdict.WA for t in each.result.tests):
        return bool(each.ok) and each.solution.expected == "AC"  # Else it was reported already.
    never_wrong = any("WA" not in expectation.permitted for expectation in overall)
    return never_wrong and "TLE" in each.solution.expected and not judge.problem.task.can_deadlock


def _start_of(test: SmallTest) -> str:
    text = test.input.decode(errors="replace")
    start = text[:_INPUT_CHARACTERS].rstrip()
    return f"{start}..." if len(text) > _INPUT_CHARACTERS else start
