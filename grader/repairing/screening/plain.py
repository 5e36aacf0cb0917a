"""Screening by building and running each candidate as judging does."""

import time
from collections.abc import Sequence

from msgspec import structs

from grader.explaining.behaviour import run_on
from grader.judging.executable import Executable
from grader.model.results import Verdict
from grader.repairing.screening.base import NOT_COMPILED, NOT_REACHED, Screener, Screening
from grader.repairing.screening.subject import Subject
from grader.sandbox.box import Sandbox

_SLOWDOWN = 5  # A candidate may take so many times as long as the unchanged program, and a little.
_LEAST_S = 0.1


class PlainScreener(Screener):
    """Serves every language and task type, at the cost of a build for each candidate."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._seconds: dict[int, float] = {}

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
        return [self._screen_one(box, text, deadline, most_failures, places) for text in texts]

    def coverage(self, box: Sandbox, deadline: float) -> list[frozenset[int] | None]:
        return [None] * len(self._subject.cases)

    def _screen_one(
        self, box: Sandbox, text: str, deadline: float, most_failures: int, places: Sequence[int]
    ) -> Screening:
        if time.monotonic() >= deadline:
            return NOT_REACHED
        built = self._subject.judge.build(box, self._subject.with_text(text))
        if not isinstance(built, Executable):
            return NOT_COMPILED
        verdicts: list[Verdict] = []
        outputs: list[bytes] = []
        for place in places:
            if len(outputs) >= most_failures or time.monotonic() >= deadline:
                break
            limited = _with_limit(built, self._seconds_for(box, place))
            run = run_on(box, limited, self._subject.cases[place])
            verdicts.append(run.result.verdict)
            if run.result.verdict is not Verdict.AC:
                outputs.append(run.output)
        is_complete = len(outputs) >= most_failures or len(verdicts) == len(places)
        return Screening(tuple(verdicts), b"".join(outputs[:1]), is_complete=is_complete)

    def _seconds_for(self, box: Sandbox, place: int) -> float:
        """Choose a case's time limit, so that an endless loop does not use up the budget."""
        if place not in self._seconds:
            subject, seconds = self._subject, 1.0
            built = subject.judge.build(box, subject.submission)
            if isinstance(built, Executable):
                result = run_on(box, _with_limit(built, seconds), subject.cases[place]).result
                if result.verdict is not Verdict.TLE:
                    seconds = _SLOWDOWN * result.cpu_s + _LEAST_S
            self._seconds[place] = seconds
        return self._seconds[place]


def _with_limit(executable: Executable, seconds: float) -> Executable:
    limits = structs.replace(executable.limits, time_s=min(executable.limits.time_s, seconds))
    return structs.replace(executable, limits=limits, overtime=1)
