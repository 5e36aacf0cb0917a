"""Finding a time limit that a package's accepted solutions pass and its too-slow ones do not.

Contests run Python on PyPy, which can be fifty times as fast as CPython, and their packages do not
say so. A solution's time on CPython therefore counts only while it gives a modest limit.
"""

import math
from collections.abc import Mapping

from msgspec import Struct, structs

from grader.judging.evaluation import evaluate_all
from grader.judging.judge import Judge
from grader.languages.submission import Submission
from grader.model.language import CPYTHON, PYPY, Language
from grader.model.limits import Allowance
from grader.model.results import CaseResult, Result, Verdict
from reference import Margins, time_limit_for

LONGEST_RUN_S = 60.0
MODEST_LIMIT_S = 5.0
_MODEST_FOR_KATTIS_S = 2.0
_LEAST_FACTOR = 2  # of a limit that is lowered, over the slowest accepted run
_FIRST_LIMIT_S = 2.0


class DerivedLimit(Struct, frozen=True, kw_only=True):
    """A time limit that was derived from the package's solutions, and how."""

    limit_s: float = 0.0
    slowest: str = ""  # The slowest accepted solution; empty where none was accepted.
    seconds: float = 0.0
    factor: float = 0.0
    failed: tuple[str, ...] = ()  # The solutions that should have been accepted, and were not.
    need_pypy: tuple[str, ...] = ()  # Those left out for want of PyPy.
    lowered_for: str = ""  # The too-slow one for which the limit is less than `factor` asks.
    pass_anyway: tuple[str, ...] = ()  # The too-slow ones that it still lets by.
    basis: str = ""  # A digest of the solutions and margins, the same on any machine.


