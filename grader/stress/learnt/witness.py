"""An accepted program, run on new inputs to learn what it makes of them."""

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
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.stress.learnt.answers import AnswerForm, learn_answer_form
from grader.stress.learnt.family import Family, LearntTest
from grader.stress.small_test import MOST_EDITED_BYTES
from grader.stress.tester import SolutionTester

_SLOWDOWN, _SPARE_S = 5, 0.25  # Its time limit, from its time on the smallest test.
_CLASSMATE_LIMIT_S = 1.0
_OUTPUT_MIB = 1
_KNOWN_TESTS = 4
_RAISES = b"raises "


class Witness:
    """It is built when first needed. Several of the pool's threads may share one."""

    def __init__(
        self, judge: Judge, submission: Submission, family: Family, *, is_jury: bool
    ) -> None:
        self.submission, self.is_jury = submission, is_jury
        self.usual_s = 0.0  # The wall time of its run on the smallest test.
        self.runs, self.spent_s = 0, 0.0
        self._judge, self._family, self._lock = judge, family, threading.Lock()
        self._testers: list[SolutionTester | None] = []
        self._forms: list[AnswerForm | None] = []
        self._agrees: dict[tuple[bytes, bytes], bool] = {}

    def is_usable(self, box: Sandbox, tests: int = 1) -> bool:
        """Tell whether it can be built here, and passes so many of the smallest tests."""
        with self._lock:
            if not self._testers:
                self._testers.append(self._tester_if_right(box, self._family.cases[:tests]))
            return self._testers[0] is not None

    def can_answer(self, box: Sandbox) -> bool:
        """Tell whether its outputs can be made into answers like those of the tests."""
        if not self.is_usable(box):
            return False
        with self._lock:
            if not self._forms:
                known = self._family.cases[:_KNOWN_TESTS]
                self._forms.append(learn_answer_form(box, self._tester.executable, known))
            return self._forms[0] is not None

    def answers(self, box: Sandbox, tests: Sequence[LearntTest]) -> list[LearntTest | None]:
        """Return each test with this program's answer, or None where it does not run cleanly."""
        with self._tester.prepared(box, tests) as (executable, cases):
            pairs = zip(tests, cases, strict=True)
            return [self._answered(box, executable, test, case) for test, case in pairs]

    def agrees(self, box: Sandbox, test: LearntTest) -> bool:
        """Tell whether the problem's own checker accepts it on the test."""
        if (key := (test.drawn, test.answer)) not in self._agrees:
            with self._tester.prepared(box, [test]) as (executable, cases):
                self._agrees[key] = self._timed(box, executable, next(cases))[0] is Verdict.AC
        return self._agrees[key]

    @property
    def _tester(self) -> SolutionTester:
        [tester] = self._testers
        assert tester
        return tester

    def _tester_if_right(self, box: Sandbox, cases: Sequence[TestCase]) -> SolutionTester | None:
        try:
            built = self._judge.build(box, self.submission)
        except (InputError, JudgeError):  # Its language is not installed, for one.
            return None
        if not isinstance(built, Executable):
            return None
        built = structs.replace(built, overtime=1, trust_answers=False, shows_samples=False)
        if not self.is_jury:
            built = _restrained(built)
        results = [judge_one(box, built, case, 0)[0] for case in cases]
        if any(result.verdict is not Verdict.AC for result in results):
            return None
        self.usual_s = results[0].wall_s
        quick = _within(built, _SLOWDOWN * results[0].cpu_s + _SPARE_S)
        return SolutionTester(self._judge, self.submission, quick)

    def _answered(
        self, box: Sandbox, executable: Executable, test: LearntTest, case: TestCase
    ) -> LearntTest | None:
        checker, [form] = AnyOutput(), self._forms
        assert form
        unchecked = structs.replace(executable, checker=checker)
        verdict, output = self._timed(box, unchecked, structs.replace(case, matching=None))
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

    def _timed(self, box: Sandbox, executable: Executable, case: TestCase) -> tuple[Verdict, bytes]:
        started = time.monotonic()
        small = structs.replace(executable, output_mib=min(executable.output_mib, _OUTPUT_MIB))
        result, output = judge_one(box, small, case, MOST_EDITED_BYTES + 1)
        self.runs, self.spent_s = self.runs + 1, self.spent_s + time.monotonic() - started
        return result.verdict, output


def _restrained(executable: Executable) -> Executable:
    """Take away the long waits that judging allows a student: for sleeps, and to find prompts."""
    program = executable.program
    if program.habits:
        program = structs.replace(program, habits=structs.replace(program.habits, sleep_wall_s=0))
    plain = structs.replace(executable, program=program, flushing=None)
    return _within(plain, _CLASSMATE_LIMIT_S)


def _within(executable: Executable, seconds: float) -> Executable:
    limits = structs.replace(executable.limits, time_s=min(executable.limits.time_s, seconds))
    return structs.replace(executable, limits=limits)
