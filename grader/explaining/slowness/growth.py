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
_LAST_RISE, _MOST_BEND = 1.7, 0.25  # Over the last such rise, the power may be off by that share.
_POWERS = (0.4, 4.5)
# Between these sizes, an exponential looks like a power of about the logarithm of its steps.
_LEAST_EXPONENTIAL_POWER = 6
_ENOUGH_SPREAD = 8
_WIDEST_GAP = 2.2  # Between neighbouring times.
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
    points = [(n, t) for n, t in sorted(times.items()) if n > 0 and floor_s <= t < math.inf]
    if not points or any(t == math.inf and n < points[-1][0] for n, t in times.items()):
        return None
    # Lesser terms, such as reading the input, may bend the start of the curve.
    fits = (_fit_all(dict(points[first:])) for first in range(len(points) - _LEAST_POINTS + 1))
    if not (growth := next(filter(None, fits), None)):
        return None
    too_quick = any(t < floor_s and growth.seconds_at(n) > 3 * floor_s for n, t in times.items())
    return None if too_quick else growth


def _fit_all(points: Times) -> Growth | None:
    size = max(points)
    if points[size] < _LEAST_SPREAD * points[min(points)]:
        return None
    power, misfit = _line(points, math.log)
    if power >= _LEAST_EXPONENTIAL_POWER:
        slope, misfit = _line(points, float)
        rate, is_exponential = math.exp(slope), True
    else:
        rate = round(power) if abs(power - round(power)) <= _NEAR_A_WHOLE_POWER else power
        is_exponential = False
        # The forecast continues the curve's end, which must be neither steeper nor flatter.
        earlier = max(n for n, t in points.items() if t * _LAST_RISE <= points[size])
        last, _ = _line({n: points[n] for n in (earlier, size)}, math.log)
        if not _POWERS[0] <= power <= _POWERS[1] or abs(last - rate) > _MOST_BEND * max(rate, 1):
            return None
    growth = Growth(is_exponential=is_exponential, rate=rate, size=size, seconds=points[size])
    return growth if misfit <= _MOST_MISFIT else None


def _line(points: Times, scale: Callable[[int], float]) -> tuple[float, float]:
    """Fit the logarithm of the time. Return the slope, and the worst ratio to a fitted time."""
    xs, ys = [*map(scale, points)], [*map(math.log, points.values())]
    if xs[0] == xs[-1]:  # Huge sizes may be too near each other for a float.
        return 0, math.inf
    slope, intercept = statistics.linear_regression(xs, ys)
    worst = max(abs(y - slope * x - intercept) for x, y in zip(xs, ys, strict=True))
    return slope, math.exp(worst)


def next_size(times: Times, largest: int, floor_s: float, cap_s: float) -> int | None:
    """Choose the next N to time, or None if there are enough. It doubles N, faster while the runs
    are too quick to measure, and then fills the gaps, which an exponential leaves wide."""
    size = max(times)
    if size < largest and times[size] < cap_s / 3:
        step = 8 if times[size] < floor_s / 4 else 4 if times[size] < floor_s * 0.7 else 2
        return min(size * step, largest)

    def gap(pair: tuple[int, int]) -> float:
        low, high = (min(max(times[n], floor_s * 0.6), cap_s * 1.2) for n in pair)
        return high / low

    pairs = [(low, high) for low, high in pairwise(sorted(times)) if high - low > 1]
    measured = [each for each in times.values() if floor_s <= each < math.inf]
    is_wide = len(measured) >= _LEAST_POINTS and max(measured) > _ENOUGH_SPREAD * min(measured)
    if is_wide or not (gaps := [pair for pair in pairs if gap(pair) >= _WIDEST_GAP]):
        return None
    low, high = max(gaps, key=gap)
    middle = math.isqrt(low * high)
    if times[high] == math.inf and measured:  # A run that is cut costs most, and tells least.
        middle = math.isqrt(low * middle)
    return max(middle, low + 1)
