"""An accepted program, run on new inputs to learn what it makes of them."""

import math
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from grader.judging.cases import judge_one
from grader.judging.checkers.any_output import AnyOutput
from grader.judging.executable import Executable
from grader.judging.judge import Judge
from grader.languages.submission import Submission
from grader.model.errors import InputError, JudgeError
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.stress.learnt.answers import AnswerForm, learn_answer_form
from grader.stress.learnt.family import Family, LearntTest
from grader.stress.small_test import MOST_EDITED_BYTES, fingerprint
from grader.stress.tester import SolutionTester

_SLOWDOWN, _SPARE_S = 5, 0.25  # A time limit, from a time on the smallest test.
_OUTPUT_MIB = 1
_KNOWN_TESTS = 4
_RAISES = b"raises "
_PADDING = b"\n" + b"3 2 4 1\n" * 200


class Witness:
    """It is built when first needed. Several of the pool's threads may share one.

    A classmate's program has the time limit `limit_s`. The jury's gets one from its own times.
    """

    def __init__(
        self, judge: Judge, submission: Submission, family: Family, limit_s: float | None = None
    ) -> None:
        self.submission, self.limit_s = submission, limit_s
        self.runs, self.spent_s, self.quickest_s = 0, 0.0, math.inf  # In wall time.
        self._judge, self._family, self._lock = judge, family, threading.RLock()
        self._testers: list[SolutionTester | None] = []
        self._forms: list[AnswerForm | None] = []
        self._passes: bool | None = None
        self._mistakes: dict[tuple[bytes, bytes], str] = {}

    def is_usable(self, box: Sandbox) -> bool:
        """Tell whether it can be built here, and is not known to fail a test."""
        with self._lock:
            if not self._testers:
                self._testers.append(self._built(box))
            return self._testers[0] is not None and self._passes is not False

    def passes_tests(self, box: Sandbox, count: int = 1) -> bool:
        """Tell whether it passes so many of the smallest tests, when it is run as it is here."""
        with self._lock:
            if self.is_usable(box) and self._passes is None:
                executable, cases = self._tester.executable, self._family.cases[:count]
                results = [self._timed(box, executable, case)[0] for case in cases]
                self._passes = all(result.verdict is Verdict.AC for result in results)
                if not self.limit_s:
                    self.limit_s = _SLOWDOWN * results[0].cpu_s + _SPARE_S
                    self._testers = [self._tester_of(_within(executable, self.limit_s))]
            return bool(self._passes)

    def can_answer(self, box: Sandbox) -> bool:
        """Tell whether its outputs can be made into answers like those of the tests."""
        if not self.passes_tests(box):
            return False
        with self._lock:
            if not self._forms:
                known = self._family.cases[:_KNOWN_TESTS]
                self._forms.append(learn_answer_form(box, self._tester.executable, known))
            return self._forms[0] is not None

    def answers(
        self, box: Sandbox, tests: Sequence[LearntTest], patience_s: float = math.inf
    ) -> list[LearntTest | None]:
        """Return each test with this program's answer, or None where it does not run cleanly, or
        comes after `patience_s` has passed."""
        with self._tester.prepared(box, tests) as (executable, cases):
            until = time.monotonic() + patience_s
            return [
                self._answered(box, executable, test, case) if time.monotonic() < until else None
                for test, case in zip(tests, cases, strict=True)
            ]

    def answers_in_batch(self, box: Sandbox, tests: Sequence[LearntTest]) -> list[LearntTest]:
        """Return those of the tests that it can answer in one process. `agrees` checks them."""
        if self._forms != [AnswerForm()]:
            return []
        outputs = self._tester.outputs_in_batch(box, tests).items()
        short = ((n, output) for n, output in outputs if len(output) <= MOST_EDITED_BYTES)
        return [structs.replace(tests[n], answer=output) for n, output in short]

    def agrees(self, box: Sandbox, test: LearntTest) -> bool:
        """Tell whether the problem's own checker accepts it on the test."""
        return not self.mistake(box, test)

    def reads_past_end(self, box: Sandbox, test: LearntTest) -> bool:
        """Tell whether more lines after the test's input change what it answers."""
        given = test.input.removesuffix(b"\n") + _PADDING
        return not self.agrees(box, structs.replace(test, input=given, drawn=given))

    def mistake(self, box: Sandbox, test: LearntTest) -> str:
        """Return what is the same for programs that fail the test alike. Empty if it passes."""
        if (key := (test.drawn, test.answer)) not in self._mistakes:
            with self._tester.prepared(box, [test]) as (executable, cases):
                result, output = self._timed(box, _brief(executable), next(cases))
            printed = fingerprint(output) if result.verdict is Verdict.WA else ""
            self._mistakes[key] = "" if result.verdict is Verdict.AC else result.verdict + printed
        return self._mistakes[key]

    @property
    def _tester(self) -> SolutionTester:
        [tester] = self._testers
        assert tester
        return tester

    def _built(self, box: Sandbox) -> SolutionTester | None:
        try:
            built = self._judge.build(box, self.submission)
        except (InputError, JudgeError):  # Its language is not installed, for one.
            return None
        if not isinstance(built, Executable):
            return None
        built = structs.replace(built, overtime=1, trust_answers=False, shows_samples=False)
        return self._tester_of(_restrained(built, self.limit_s) if self.limit_s else built)

    def _tester_of(self, executable: Executable) -> SolutionTester:
        return SolutionTester(self._judge, self.submission, executable)

    def _answered(
        self, box: Sandbox, executable: Executable, test: LearntTest, case: TestCase
    ) -> LearntTest | None:
        checker, [form] = AnyOutput(), self._forms
        assert form
        unchecked = structs.replace(_brief(executable), checker=checker)
        result, output = self._timed(box, unchecked, structs.replace(case, matching=None))
        verdict = result.verdict
        is_clean = verdict is Verdict.AC or (verdict is Verdict.RTE and self._is_asked_for(output))
        written = tuple(checker.seen.get(path, b"") for _, path in case.writes)
        if not is_clean or max(map(len, (output, *written))) > MOST_EDITED_BYTES:
            return None
        answer = form.answer_from(box, executable, case, output)
        return structs.replace(test, answer=answer, written=written)

    def _is_asked_for(self, outcome: bytes) -> bool:
        """Tell whether a call's outcome is an exception that one of the tests expects."""
        if not (self._judge.problem.task.takes_calls and outcome.startswith(_RAISES)):
            return False
        return any(Path(case.answer).read_bytes() == outcome for case in self._family.cases)

    def _timed(
        self, box: Sandbox, executable: Executable, case: TestCase
    ) -> tuple[CaseResult, bytes]:
        started = time.monotonic()
        judged = judge_one(box, executable, case, MOST_EDITED_BYTES + 1)
        seconds = time.monotonic() - started
        self.runs, self.spent_s = self.runs + 1, self.spent_s + seconds
        self.quickest_s = min(self.quickest_s, seconds)
        return judged


def _brief(executable: Executable) -> Executable:
    return structs.replace(executable, output_mib=min(executable.output_mib, _OUTPUT_MIB))


def _restrained(executable: Executable, limit_s: float) -> Executable:
    """Take away the long waits that judging allows a student: for sleeps, and to find prompts."""
    program = executable.program
    if program.habits:
        program = structs.replace(program, habits=structs.replace(program.habits, sleep_wall_s=0))
    plain = structs.replace(executable, program=program, flushing=None)
    return _within(plain, limit_s)


def _within(executable: Executable, seconds: float) -> Executable:
    limits = structs.replace(executable.limits, time_s=min(executable.limits.time_s, seconds))
    return structs.replace(executable, limits=limits)
