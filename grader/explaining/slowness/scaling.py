"""Measuring how a program's time grows: on drawn inputs, or else on the problem's own tests."""

import math
import time

from msgspec import Struct, structs

from grader.explaining.slowness.growth import Growth, fit
from grader.explaining.slowness.scaled_tests import ScaledTest
from grader.explaining.slowness.series import TimedSeries, floor_for, may_be_warm_up
from grader.explaining.slowness.timed_runs import TimedRuns
from grader.model.limits import KIB, MIB
from grader.model.results import CaseResult, Result, Verdict
from grader.problem.cases import TestCase
from grader.storage.text import input_chunks
from grader.stress.shapes.base import Shape

_MOST_READ_BYTES, _MOST_SCALED_BYTES = 32 * MIB, 8 * KIB
_LEAST_TESTS = 4  # Tests differ in more than size, so a fit on them needs more points.
_NOISE = 0.6  # The share of the limit that a fit must give to a test that ran out of time.
_MUCH_LONGER = 3
_FOR_READING = 0.1  # of the budget


class Scaling(Struct, frozen=True, kw_only=True):
    """How a program's time grows, and what that means for the largest test."""

    growth: Growth
    start_up_s: float
    largest: int
    is_in_bytes: bool = False  # No N is known, so sizes are the inputs' lengths.
    is_by_value: bool = False  # N is the largest number of the failed test, which was scaled.
    input_grows: bool = True  # N counts things in the input, and is not a mere value.
    passed_the_largest: bool = False  # So not every input of that size is slow.
    has_more_cases: bool = False  # The largest test is far longer than a drawn input of its N.
    reference: Growth | None = None
    reference_is_quick: bool = False
    slow_case: TestCase | None = None  # A drawn input on which it is slow, but ends.


class ScalingSurvey:
    def __init__(self, trials: TimedRuns, result: Result, late: TestCase) -> None:
        self._trials, self._result, self._late = trials, result, late
        self._limit_s = result.limits.time_s
        self._judged = {test.name: test for test in result.tests}

    def scaling(self) -> Scaling | None:
        shape = self._trials.off_the_clock(self._trials.data.shape)
        sizes = self._sizes(shape) if shape else {}
        is_sized = self._late.name in sizes
        if shape and is_sized and (drawn := self._on_drawn_inputs(shape, sizes)):
            return drawn
        if scaled := self._on_scaled_test(shape):
            return scaled
        return self._on_tests(
            sizes if is_sized else self._trials.data.sizes, is_in_bytes=not is_sized
        )

    def _on_scaled_test(self, shape: Shape | None) -> Scaling | None:
        if (
            self._trials.data.sizes[self._late.name] > _MOST_SCALED_BYTES
            or not self._trials.has_time
        ):
            return None
        family = ScaledTest(b"".join(input_chunks(self._late.input)), shape)
        found = self._on_drawn_inputs(family, {self._late.name: family.top}) if family.top else None
        # The loop is then looked for as if nothing had been drawn, since these inputs are secret.
        return found and structs.replace(found, slow_case=None, is_by_value=True)

    def _sizes(self, shape: Shape) -> dict[str, int]:
        """Return N by test: for the failed and the longest, and for others while there is time."""
        data, sizes = self._trials.data, {}
        until = time.monotonic() + self._trials.budget_s * _FOR_READING
        for place, case in enumerate([self._late, *data.cases[-1:], *data.cases[:-1]]):
            if place > 1 and time.monotonic() > until:
                break
            if data.sizes[case.name] <= _MOST_READ_BYTES and case.name not in sizes:
                sizes[case.name] = shape.size_of(b"".join(input_chunks(case.input))) or 0
        return {name: size for name, size in sizes.items() if size > 0}

    def _on_drawn_inputs(self, family: Shape | ScaledTest, sizes: dict[str, int]) -> Scaling | None:
        largest = max(sizes.values())
        series = TimedSeries(self._trials, family, self._late)
        growth = series.measure(min(sizes.values()), largest)
        if not growth or not self._explains_the_failure(growth, series.start_up_s, sizes):
            return None
        if not (reference := series.compare_with_reference(growth)):
            return None
        lengths = [self._trials.data.sizes[name] for name in sizes if sizes[name] == largest]
        return Scaling(
            growth=growth,
            start_up_s=series.start_up_s,
            largest=largest,
            input_grows=series.input_grows,
            passed_the_largest=self._passed_the_largest(sizes),
            has_more_cases=max(lengths) > _MUCH_LONGER * series.length_at(largest),
            reference=reference.growth,
            reference_is_quick=reference.is_far_quicker,
            slow_case=series.cases[growth.size],
        )

    def _on_tests(self, sizes: dict[str, int], *, is_in_bytes: bool) -> Scaling | None:
        runs = self._with_more_tests(sizes)
        ended = {name: run.cpu_s for name, run in runs.items() if run.verdict is Verdict.AC}
        if not ended:
            return None
        start_up_s, times = min(ended.values()), dict[int, float]()
        for name, run in runs.items():
            if name in ended or run.verdict is Verdict.TLE:
                seconds = ended.get(name, math.inf) - start_up_s
                times[sizes[name]] = max(seconds, times.get(sizes[name], 0))
        floor_s = floor_for(self._trials.executable, start_up_s)
        growth = fit(times, floor_s)
        if not growth or sum(floor_s <= each < math.inf for each in times.values()) < _LEAST_TESTS:
            return None
        if not self._explains_the_failure(growth, start_up_s, sizes):
            return None
        if is_in_bytes and growth.is_exponential:  # A number's length tells little of its value.
            return None
        input_grows = self._trials.data.sizes[self._late.name] >= sizes[self._late.name]
        if input_grows and may_be_warm_up(self._trials.executable, growth):
            return None
        return Scaling(
            growth=growth,
            start_up_s=start_up_s,
            largest=max(sizes.values()),
            is_in_bytes=is_in_bytes,
            input_grows=input_grows,
            passed_the_largest=self._passed_the_largest(sizes),
        )

    def _with_more_tests(self, sizes: dict[str, int]) -> dict[str, CaseResult]:
        """Return the judged runs, and those of skipped tests that are smaller than the failed."""
        trials = self._trials
        runs = {name: run for name, run in self._judged.items() if name in sizes}
        done = {sizes[name] for name in runs}
        for case in sorted(trials.data.cases, key=lambda case: sizes.get(case.name, 0)):
            size = sizes.get(case.name, 0)
            is_new = all(not other / 1.2 < size < other * 1.2 or size < 50 for other in done)
            if (
                0 < size < sizes[self._late.name]
                and size not in done
                and is_new
                and self._trials.has_time
            ):
                done.add(size)
                runs[case.name] = trials.run(case, self._limit_s).result
                if runs[case.name].verdict is Verdict.TLE:
                    break
        return runs

    def _explains_the_failure(
        self, growth: Growth, start_up_s: float, sizes: dict[str, int]
    ) -> bool:
        late_s, largest_s = (
            start_up_s + growth.seconds_at(size)
            for size in (sizes[self._late.name], max(sizes.values()))
        )
        return late_s > _NOISE * self._limit_s and largest_s > self._limit_s

    def _passed_the_largest(self, sizes: dict[str, int]) -> bool:
        largest = max(sizes.values())
        runs = [run for name, run in self._judged.items() if sizes.get(name) == largest]
        return bool(runs) and all(run.verdict is not Verdict.TLE for run in runs)
