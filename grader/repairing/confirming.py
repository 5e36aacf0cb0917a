"""The last word on a candidate: it is judged as a submission is, and then some."""

import time
from collections.abc import Sequence
from functools import partial

from msgspec import structs

from grader.explaining.data import ExplanationData
from grader.explaining.sanitizer import sanitized_advice
from grader.explaining.search import search
from grader.explaining.uninitialised import uninitialised_advice
from grader.judging.cases import judge_cases
from grader.judging.evaluation import evaluate
from grader.judging.executable import Executable
from grader.judging.rules.enforcing import breaches_in
from grader.languages.submission import Submission
from grader.model.explanation import Advice
from grader.model.messages import Message
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.repairing.trials import Trials
from grader.sandbox.box import Sandbox
from grader.stress.tester import FailingTest

_FOR_FRESH_S, _FOR_SEARCH_S = 0.15, 0.5
_ENOUGH_FRESH = 150
_SEED = 1  # Seed 0 would draw the fresh tests again.
_MOST_SANITIZED = 6
_SANITIZED_SLOWDOWN = 4


class Confirmer:
    """Judges mended versions of one submission. Not for the pool's threads."""

    def __init__(
        self,
        data: ExplanationData,
        submission: Submission,
        trials: Trials,
        suspect: Sequence[TestCase],
    ) -> None:
        """`suspect` are the cases to run under the sanitizers, those that failed first."""
        self._data, self._submission = data, submission
        self._trials, self._suspect = trials, suspect[:_MOST_SANITIZED]

    def check(self, mended: Submission) -> bool | TestCase:
        """Return True for a repair. Else return a case that it fails, or False if it is refused."""
        data, pool = self._data, self._data.context.pool
        if breaches_in(data.context, data.problem, mended):
            return False
        built = pool.submit(lambda box: data.judge.build(box, mended)).result()
        if not isinstance(built, Executable):
            return False
        if failed := pool.submit(partial(self._first_failed, mended, built)).result():
            return failed
        # A near miss, such as one that mishandles ties, may pass some dozens of fresh tests.
        if len(self._trials.fresh) < _ENOUGH_FRESH:
            strict = structs.replace(built, overtime=1)
            found = search(data, mended, strict, _FOR_SEARCH_S, workers=1, seed=_SEED)
            if isinstance(found, FailingTest):
                return self._trials.as_case(found.test)
        result = evaluate(data.judge, mended)
        if wrong := {test.name for test in result.tests if test.verdict is not Verdict.AC}:
            return next((case for case in data.cases if case.name in wrong), False)
        if result.verdict is not Verdict.AC or result.is_explainable:
            return False
        return not pool.submit(partial(self._is_undefined, mended, built)).result()

    def _first_failed(self, mended: Submission, built: Executable, box: Sandbox) -> TestCase | None:
        """Run fresh tests as judging would, for a while. The screener has run them all."""
        failed: set[str] = set()
        built = self._data.judge.able_to_run(box, mended, built, self._trials.fresh)
        until = time.monotonic() + _FOR_FRESH_S
        cases = (case for case in self._trials.fresh if not failed and time.monotonic() < until)
        for result in judge_cases(box, built, cases):
            if result.verdict is not Verdict.AC:
                failed.add(result.name)
        return next((case for case in self._trials.fresh if case.name in failed), None)

    def _is_undefined(self, mended: Submission, built: Executable, box: Sandbox) -> bool:
        """Tell whether it passes only by luck: a sanitizer objects, or it reads a variable with no
        value where the student's did not."""
        data = self._data
        context, limits = data.context, data.problem.limits
        assemble = partial(data.judge.task_type.assemble, data.problem)
        source = assemble(mended)
        if unset := uninitialised_advice(box, context, source, limits):
            before = uninitialised_advice(box, context, assemble(self._submission), limits)
            if not before or _variable_in(before) != _variable_in(unset):
                return True
        seconds = _SANITIZED_SLOWDOWN * built.limits.time_s + 1
        return any(
            sanitized_advice(box, data.judge.build_instrumented, source, built, case, seconds)
            for case in self._suspect
        )


def _variable_in(advice: Advice) -> object:
    text = advice.text.arguments["cause"] if advice.file else advice.text
    return text.arguments["name"] if isinstance(text, Message) else None
