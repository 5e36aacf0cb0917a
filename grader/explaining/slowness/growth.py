"""Fitting how time grows with N, and choosing the sizes to time. Nothing here runs a program."""

import math
import statistics
from collections.abc import Callable, Mapping
from itertools import pairwise

from msgspec import Struct

Times = Mapping[int, float]  # CPU seconds by N, without start-up. Infinite for a run that was cut.

_LEAST_POINTS = 3
_LEAST_SPREAD = 3.5  # The longest time over the shortest.
_MOST_MISFIT = 1.35  # A time over the fitted one, or the other way round.
_NEAR_A_WHOLE_POWER = 0.3
_POWERS = (0.4, 4.5)
# Between these sizes, an exponential looks like a power of about the logarithm of its steps.
_LEAST_EXPONENTIAL_POWER = 6
_WIDEST_GAP = 2.6  # Between neighbouring times.
_LEAP = 4
_MOST_LOG_SECONDS = 100


class Growth(Struct, frozen=True, kw_only=True):
    """A time of the form N ** rate, or rate ** N, that goes through a measured point."""

    is_exponential: bool
    rate: float
    size: int
    seconds: float

    def seconds_at(self, size: int) -> float:
        if self.is_exponential:
            steps = max(min(size - self.size, 10**9), -(10**9))
            rise = steps * math.log(self.rate)
        else:
            rise = self.rate * (math.log(max(size, 1)) - math.log(self.size))
        return self.seconds * math.exp(min(rise, _MOST_LOG_SECONDS))


def fit(times: Times, floor_s: float) -> Growth | None:
    """Return the growth that explains the times, or None if none does so well. Times under
    `floor_s` are mostly noise, and serve only to contradict a fit."""
    points = {n: t for n, t in sorted(times.items()) if n > 0 and floor_s <= t < math.inf}
    if len(points) < _LEAST_POINTS or max(points.values()) < _LEAST_SPREAD * min(points.values()):
        return None
    size = max(points)
    if any(t == math.inf and n < size for n, t in times.items()):
        return None
    power, seconds, misfit = _line(points, math.log)
    if power >= _LEAST_EXPONENTIAL_POWER:
        slope, seconds, misfit = _line(points, float)
        growth = Growth(is_exponential=True, rate=math.exp(slope), size=size, seconds=seconds)
    elif _POWERS[0] <= power <= _POWERS[1]:
        if abs(power - round(power)) <= _NEAR_A_WHOLE_POWER:
            power = round(power)
        growth = Growth(is_exponential=False, rate=power, size=size, seconds=seconds)
    else:
        return None
    too_quick = any(t < floor_s and growth.seconds_at(n) > 3 * floor_s for n, t in times.items())
    return None if misfit > _MOST_MISFIT or too_quick else growth


def _line(points: Times, scale: Callable[[int], float]) -> tuple[float, float, float]:
    """Fit the logarithm of the time. Return the slope, the last fitted time and the worst ratio."""
    xs, ys = [*map(scale, points)], [*map(math.log, points.values())]
    if xs[0] == xs[-1]:  # Huge sizes may be too near each other for a float.
        return 0, 0, math.inf
    slope, intercept = statistics.linear_regression(xs, ys)
    worst = max(abs(y - slope * x - intercept) for x, y in zip(xs, ys, strict=True))
    return slope, math.exp(slope * xs[-1] + intercept), math.exp(worst)


def next_size(times: Times, largest: int, floor_s: float, cap_s: float) -> int | None:
    """Choose the next N to time, or None if there are enough. It doubles N, faster while the runs
    are too quick to measure, and then fills the gaps, which an exponential leaves wide."""
    size = max(times)
    if size < largest and times[size] < cap_s / 3:
        is_quick = times[size] < floor_s / 2
        return min(size * (_LEAP if is_quick else 2), largest)

    def gap(pair: tuple[int, int]) -> float:
        low, high = (min(max(times[n], floor_s * 0.6), cap_s * 1.2) for n in pair)
        return high / low

    pairs = [(low, high) for low, high in pairwise(sorted(times)) if high - low > 1]
    widest = max(pairs, key=gap, default=None)
    measured = sum(floor_s <= each < math.inf for each in times.values())
    if not widest or gap(widest) < (_WIDEST_GAP if measured <= _LEAST_POINTS + 1 else 5):
        return None
    return max(math.isqrt(widest[0] * widest[1]), widest[0] + 1)
