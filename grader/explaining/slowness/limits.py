"""Explaining a run that passed the limit of time, memory or output."""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial

from msgspec import Struct, structs

from grader.explaining.behaviour import ObservedRun
from grader.explaining.overreading import overread_from_padding
from grader.explaining.sanitizing.faults import Fault
from grader.explaining.search import note_on_input, with_short_limit
from grader.explaining.slowness.growth_words import growth_advice
from grader.explaining.slowness.loop_words import likely_endless, proven_endless, where_time_goes
from grader.explaining.slowness.scaling import ScalingSurvey
from grader.explaining.slowness.timed_runs import TimedRuns
from grader.explaining.slowness.timeouts import timeout_advice
from grader.model.explanation import Advice, AdviceKind, Counterexample, Explanation
from grader.model.limits import KIB
from grader.model.messages import Message, msg
from grader.model.results import Result, Verdict
from grader.problem.cases import TestCase
from grader.storage.text import input_chunks
from grader.stress.input_source import InputSource
from grader.stress.small_test import SmallTest, as_case
from grader.stress.tester import FailingTest

LIMITS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)
_FOR_FRESH_TESTS, _FOR_ONE_COUNT = 0.08, 0.15  # of the budget
_COUNTING_S = 0.5  # after start-up
_SMALL_BYTES = KIB
_SHOWN_OUTPUT_BYTES = 200

Sanitizing = Callable[[Sequence[TestCase]], list[Advice]]


class _Overrun(Struct, frozen=True):
    """An input on which the program passes a limit."""

    case: TestCase
    where: Message  # Starts a sentence.
    is_secret: bool = False
    shown: Counterexample | None = None

    @property
    def given(self) -> bytes:
        return b"".join(input_chunks(self.case.input))

    def marked(self, advice: Advice) -> Advice:
        return structs.replace(advice, from_secret_test=self.is_secret)


class LimitAnalysis:
    """For a result whose verdict is one of LIMITS. `sanitized` looks for a fault in C or C++."""

    def __init__(self, trials: TimedRuns, result: Result, sanitized: Sanitizing) -> None:
        self._trials, self._result, self._sanitized = trials, result, sanitized
        self._data, self._task = trials.data, trials.data.problem.task
        self._verdict = result.verdict_of_tests
        failed = {test.name: test for test in result.tests if test.verdict is self._verdict}
        cases = [case for case in self._data.cases if case.name in failed]
        self._case = min(cases, key=lambda case: not case.is_sample)  # Or else the smallest.
        self._test = failed[self._case.name]
        self._short_limit = with_short_limit(trials.executable, result)

    def explanation(self) -> Explanation:
        plain = []
        if self._verdict is Verdict.MLE and (found := self._sanitized([self._case])):
            return Explanation(advice=tuple(found))  # As endless recursion is, in C.
        if self._verdict is Verdict.TLE:
            limit_s, task_type = self._result.limits.time_s, self._data.judge.task_type
            plain = [timeout_advice(self._test, limit_s, task_type)]
        if self._task.hides_input:
            return Explanation(advice=tuple(plain))
        if plain and plain[0].kind is AdviceKind.WAITING:
            # A stray write can leave the C library waiting for a lock that nobody holds.
            return Explanation(advice=tuple(self._sanitized([self._case]) or plain))
        overrun = self._overrun()
        advice = self._cause(overrun, plain)
        # It was run there only briefly, which proves nothing unless a cause was found.
        shown = overrun.shown if advice and advice[0].line else None
        return Explanation(counterexample=shown, advice=(*advice, *self._overreading()))

    def _cause(self, overrun: _Overrun, plain: list[Advice]) -> list[Advice]:
        files, given = self._trials.files, overrun.given
        is_small = len(given) <= _SMALL_BYTES
        seconds = _COUNTING_S + self._short_limit.limits.time_s / 2
        if not is_small:  # It needs longer, or the loop that reads the input would be blamed.
            seconds = max(seconds, min(self._result.limits.time_s, self._longest_count_s))
        count = cache(partial(self._trials.count_loops, overrun.case, seconds))

        def endless(judge: Callable[..., Advice | None]) -> list[Advice]:
            found = (counted := count()) and judge(counted, files, given, overrun.where)
            return [overrun.marked(found)] if found else []

        def slow_part() -> list[Advice]:
            found = (counted := count()) and counted.was_stopped and where_time_goes(counted, files)
            return [overrun.marked(found)] if found else []

        if is_small and (proven := endless(proven_endless)):
            return proven
        # A slow program can pass for an endless one, so that is ruled out first.
        if plain and (scaling := ScalingSurvey(self._trials, self._result, self._case).scaling()):
            growth = growth_advice(scaling, self._result.limits.time_s)
            return [growth, *(self._slow_part(scaling.slow_case) or slow_part())]
        if found := endless(proven_endless) or endless(likely_endless):
            return found
        if plain and is_small and not count():
            # The compiler may make a loop of an endless recursion, or of undefined behaviour.
            found = self._sanitized([overrun.case])
            return found if found and found[0].label == Fault.RECURSION.label else plain + found
        return plain and plain + slow_part()

    @property
    def _longest_count_s(self) -> float:
        return self._trials.budget_s * _FOR_ONE_COUNT

    def _slow_part(self, drawn: TestCase | None) -> list[Advice]:
        counted = drawn and self._trials.count_loops(drawn, self._longest_count_s)
        found = counted and where_time_goes(counted, self._trials.files)
        return [found] if found else []

    def _overrun(self) -> _Overrun:
        """Choose the input on which to look for the loop. One that may be shown is best."""
        if self._case.is_sample:
            return _Overrun(self._case, msg("On a sample"))
        tests = self._trials.off_the_clock(self._tests_to_show)
        until = time.monotonic() + self._trials.budget_s * _FOR_FRESH_TESTS
        for test in tests:
            if time.monotonic() > until:
                break
            if found := self._overrun_on(test):
                return found
        return _Overrun(self._case, msg("On a secret test"), is_secret=True)

    def _tests_to_show(self) -> list[SmallTest]:
        if not isinstance(source := self._data.input_source(), InputSource):
            return []
        giveaways = self._data.giveaways(source)
        tests = (test for test in self._data.fresh_tests() if test.spelling not in giveaways)
        return sorted(tests, key=lambda test: len(test.spelling))

    def _overrun_on(self, test: SmallTest) -> _Overrun | None:
        case = as_case(test, self._data.problem, self._trials.new_stem())
        run = self._trials.run(case, self._short_limit.limits.time_s)
        if run.result.verdict not in LIMITS:
            return None
        shown = structs.replace(
            FailingTest(test, run.result, run.output[:_SHOWN_OUTPUT_BYTES]).as_counterexample(),
            verdict=self._verdict.value,
            message=msg("it was stopped before it ended"),
            note=note_on_input(self._data),
        )
        return _Overrun(case, msg("On a new input"), shown=shown)

    def _overreading(self) -> list[Advice]:
        if self._verdict is not Verdict.TLE or not self._case.is_sample or self._task.takes_calls:
            return []
        run = ObservedRun(self._case, self._test, b"")
        padding = partial(overread_from_padding, executable=self._short_limit, run=run)
        return [*filter(None, [self._data.context.pool.submit(padding).result()])]
