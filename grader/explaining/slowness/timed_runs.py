"""Short runs of a program that ran out of time, and of the reference."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, structs

from grader.explaining.behaviour import ObservedRun, run_on
from grader.explaining.data import ExplanationData
from grader.explaining.slowness.counting_builds import own_files, with_counters
from grader.explaining.slowness.loop_reports import HotSpot, find_hot_spot
from grader.judging.cases import run_once
from grader.judging.checkers.any_output import AnyOutput
from grader.judging.executable import Executable, plain_commands
from grader.languages.commands import Program
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.errors import JudgeError
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox

_T = TypeVar("_T")
_KEPT = 0.15  # of the budget


class CountedRun(Struct, frozen=True):
    spot: HotSpot
    was_stopped: bool  # At a limit.


class TimedRuns:
    """Runs programs until a deadline, which builds put off. Not for the pool's threads."""

    def __init__(
        self,
        data: ExplanationData,
        submission: Submission,
        executable: Executable,
        seconds: float,
        folder: Path,
    ) -> None:
        self.data, self.executable, self.budget_s = data, executable, seconds
        self._submission, self._folder = submission, folder
        self._source = data.judge.task_type.assemble(data.problem, submission)
        self.files = own_files(self._source)
        self._deadline, self._drawn = time.monotonic() + seconds, 0

    @property
    def has_time(self) -> bool:
        """Whether another run may be timed, with some time kept for finding the loop."""
        return self._deadline - time.monotonic() > self.budget_s * _KEPT

    def off_the_clock(self, make: Callable[[], _T]) -> _T:
        """Do work that uses none of the budget: a build, or what is made once a problem."""
        started = time.monotonic()
        made = make()
        self._deadline += time.monotonic() - started
        return made

    def new_stem(self) -> Path:
        """Return a path, less its extension, for the files of a new test."""
        self._drawn += 1
        return self._folder / f"timed-{self._drawn}"

    def run(self, case: TestCase, cpu_s: float) -> ObservedRun:
        """Run the program and accept any output, so that AC means that it ended cleanly."""
        return self._run(self._submission, self.executable, case, cpu_s)

    def run_reference(self, reference: Executable, case: TestCase) -> ObservedRun:
        return self._run(self.data.accepted()[0], reference, case, reference.limits.time_s)

    def _run(
        self, submission: Submission, built: Executable, case: TestCase, cpu_s: float
    ) -> ObservedRun:
        pool, judge = self.data.context.pool, self.data.judge
        if not built.can_run(case):
            job = pool.submit(
                partial(judge.able_to_run, submission=submission, built=built, cases=[case])
            )
            built = self.off_the_clock(job.result)
        return pool.submit(partial(run_on, executable=_unchecked(built, cpu_s), case=case)).result()

    def count_loops(self, case: TestCase, cpu_s: float) -> CountedRun | None:
        if not (program := self._counting(case)):
            return None
        counting = _unchecked(structs.replace(self.executable, program=program, by_test={}), cpu_s)

        def work(box: Sandbox) -> CountedRun | None:
            try:
                ran = run_once(box, counting, case, plain_commands(counting)[0])
            except (JudgeError, OSError):
                box.close_with_others()
                return None
            spot = find_hot_spot(ran.stderr.decode(errors="replace"), self.files)
            return CountedRun(spot, was_stopped=ran.stopped is not None) if spot else None

        return self.data.context.pool.submit(work).result()

    @cached_property
    def reference(self) -> Executable | None:
        data = self.data
        if not (accepted := data.accepted()):
            return None
        job = data.context.pool.submit(lambda box: data.judge.build(box, accepted[0]))
        built = self.off_the_clock(job.result)
        return built if isinstance(built, Executable) else None

    @cached_property
    def _counting_source(self) -> Source | None:
        return with_counters(self._source)

    def _counting(self, case: TestCase) -> Program | None:
        if not (source := self._counting_source):
            return None

        def work(box: Sandbox) -> Program | None:
            try:
                return self.data.judge.build_instrumented(box, source, case)
            except (JudgeError, OSError):
                box.close_with_others()
                return None

        built = self.off_the_clock(self.data.context.pool.submit(work).result)
        if not built or case.code:
            return built
        if not isinstance(usual := self.executable.for_test(case), Executable):
            return None
        # In Java our own class has a `main` too, and must not be taken for the program's.
        return structs.replace(built, blanks=usual.program.blanks)


def _unchecked(executable: Executable, cpu_s: float) -> Executable:
    return structs.replace(
        executable,
        limits=structs.replace(executable.limits, time_s=cpu_s),
        checker=AnyOutput(),
        overtime=1,
        times_exactly=True,
        trust_answers=False,
        shows_samples=False,
    )
