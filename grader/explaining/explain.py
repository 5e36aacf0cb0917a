"""From a judged submission to its explanation."""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from grader.explaining.behaviour import FAILURES, ObservedRun, run_on
from grader.explaining.data import ExplanationData
from grader.explaining.format_errors import format_errors_in
from grader.explaining.known_mistakes import KnownMistake, hint_of, still_alike
from grader.explaining.overreading import overread_from_crash, overread_from_padding
from grader.explaining.sanitizer import sanitized_advice
from grader.explaining.search import failed_sample, note_on_input, search, with_short_limit
from grader.explaining.slowness.limits import LIMITS, LimitAnalysis
from grader.explaining.slowness.timed_runs import TimedRuns
from grader.explaining.uninitialised import uninitialised_advice
from grader.judging.executable import Executable
from grader.languages.submission import Submission
from grader.model.errors import JudgeError, describe_failure
from grader.model.explanation import NOT_EXPLAINED, Advice, Explanation
from grader.model.messages import NO_MESSAGE, msg
from grader.model.progress import Progress
from grader.model.results import UNBOUNDED, Result, Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file, digest
from grader.stress.small_test import MOST_EDITED_BYTES, SmallTest, as_case
from grader.stress.tester import FailingTest

_T = TypeVar("_T")
# Shares of the budget. The search gets the rest.
_FOR_TESTS, _FOR_PROBES = 0.15, 0.1
_FOR_LIMITS = 0.3  # More, for a program that is wrong on some tests and too slow on others.
_SANITIZED_SLOWDOWN = 4
_ALWAYS_RERUN = 20  # of the smallest tests, whatever the time


def explain(
    data: ExplanationData,
    submission: Submission,
    result: Result,
    budget_s: float,
    workers: int | None = None,
) -> Explanation:
    """Find why a result falls short. Not for the pool's threads; builds use none of the budget."""
    if not result.is_explainable:
        return Explanation()
    if data.problem.task.takes_answers:
        return Explanation(why_none=msg("There is no program to try on other inputs."))
    if not data.problem.task.takes_input:
        return Explanation(why_none=msg("Unit tests have no input, so no other was tried."))
    data.context.progress.step(msg("Explaining {name}", name=submission.name))
    executable = data.context.pool.submit(lambda box: data.judge.build(box, submission)).result()
    if not isinstance(executable, Executable):
        raise JudgeError(msg("the source no longer compiles"))
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        analysis = _Analysis(data, submission, result, executable, budget_s, Path(folder))
        return analysis.explanation(workers)


def failed_explanation(error: BaseException, path: str, progress: Progress) -> Explanation:
    """Warn that explaining failed, and return NOT_EXPLAINED. The cause may name the teacher's
    files, so only the teacher is told."""
    cause = msg("It could not be explained: {cause}", cause=describe_failure(error))
    progress.warn(msg("{path}: {cause}", path=path, cause=cause))
    return NOT_EXPLAINED


def _as_a_guess(advice: Advice) -> Advice:
    text = msg("This may or may not be what makes the answer wrong. {text}", text=advice.text)
    return structs.replace(advice, text=text)


