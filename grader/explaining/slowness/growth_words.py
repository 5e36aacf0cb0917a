"""Saying how a program's time grows."""

import math

from grader.explaining.slowness.growth import Growth
from grader.explaining.slowness.scaling import Scaling
from grader.model.explanation import Advice, AdviceKind
from grader.model.messages import NO_MESSAGE, Message, joined, msg

_MINUTE, _HOUR, _DAY, _YEAR = 60, 3600, 86400, 365 * 86400
_SAFE_REACH = 100  # An exponential's rate is too rough to foretell more times the measured time.
_CAUTION = 0.7  # Beyond that, it is taken to rise by this share of its exponent.
_LABELS = {
    1: msg("it is too slow, and its time is linear"),
    2: msg("it is too slow, and its time is quadratic"),
    3: msg("it is too slow, and its time is cubic"),
}
_FACTORS = {1: msg("twice as slow"), 2: msg("four times slower"), 3: msg("eight times slower")}


def growth_advice(scaling: Scaling, limit_s: float) -> Advice:
    growth = scaling.growth
    label = _LABELS.get(_whole_power(growth), msg("it is too slow for large inputs"))
    if growth.is_exponential:
        label = msg("it is too slow, and its time is exponential")
    opening = msg(
        "{growth}; {forecast}, and the limit is {limit} s.",
        growth=_growth(scaling),
        forecast=_forecast(scaling, limit_s),
        limit=limit_s,
    )
    parts = [opening, _reference(scaling), _remedy(scaling)]
    return Advice(kind=AdviceKind.GROWTH, label=label, text=joined([*filter(None, parts)], " "))


def _whole_power(growth: Growth) -> int:
    return int(growth.rate) if not growth.is_exponential and growth.rate % 1 == 0 else 0


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _factor(growth: Growth) -> Message:
    other = msg("{factor} times slower", factor=_rounded(2**growth.rate, 2))
    return _FACTORS.get(_whole_power(growth), other)


def _growth(scaling: Scaling) -> Message:
    growth = scaling.growth
    if growth.is_exponential and growth.rate < 1.2:
        steps = round(math.log(2, growth.rate))
        return msg("Each {steps} added to N make it about twice as slow", steps=steps)
    if growth.is_exponential:
        factor = _rounded(growth.rate, 2 if growth.rate < 3 else 1)
        return msg("Each 1 added to N makes it about {factor} times slower", factor=factor)
    if scaling.is_in_bytes:
        return msg("Doubling the input's length makes it about {slower}", slower=_factor(growth))
    if scaling.is_by_value:
        return msg("Doubling the input's numbers makes it about {slower}", slower=_factor(growth))
    return msg("Doubling N makes it about {slower}", slower=_factor(growth))


def _forecast(scaling: Scaling, limit_s: float) -> Message:
    growth = scaling.growth
    seconds = growth.seconds_at(scaling.largest)
    rise = seconds / growth.seconds
    is_rough = growth.is_exponential and rise > _SAFE_REACH
    if is_rough:
        seconds = max(growth.seconds * rise**_CAUTION, limit_s)
    seconds += scaling.start_up_s
    if seconds > _YEAR:
        time = msg("more than a year")
    elif is_rough or scaling.has_more_cases:
        time = msg("more than {time}", time=_duration(seconds, limit_s))
    else:
        time = msg("about {time}", time=_duration(seconds, limit_s))
    if scaling.passed_the_largest:
        return msg("an input as large as the largest test could take {time}", time=time)
    if scaling.is_by_value:
        return msg("the test that it failed would take {time}", time=time)
    return msg("the largest test would take {time}", time=time)  # Its N is secret data.


def _duration(seconds: float, limit_s: float) -> Message:
    """Give one figure, or two near the limit."""
    if seconds < 2 * _MINUTE:
        return msg("{count} s", count=_rounded(seconds, 2 if seconds < 2 * limit_s else 1))
    if seconds < 2 * _HOUR:
        return msg("{count} minutes", count=_rounded(seconds / _MINUTE, 1))
    if seconds < 2 * _DAY:
        return msg("{count} hours", count=_rounded(seconds / _HOUR, 1))
    return msg("{count} days", count=_rounded(seconds / _DAY, 1))


def _reference(scaling: Scaling) -> Message:
    theirs, ours = scaling.reference, scaling.growth
    if theirs and not theirs.is_exponential and (ours.is_exponential or theirs.rate < ours.rate):
        return msg("Doubling N makes an accepted solution about {slower}.", slower=_factor(theirs))
    if scaling.reference_is_quick:
        return msg("An accepted solution is over ten times quicker on the same inputs.")
    return NO_MESSAGE


def _remedy(scaling: Scaling) -> Message:
    growth, theirs = scaling.growth, scaling.reference
    if growth.is_exponential:
        return msg(
            "Look for work that is done again and again, or for a way not to try every case."
        )
    if _whole_power(growth) == 1 and scaling.input_grows:
        return msg(
            "No method that reads the whole input grows more slowly. Look for slow input or "
            "output, or for costly work on each item."
        )
    if theirs and not theirs.is_exponential and theirs.rate >= growth.rate:
        return msg("An accepted solution grows as fast, so make each step cheaper.")
    return msg("Look for a method that takes fewer steps.")
