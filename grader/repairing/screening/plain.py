"""Screening by building and running each candidate as judging does."""

import time
from collections.abc import Sequence
from functools import partial

from msgspec import structs

from grader.explaining.behaviour import run_on
from grader.judging.executable import Executable
from grader.languages.compiler import CompileError
from grader.languages.submission import Submission
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import SAMPLE
from grader.problem.package import EXERCISE
from grader.repairing.screening.base import Screener, Screening, in_turn
from grader.repairing.screening.subject import Subject
from grader.sandbox.box import Sandbox

_SLOWDOWN = 5  # A candidate may take so many times as long as the unchanged program, and a little.
_LEAST_S = 0.1
_ENDLESS_S = 0.2  # In an exercise, or after one true timeout, so long a run is taken as endless.


class PlainScreener(Screener):
    """Serves every language and task type, at the cost of a build for each candidate."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        # As samples, compiled code tests all go into one build.
        self._cases = [
            structs.replace(case, name=f"{SAMPLE}/{place}") if case.code else case
            for place, case in enumerate(subject.cases)
        ]
        self._originals: dict[int, CaseResult] = {}
        self._latest: tuple[str, Executable | CompileError] | None = None
        self._is_patient = subject.judge.problem.format != EXERCISE

    def screen(
        self,
        box: Sandbox,
        texts: Sequence[str],
        deadline: float,
        *,
        most_failures: int = 1,
        only: Sequence[int] | None = None,
    ) -> list[Screening]:
        places = range(len(self._subject.cases)) if only is None else only
        attempts = (partial(self.attempt, box, deadline, text) for text in texts)
        return [in_turn(attempt, places, deadline, most_failures) for attempt in attempts]

    def coverage(self, box: Sandbox, deadline: float, count: int) -> list[frozenset[int] | None]:
        return [None] * min(count, len(self._subject.cases))

    def attempt(
        self, box: Sandbox, deadline: float, text: str, place: int
    ) -> tuple[Verdict, bytes]:
        """Return a candidate's verdict on one case, and its output."""
        if not (self._latest and self._latest[0] == text):
            self._latest = text, self._build(box, self._subject.with_text(text))
        if not isinstance(built := self._latest[1], Executable):
            return Verdict.CE, b""
        original = self.original(box, deadline, place)
        is_endless = original.verdict is Verdict.TLE
        seconds = _endless_s(built) if is_endless else _SLOWDOWN * original.cpu_s + _LEAST_S
        run = run_on(box, _with_limit(built, seconds), self._cases[place])
        return run.result.verdict, run.output

    def original(self, box: Sandbox, deadline: float, place: int) -> CaseResult:
        """Return the unchanged program's result on a case. It is run only once."""
        if place not in self._originals:
            case, built = self._cases[place], self._build(box, self._subject.submission)
            if not isinstance(built, Executable):
                return CaseResult(name=case.name, verdict=Verdict.CE, cpu_s=_ENDLESS_S)
            left_s = (deadline - time.monotonic()) / 2 if self._is_patient else 0
            built = _with_limit(built, max(left_s, _endless_s(built)))
            result = self._originals[place] = run_on(box, built, case).result
            self._is_patient &= result.verdict is not Verdict.TLE
        return self._originals[place]

    def _build(self, box: Sandbox, submission: Submission) -> Executable | CompileError:
        judge = self._subject.judge
        if any(case.code for case in self._cases):
            return judge.build_for(box, submission, self._cases)
        return judge.build(box, submission)


def _endless_s(executable: Executable) -> float:
    """A virtual machine takes a while to start."""
    return _ENDLESS_S * (3 if executable.program.language.runtime_memory else 1)


def _with_limit(executable: Executable, seconds: float) -> Executable:
    limits = structs.replace(executable.limits, time_s=min(executable.limits.time_s, seconds))
    return structs.replace(executable, limits=limits, overtime=1)