class LimitSearch:
    """Times a package's solutions. Those whose language is not `installed` are left out."""

    def __init__(self, judge: Judge, margins: Margins, installed: Mapping[str, Language]) -> None:
        self._judge, self._margins, self._installed = judge, margins, installed
        self._pypy = installed.get(PYPY)
        self._times: dict[str, float] = {}
        self._failed: dict[str, Verdict] = {}
        self._need_pypy: list[str] = []
        self._on_pypy: set[str] = set()
        self.met_a_fault = False

    def run(
        self, accepted: Mapping[str, Submission], too_slow: Mapping[str, Submission]
    ) -> DerivedLimit:
        accepted, too_slow = self._runnable(accepted), self._runnable(too_slow)
        # An allowance for CPython says that the author has thought of it.
        is_doubtful = CPYTHON not in self._judge.problem.allowances
        python = {n: s for n, s in accepted.items() if is_doubtful and s.language.key == CPYTHON}
        self._time({n: s for n, s in accepted.items() if n not in python}, LONGEST_RUN_S)
        modest_s = MODEST_LIMIT_S
        if self._pypy and self._judge.problem.format.is_timed_on_pypy:
            modest_s = min(modest_s, _MODEST_FOR_KATTIS_S)
        self._time_python(python, max(self._limit(), modest_s))
        passing = self._passing(too_slow)
        if passing and self._slowest() in python and (self._pypy or self._times.keys() - python):
            # What lets a too-slow solution pass was not meant for CPython, however modest.
            for name in python:
                self._times.pop(name, None)
            self._need_pypy.clear()
            self._time_python(python, self._limit())
            passing = self._passing(too_slow)
        failed = tuple(f"{name} ({verdict})" for name, verdict in self._failed.items())
        if not (slowest := self._slowest()):
            return DerivedLimit(failed=failed)
        limit_s, lowered_for = self._lowered(passing)
        return DerivedLimit(
            limit_s=limit_s,
            slowest=f"{slowest} (PyPy)" if slowest in self._on_pypy else slowest,
            seconds=self._times[slowest],
            factor=self._margins.ac_to_time_limit,
            failed=failed,
            need_pypy=tuple(self._need_pypy),
            lowered_for=lowered_for,
            pass_anyway=tuple(name for name, seconds in passing.items() if seconds <= limit_s),
        )

    def _runnable(self, sources: Mapping[str, Submission]) -> dict[str, Submission]:
        return {n: s for n, s in sources.items() if s.language.key in self._installed}

    def _slowest(self) -> str:
        return max(self._times, key=self._times.__getitem__, default="")

    def _limit(self) -> float:
        seconds = max(self._times.values(), default=0.0)
        return time_limit_for(seconds, margins=self._margins) or self._margins.resolution_s

    def _time_python(self, python: Mapping[str, Submission], modest_s: float) -> None:
        """Time each on CPython if that gives a limit of at most `modest_s`, else on PyPy."""
        first_s = modest_s / self._margins.ac_to_time_limit
        slow = self._time(python, first_s)
        has_others = bool(self._times)
        for name, source in slow.items():
            if self._pypy:
                self._time({name: structs.replace(source, language=self._pypy)}, LONGEST_RUN_S)
                # PyPy may be the slower of the two, or lack a module that it imports.
                if (seconds := self._times.get(name, LONGEST_RUN_S)) > first_s:
                    self._time({name: source}, seconds)
            elif has_others:
                del self._failed[name]
                self._need_pypy.append(name)
            else:
                self._time({name: source}, LONGEST_RUN_S)

    def _time(self, sources: Mapping[str, Submission], limit_s: float) -> dict[str, Submission]:
        """Note each one's time, or its failure. Return those that need more than that limit."""
        slow = {}
        for name, result in self._results(sources, limit_s).items():
            if result.verdict is Verdict.AC:
                self._times[name] = _seconds(result)
                self._failed.pop(name, None)
                is_moved = result.language == PYPY
                self._on_pypy = self._on_pypy - {name} | ({name} if is_moved else set())
            elif name not in self._times:
                self._failed[name] = result.verdict
                if result.verdict is Verdict.TLE and not self._judge.task_type.is_deadlocked(
                    result
                ):
                    slow[name] = sources[name]
        return slow

    def _passing(self, too_slow: Mapping[str, Submission]) -> dict[str, float]:
        """Return the time of each too-slow solution that the limit so far would accept."""
        if not self._times:
            return {}
        if self._pypy and self._on_pypy:  # A student's Python would get PyPy too.
            too_slow = {
                name: structs.replace(each, language=self._pypy)
                if each.language.key == CPYTHON
                else each
                for name, each in too_slow.items()
            }
        results = self._results(too_slow, self._limit())
        return {
            n: _seconds(result) for n, result in results.items() if result.verdict is Verdict.AC
        }

    def _lowered(self, passing: Mapping[str, float]) -> tuple[float, str]:
        """Return the limit, lowered to stop as many of these as leaves the accepted ones room."""
        step, slowest = self._margins.resolution_s, max(self._times.values())
        least = max(1, math.ceil(slowest * _LEAST_FACTOR / step))
        for name, seconds in sorted(passing.items(), key=lambda each: each[1]):
            steps = max(least, math.floor(seconds / self._margins.time_limit_to_tle / step))
            if steps * step < seconds:
                return round(steps * step, 9), name
        return self._limit(), ""

    def _results(self, sources: Mapping[str, Submission], limit_s: float) -> dict[str, Result]:
        problem, results = self._judge.problem, dict[str, Result]()
        if problem.task.can_deadlock and limit_s > _FIRST_LIMIT_S:
            # A deadlock takes twice its limit to end, so a short one comes first.
            results = self._results(sources, _FIRST_LIMIT_S)
            sources = {
                name: sources[name]
                for name, result in results.items()
                if result.verdict is Verdict.TLE and not self._judge.task_type.is_deadlocked(result)
            }
        judge = structs.replace(
            self._judge, snapshot=self._judge.snapshot.with_time_limit(limit_s), times_exactly=True
        )
        judged = evaluate_all(judge, [*sources.values()], judge.context.progress)
        results |= dict(zip(sources, judged, strict=True))
        self.met_a_fault |= any(result.verdict is Verdict.JE for result in results.values())
        return results


def _seconds(result: Result) -> float:
    """Return the least time limit that a result needs, without its language's allowance."""
    extra = result.allowance or Allowance()
    return max(0, max(map(_limit_needed, result.tests)) - extra.extra_time_s) / extra.time_factor


def _limit_needed(test: CaseResult) -> float:
    """Return the time limit that a run needs. One that sleeps must fit the wall limit, of twice the
    time limit plus a second."""
    return max(test.cpu_s, (test.wall_s - 1) / 2)