class _Analysis:
    def __init__(
        self,
        data: ExplanationData,
        submission: Submission,
        result: Result,
        executable: Executable,
        budget_s: float,
        folder: Path,
    ) -> None:
        self._data, self._submission, self._result = data, submission, result
        self._source = data.judge.task_type.assemble(data.problem, submission)
        self._executable, self._short_limit = executable, with_short_limit(executable, result)
        self._budget_s, self._folder = budget_s, folder
        self._problem = data.problem
        worths = {case.name: case.worth or 0 for case in data.cases}
        self._failed = {
            test.name
            for test in result.tests
            if test.verdict in FAILURES
            or (test.score is not None and test.score < worths[test.name] < UNBOUNDED)
        }

    def explanation(self, workers: int | None) -> Explanation:
        if not self._failed:
            return self._limits(self._budget_s)
        self._data.input_source()  # Its programs are built before the clock starts.
        deadline = time.monotonic() + self._budget_s * (1 - _FOR_PROBES)
        runs, signature = self._in_sandbox(self._reruns)
        left_s = max(deadline - time.monotonic(), self._budget_s / 2)
        found = search(self._data, self._submission, self._short_limit, left_s, workers)
        shown, counterexample, why_none = None, None, NO_MESSAGE
        crashed = self._failing_with(Verdict.RTE)
        if isinstance(found, FailingTest):
            case = self._case(found.test, "counterexample")
            if not case.code:  # That needs a build of its own, which most hints do not make.
                shown = ObservedRun(case, found.result, found.output)
            if found.result.verdict is Verdict.RTE:
                crashed.insert(0, case)
            counterexample = found.as_counterexample(MOST_EDITED_BYTES)
            self._data.counterexamples[counterexample.input] = found.test
            counterexample = structs.replace(counterexample, note=note_on_input(self._data))
        else:
            counterexample = failed_sample(self._data, self._executable, self._failed, found)
            why_none = NO_MESSAGE if counterexample else found
        failing = [run for run in (shown, *runs) if run and run.result.verdict in FAILURES]
        advice = (
            self._in_sandbox(partial(self._format_errors, runs, shown, failing))
            or self._hint(runs, shown)
            or self._in_sandbox(partial(self._overreading, failing))
        )
        if crashed:
            advice += self._sanitized(crashed)
        elif not advice and not shown:  # A write past an array's end may give a wrong answer, too.
            advice = [*map(_as_a_guess, self._sanitized([runs[0].case]))]
        advice = advice or self._uninitialised()
        return Explanation(
            counterexample=counterexample,
            why_none=why_none,
            advice=(*advice, *self._limits(self._budget_s * _FOR_LIMITS).advice),
            signature=signature,
        )

    def _reruns(self, box: Sandbox) -> tuple[list[ObservedRun], str]:
        """Run tests again, and return the runs and their signature.

        Judging keeps no outputs, and stops a group at its first failure. So this runs the smallest
        failed test and the smallest tests; then others, while there is time.
        """
        cases, sizes = self._data.cases, self._data.sizes
        until = time.monotonic() + self._budget_s * _FOR_TESTS
        small = [case for case in cases if sizes[case.name] <= MOST_EDITED_BYTES]
        failed = [case for case in cases if case.name in self._failed]
        runs = {failed[0].name: run_on(box, self._executable, failed[0])}

        def rerun(wanted: Sequence[TestCase], executable: Executable, until: float) -> None:
            for case in (case for case in wanted if case.name not in runs):
                if time.monotonic() > until:
                    return
                runs[case.name] = run_on(box, executable, case)
                if not runs[case.name].behaviour.is_known:
                    return

        rerun(small[:_ALWAYS_RERUN], self._short_limit, float("inf"))
        behaviours = [(name, run.behaviour) for name, run in runs.items()]
        informative = any(behaviour.detail for _, behaviour in behaviours)
        rerun(small, self._short_limit, until)
        if sum(run.result.verdict in FAILURES for run in runs.values()) < len(self._failed) + 2:
            rerun([*failed, *cases], self._executable, until)
        return [*runs.values()], digest(repr(behaviours)) if informative else ""

    def _format_errors(
        self,
        runs: Sequence[ObservedRun],
        shown: ObservedRun | None,
        failing: Sequence[ObservedRun],
        box: Sandbox,
    ) -> list[Advice]:
        def accepts(case: TestCase, output: bytes) -> bool:
            with anonymous_file() as file:
                file.write(output)
                file.flush()
                file.seek(0)
                return self._executable.check(box, case, file).verdict is Verdict.AC

        if not self._problem.task.has_answers or self._problem.task.takes_calls:
            return []
        samples = (run for run in failing if run.case.is_sample)
        if format_errors := format_errors_in(runs, shown or next(samples, None), accepts):
            return format_errors
        found = (overread_from_crash(self._executable, run) for run in failing)
        return [*islice(filter(None, found), 1)]

    def _overreading(self, failing: Sequence[ObservedRun], box: Sandbox) -> list[Advice]:
        sizes = self._data.sizes
        small = (run for run in failing[:2] if sizes.get(run.case.name, 0) < MOST_EDITED_BYTES)
        padded = (overread_from_padding(box, self._short_limit, run) for run in small)
        task = self._problem.task
        return [] if task.hides_input or task.takes_calls else [*islice(filter(None, padded), 1)]

    def _hint(self, runs: Sequence[ObservedRun], shown: ObservedRun | None) -> list[Advice]:
        if not any(run.behaviour.detail for run in runs):
            return []
        # The failures first, since they rule most out.
        ordered = sorted(runs, key=lambda run: not run.behaviour.detail)
        alike = self._data.known_mistakes()

        def on_the_tests(box: Sandbox) -> list[KnownMistake]:
            left = still_alike(box, alike, shown, own_test=False) if shown else alike
            for run in ordered:
                left = still_alike(box, left, run, own_test=True)
            return left

        if alike := self._in_sandbox(on_the_tests):
            alike = self._in_sandbox(partial(self._on_probes, alike, self._data.fresh_tests()))
        return [hint] if (hint := hint_of(alike)) else []

    def _on_probes(
        self, alike: list[KnownMistake], probes: Sequence[SmallTest], box: Sandbox
    ) -> list[KnownMistake]:
        until = time.monotonic() + self._budget_s * _FOR_PROBES
        for probe in probes:
            if alike and time.monotonic() < until:
                if not self._short_limit.can_run(case := self._case(probe, "probe")):
                    break
                run = run_on(box, self._short_limit, case)
                alike = still_alike(box, alike, run, own_test=False)
        return alike

    def _failing_with(self, verdict: Verdict) -> list[TestCase]:
        """Return the smallest test with that verdict, if any. Prefer a sample: it may be shown."""
        names = {test.name for test in self._result.tests if test.verdict is verdict}
        cases = [case for case in self._data.cases if case.name in names]
        return sorted(cases, key=self._is_secret)[:1]

    def _is_secret(self, case: TestCase) -> bool:
        # An input may be hidden even in a sample. The counterexample is no test at all.
        shown = case.is_sample and not self._problem.task.hides_input
        return case.name in self._data.sizes and not shown

    def _uninitialised(self) -> list[Advice]:
        context, limits = self._data.context, self._problem.limits
        found = self._in_sandbox(
            lambda box: uninitialised_advice(box, context, self._source, limits)
        )
        return [_as_a_guess(found)] if found else []

    def _sanitized(self, cases: Sequence[TestCase]) -> list[Advice]:
        slowed_s = _SANITIZED_SLOWDOWN * self._executable.limits.time_s + 1
        rerun = partial(
            sanitized_advice,
            build=self._data.judge.build_instrumented,
            source=self._source,
            executable=self._executable,
            seconds=min(self._budget_s / 2, slowed_s),
        )
        for case in cases:
            if advice := self._in_sandbox(partial(rerun, case=case)):
                return [structs.replace(advice, from_secret_test=self._is_secret(case))]
        return []

    def _limits(self, seconds: float) -> Explanation:
        if self._result.verdict_of_tests not in LIMITS:
            return Explanation()
        trials = TimedRuns(self._data, self._submission, self._executable, seconds, self._folder)
        return LimitAnalysis(trials, self._result, self._sanitized).explanation()

    def _case(self, test: SmallTest, name: str) -> TestCase:
        return as_case(test, self._problem, self._folder / name)

    def _in_sandbox(self, work: Callable[[Sandbox], _T]) -> _T:
        return self._data.context.pool.submit(work).result()
