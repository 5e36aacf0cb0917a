"""Timing a program on new inputs of growing size."""

import math
import os
import random

from msgspec import Struct, structs

from grader.explaining.slowness.growth import Growth, fit, next_size
from grader.explaining.slowness.scaled_tests import ScaledTest
from grader.explaining.slowness.timed_runs import TimedRuns
from grader.judging.executable import Executable
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.stress.shapes.base import Shape

_FIRST_SIZES = (2, 4, 10, 100, 1000, 10_000)  # The first that can be drawn is taken for start-up.
_LEAST_FLOOR_S, _WARM_UP_S = 0.012, 0.15
_COMPILE_AS_THEY_RUN = ("java", "node", "pypy3", "dotnet", "mono")
_CAP_S, _LEAST_RANGE = 0.7, 12  # One run's time: in seconds, and in multiples of the floor.
_MOST_RUNS, _MOST_DRAWS = 40, 3
_FAR_QUICKER = 10
_CLEARLY_CURVED = 1.7
_CHECK_S, _CHECK_MARGIN = 2.5, 1.08  # Once warm, a linear program only gets quicker.


class ReferenceTimes(Struct, frozen=True):
    growth: Growth | None
    is_far_quicker: bool


def floor_for(executable: Executable, start_up_s: float) -> float:
    """Return the least time worth fitting: well above the noise, and above a runtime's warm-up."""
    if _warms_up(executable):
        return max(_WARM_UP_S, start_up_s * 1.5)
    return max(_LEAST_FLOOR_S, start_up_s * 0.4)


def may_be_warm_up(executable: Executable, growth: Growth) -> bool:
    """Tell whether a runtime's compiling of its input library could be hiding a steeper curve."""
    return _warms_up(executable) and not growth.is_exponential and growth.rate < _CLEARLY_CURVED


def _warms_up(executable: Executable) -> bool:
    return executable.program.language.run[0] in _COMPILE_AS_THEY_RUN


class TimedSeries:
    """Inputs of one family, which are run as the test `like` is, and a program's times on them."""

    def __init__(self, trials: TimedRuns, family: Shape | ScaledTest, like: TestCase) -> None:
        self._trials, self._family, self._like = trials, family, like
        self.cases: dict[int, TestCase] = {}
        self.start_up_s = 0.0
        self._times: dict[int, float] = {}
        self._floor_s = _LEAST_FLOOR_S

    def measure(self, smallest: int, largest: int) -> Growth | None:
        """Fit the growth. `smallest` and `largest` are the sizes of tests."""
        trials = self._trials
        firsts = sorted({*_FIRST_SIZES, max(smallest, 2)})
        first = next((size for size in firsts if size < largest and self._draw(size)), None)
        if first is None or self._time(first, _CAP_S) == math.inf:
            return None
        self.start_up_s = min(self._times[first], self._time(first, _CAP_S))
        self._floor_s, self._times[first] = floor_for(trials.executable, self.start_up_s), 0.0
        cap_s = max(_CAP_S, _LEAST_RANGE * self._floor_s)
        while trials.has_time and len(self._times) < _MOST_RUNS:
            size = next_size(self._times, largest, self._floor_s, cap_s)
            if not size or not self._draw(size):
                break
            self._time(size, cap_s)
        growth = fit(self._times, self._floor_s)
        if growth and self.input_grows and may_be_warm_up(trials.executable, growth):
            return self._checked(growth, largest)
        return growth

    @property
    def input_grows(self) -> bool:
        """Whether N counts things in the input, and is not a mere value."""
        size = self._measured[-1]
        return os.path.getsize(self.cases[size].input) >= size and self._length_power > 0.5

    def length_at(self, size: int) -> float:
        """Foretell the length of an input of that size."""
        last = self._measured[-1]
        length = os.path.getsize(self.cases[last].input)
        if not self.input_grows:  # Only its numbers get more digits.
            return length * len(str(size)) / len(str(last))
        return length * math.pow(size / last, self._length_power)

    def compare_with_reference(self, growth: Growth) -> ReferenceTimes | None:
        """Time the reference, if any. Return None if it fails, for the inputs may be invalid."""
        if not (reference := self._trials.reference):
            return ReferenceTimes(None, is_far_quicker=False)
        first, times = min(self._times), {}
        for size in (first, *self._measured):
            ran = self._trials.run_reference(reference, self.cases[size]).result
            if ran.verdict is not Verdict.AC:
                return None
            times[size] = ran.cpu_s
        net = {size: each - times[first] for size, each in times.items()}
        theirs = fit(net, floor_for(reference, times[first]))
        is_sure = theirs and not may_be_warm_up(reference, theirs)
        is_far_quicker = net[growth.size] * _FAR_QUICKER < growth.seconds
        return ReferenceTimes(theirs if is_sure else None, is_far_quicker)

    @property
    def _measured(self) -> list[int]:
        return sorted(n for n, each in self._times.items() if self._floor_s <= each < math.inf)

    @property
    def _length_power(self) -> float:
        low, high = self._measured[0], self._measured[-1]
        lengths = [os.path.getsize(self.cases[size].input) for size in (low, high)]
        return math.log(lengths[1] / lengths[0]) / math.log(high / low)

    def _checked(self, growth: Growth, largest: int) -> Growth | None:
        """Hold a fit against one longer run, in which warming up counts for little."""
        size = min(largest, int(growth.size * (_CHECK_S / growth.seconds) ** (1 / growth.rate)))
        if size <= growth.size:
            return growth
        if not (self._trials.has_time and self._draw(size)):
            return None
        seconds = self._time(size, growth.seconds_at(size) * _CHECK_MARGIN)
        return None if seconds == math.inf else structs.replace(growth, size=size, seconds=seconds)

    def _draw(self, size: int) -> bool:
        rng = random.Random(size)
        draws = (self._family.of_size(rng, size) for _ in range(_MOST_DRAWS))
        if not (given := next(filter(None, draws), None)):
            return False
        (path := self._trials.new_stem().with_suffix(".in")).write_bytes(given)
        case = structs.replace(self._like, name=path.stem, input=str(path))  # No answer is needed.
        self.cases[size] = (
            self._family.as_test(case, given) if isinstance(self._family, Shape) else case
        )
        return True

    def _time(self, size: int, cap_s: float) -> float:
        """Time one run. One that fails in any way counts as cut, and no larger one is tried."""
        trials = self._trials
        ran = trials.run(self.cases[size], self.start_up_s + cap_s).result
        self._times[size] = ran.cpu_s - self.start_up_s if ran.verdict is Verdict.AC else math.inf
        return self._times[size]
