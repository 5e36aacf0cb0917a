"""Checking that the output validator accepts what is right, and rejects what is not."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future

from msgspec import structs

from grader.authoring.verify.structure import place_of
from grader.context import Context
from grader.judging.checkers.base import Checker, CheckResult
from grader.model.findings import Finding, error_in, warning_in
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.problem.cases import SAMPLE, TestCase
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file
from grader.storage.text import clean_chunks

_TESTS_PROBED = 4
_JUNK = (
    (msg("an empty output"), b""),
    (msg("an output of junk"), b"junk ?! @#$ ~~~\n" * 3),
    (msg("an output of binary junk"), bytes(range(255, -1, -1))),
    (msg("a number of 5,000 digits"), b"9" * 5000 + b"\n"),
)


def shown_output_findings(
    context: Context,
    problem: Problem,
    checker: Checker,
    samples: Sequence[TestCase],
    files: Mapping[str, str],
) -> Iterator[Finding]:
    """Check that what the statement shows as each sample's output is accepted."""
    for case in samples:
        shown = ".out" if f"{case.name}.out" in files else ".ans"
        if not problem.task.has_answers or f"{case.name}.ans.statement" in files:
            continue
        output = clean_chunks(files[case.name + shown])
        result = start_check(context, checker, case, output).result()
        if result.verdict is not Verdict.AC:
            cause = msg("it must be accepted, but: {cause}", cause=result.message)
            yield error_in(place_of(problem, case, shown), cause)


def example_findings(
    context: Context,
    problem: Problem,
    checker: Checker,
    examples: Sequence[tuple[TestCase, str]],
    wanted: Verdict,
) -> Iterator[Finding]:
    # As samples, whose scores are ignored.
    renamed = ((structs.replace(c, name=f"{SAMPLE}/{c.name}"), path) for c, path in examples)
    started = [start_check(context, checker, case, clean_chunks(path)) for case, path in renamed]
    for (case, _), future in zip(examples, started, strict=True):
        if (result := future.result()).verdict is not wanted and _is_settled(problem, result):
            cause = result.message
            if result.verdict is Verdict.AC:
                cause = msg("it is accepted. Make the output validator reject it, or remove it.")
            elif wanted is Verdict.AC:
                cause = msg("it must be accepted, but: {cause}", cause=cause)
            yield error_in(place_of(problem, case, ".out"), cause)


def junk_findings(
    context: Context, problem: Problem, checker: Checker, cases: Sequence[TestCase]
) -> Iterator[Finding]:
    cases = [case for case in cases if not case.is_sample] or cases
    answered = [case for case in cases if any(chunk.strip() for chunk in clean_chunks(case.answer))]
    if not checker.is_custom:
        if not answered:
            yield error_in(
                problem.folder / "data", msg("every answer is empty, so an empty output passes.")
            )
        return
    where = problem.output_validator or problem.folder
    # Tests with an empty answer are avoided, since an empty output may be right for them.
    by_size = sorted(answered or cases, key=lambda case: os.path.getsize(case.input))
    probed = by_size[:: max(1, len(by_size) // _TESTS_PROBED)][:_TESTS_PROBED]
    for what, output in _JUNK:
        started = [(case, start_check(context, checker, case, [output])) for case in probed]
        results = [(case, future.result()) for case, future in started]
        results = [(case, each) for case, each in results if _is_settled(problem, each)]
        if failed := [(case, each) for case, each in results if each.verdict is Verdict.JE]:
            case, result = failed[0]
            cause = msg(
                "on {what} for {test}, {cause}", what=what, test=case.name, cause=result.message
            )
            yield error_in(where, cause)
            return  # One that hangs would cost its whole limit for each.
        if passed := [case for case, each in results if _earns_points(each)]:
            cause = msg(
                "it accepts {what} for {test}. Make it reject that.", what=what, test=passed[0].name
            )
            yield error_in(where, cause)
    for case in probed[:1] if answered and problem.task.has_answers else []:
        longer = [*clean_chunks(case.answer), b"\njunk\n"]
        if _earns_points(start_check(context, checker, case, longer).result()):
            cause = msg(
                "it accepts junk after the answer to {test}. Make it read to the end.",
                test=case.name,
            )
            yield warning_in(where, cause)


def _is_settled(problem: Problem, result: CheckResult) -> bool:
    """Tell a verdict from a request for another pass, which may yet reject the output."""
    return not (problem.task.has_passes and result.wants_next_pass)


def _earns_points(result: CheckResult) -> bool:
    """Tell whether it is AC with a score. Some validators accept anything, and give it 0."""
    return result.verdict is Verdict.AC and result.score != 0


def start_check(
    context: Context, checker: Checker, case: TestCase, output: Iterable[bytes]
) -> Future[CheckResult]:
    def check(box: Sandbox) -> CheckResult:
        with anonymous_file(in_memory=False) as file:
            file.writelines(output)
            return checker.check(box, case, file)

    return context.pool.submit(check)
