"""Measuring how a program's time grows: on drawn inputs, or else on the problem's own tests."""

import math
import os
import random
import time
from collections.abc import Sequence

from msgspec import Struct, structs

from grader.explaining.slowness.growth import Growth, fit, next_size
from grader.explaining.slowness.trials import Trials
from grader.model.limits import MIB
from grader.model.results import CaseResult, Result, Verdict
from grader.problem.cases import TestCase
from grader.storage.text import input_chunks
from grader.stress.shapes.base import Shape

_FIRST_SIZES = (2, 4, 10, 100, 1000)  # The first that the shape allows is taken for start-up.
_LEAST_FLOOR_S = 0.012
_MOST_CAP_S = 1.0
_MOST_RUNS = 40
_MOST_READ_BYTES = 32 * MIB
_LEAST_TESTS = 4  # Tests differ in more than size, so a fit on them needs more points.
_NOISE = 0.6  # The share of the limit that a fit must give to a test that ran out of time.
_FAR_QUICKER = 10
# Shares of the budget.
_FOR_ONE_RUN, _FOR_READING, _KEPT_FOR_THE_LINE = 0.1, 0.1, 0.15


class Scaling(Struct, frozen=True, kw_only=True):
    """How a program's time grows, and what that means for the largest test."""

    growth: Growth
    start_up_s: float
    largest: int
    is_in_bytes: bool = False  # No N is known, so sizes are the inputs' lengths.
    input_grows: bool = True  # N counts things in the input, and is not a mere value.
    passed_the_largest: bool = False  # So not every input of that size is slow.
    reference: Growth | None = None
    reference_is_quick: bool = False
    slow_case: TestCase | None = None  # A drawn input on which it is slow, but ends.


class ScalingSurvey:
    def __init__(self, trials: Trials, result: Result, late: TestCase) -> None:
        self._trials, self._result, self._late = trials, result, late
        self._limit_s = result.limits.time_s
        self._cap_s = min(trials.budget_s * _FOR_ONE_RUN, _MOST_CAP_S)
        self._judged = {test.name: test for test in result.tests}

    def scaling(self) -> Scaling | None:
        shape = self._trials.off_the_clock(self._trials.data.shape)
        sizes = self._sizes(shape) if shape else {}
        if shape and self._late.name in sizes:
            return self._on_drawn_inputs(shape, sizes) or self._on_tests(sizes, is_in_bytes=False)
        return self._on_tests(self._trials.data.sizes, is_in_bytes=True)

    @property
    def _has_time(self) -> bool:
        return self._trials.left_s > self._trials.budget_s * _KEPT_FOR_THE_LINE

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

    def _on_drawn_inputs(self, shape: Shape, sizes: dict[str, int]) -> Scaling | None:
        trials, largest = self._trials, max(sizes.values())
        cases: dict[int, TestCase] = {}

        def draw(size: int) -> TestCase | None:
            if given := shape.of_size(random.Random(size), size):
                (path := trials.new_stem().with_suffix(".in")).write_bytes(given)
                case = structs.replace(self._late, name=path.stem, input=str(path))
                cases[size] = shape.as_test(case, given)  # Its answer is never looked at.
            return cases.get(size)

        firsts = sorted({*_FIRST_SIZES, min(sizes.values())})
        first = next((size for size in firsts if size < largest and draw(size)), None)
        if first is None or not trials.reference:
            return None
        starts = [trials.run(trials.executable, cases[first], self._cap_s).result]
        if starts[0].verdict is not Verdict.AC:
            return None
        starts.append(trials.run(trials.executable, cases[first], self._cap_s).result)
        start_up_s = min(each.cpu_s for each in starts)
        floor_s, times = _floor_for(start_up_s), {first: 0.0}
        while self._has_time and len(times) < _MOST_RUNS:
            size = next_size(times, largest, floor_s, self._cap_s)
            if not size or not (case := draw(size)):
                break
            ran = trials.run(trials.executable, case, start_up_s + self._cap_s).result
            # At a size where it fails in another way, nothing is learnt, nor at any above.
            times[size] = ran.cpu_s - start_up_s if ran.verdict is Verdict.AC else math.inf
        growth = fit(times, floor_s)
        if not growth or not self._explains_the_failure(growth, start_up_s, sizes):
            return None
        timed = [size for size in sorted(times) if floor_s <= times[size] < math.inf]
        if not (theirs := self._reference_times([cases[size] for size in (first, *timed)])):
            return None
        their_times = {size: each - theirs[0] for size, each in zip(timed, theirs[1:], strict=True)}
        lengths = [os.path.getsize(cases[size].input) for size in (timed[0], timed[-1])]
        return Scaling(
            growth=growth,
            start_up_s=start_up_s,
            largest=largest,
            input_grows=lengths[1] / lengths[0] > math.sqrt(timed[-1] / timed[0]),
            passed_the_largest=self._passed_the_largest(sizes),
            reference=fit(their_times, _floor_for(theirs[0])),
            reference_is_quick=their_times[timed[-1]] * _FAR_QUICKER < growth.seconds,
            slow_case=cases[timed[-1]],
        )

    def _reference_times(self, cases: Sequence[TestCase]) -> list[float] | None:
        """Time the reference. If it fails on any input, they may all be invalid."""
        if not (reference := self._trials.reference):
            return None
        times = []
        for case in cases:
            ran = self._trials.run(reference, case, reference.limits.time_s).result
            if ran.verdict is not Verdict.AC:
                return None
            times.append(ran.cpu_s)
        return times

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
        floor_s = _floor_for(start_up_s)
        growth = fit(times, floor_s)
        if not growth or sum(floor_s <= each < math.inf for each in times.values()) < _LEAST_TESTS:
            return None
        if not self._explains_the_failure(growth, start_up_s, sizes):
            return None
        if is_in_bytes and growth.is_exponential:  # A number's length tells little of its value.
            return None
        lengths = self._trials.data.sizes
        return Scaling(
            growth=growth,
            start_up_s=start_up_s,
            largest=max(sizes.values()),
            is_in_bytes=is_in_bytes,
            input_grows=lengths[self._late.name] >= sizes[self._late.name],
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
            if 0 < size < sizes[self._late.name] and size not in done and is_new and self._has_time:
                done.add(size)
                runs[case.name] = trials.run(trials.executable, case, self._cap_s).result
                if runs[case.name].verdict is Verdict.TLE:
                    del runs[case.name]  # It was given less than the limit.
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


def _floor_for(start_up_s: float) -> float:
    """Return the least time worth fitting. A runtime that starts slowly also warms up slowly."""
    return max(_LEAST_FLOOR_S, start_up_s * 0.6)
