"""Integers and reals, within the range that the tests show."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal

from grader.problem.functions.literals import Value
from grader.stress.shapes.values.domain import (
    ScalarDomain,
    ValueDomain,
    ValueDraw,
    VocabularyDomain,
)

_EVIDENCE = 6  # So many different values with one remainder are no accident.
_MOST_PLACES = 6


class IntegerDomain(ScalarDomain):
    def __init__(self, values: Sequence[int]) -> None:
        seen = set(values)
        self._low, self._high = min(seen), max(seen)
        self._step = math.gcd(*(n - self._low for n in seen)) if len(seen) >= _EVIDENCE else 1
        self._simplest = self._nearest(0)

    def fresh(self, draw: ValueDraw) -> int:
        rng, chance = draw.rng, draw.rng.random()
        if draw.is_ordinary:
            return self._nearest(rng.randint(self._low, self._high))
        if chance < 0.12:
            return self._nearest(rng.choice((self._low, self._high, 0, 1, -1)))
        if chance < 0.24:
            near = (
                rng.choice(draw.constants) if draw.constants and chance < 0.18 else draw.tie(self)
            )
            if near is not None:
                return self._nearest(near + rng.randint(-1, 1))
        if draw.is_narrow:
            reach = (draw.size + 2) * self._step
        else:  # Each number of digits is as likely as any other.
            reach = 4 << rng.randint(1, (self._high - self._low).bit_length() + 1)
        low, high = max(self._low, self._simplest - reach), min(self._high, self._simplest + reach)
        return self._nearest(rng.randint(low, high))

    def of_size(self, draw: ValueDraw, size: int) -> int | None:
        return size if self.admits(size) else None  # A greater one might not fit its type.

    def admits(self, value: Value) -> bool:
        return type(value) is int and value == self._nearest(value)

    def simpler(self, value: int) -> Iterator[int]:
        start, step = self._simplest, self._step
        towards = step if value < start else -step
        near = (start, start + step, start + 2 * step, start - step, -value)
        far = ((start + value) // 2, (start + 3 * value) // 4, value + towards)
        for each in dict.fromkeys(map(self._nearest, (*near, *far))):
            if (abs(each), each < 0) < (abs(value), value < 0):
                yield each

    def _nearest(self, value: int) -> int:
        value = min(max(value, self._low), self._high)
        return value - (value - self._low) % self._step


class BitsDomain(ScalarDomain):
    """Integers whose decimal digits spell a binary number, as 1011 does."""

    def __init__(self, values: Sequence[int]) -> None:
        self._numbers = IntegerDomain([int(str(value), 2) for value in values])

    def fresh(self, draw: ValueDraw) -> int:
        return int(f"{self._numbers.fresh(draw):b}")

    def admits(self, value: Value) -> bool:
        return _is_binary(value) and self._numbers.admits(int(str(value), 2))

    def simpler(self, value: int) -> Iterator[int]:
        return (int(f"{each:b}") for each in self._numbers.simpler(int(str(value), 2)))


class RealDomain(ScalarDomain):
    """Reals with no more decimal places than the tests' have."""

    def __init__(self, values: Sequence[float]) -> None:
        self._low, self._high = min(values), max(values)
        self._places = max(map(_places, values))
        self._whole = IntegerDomain([math.floor(self._low), math.ceil(self._high)])

    def fresh(self, draw: ValueDraw) -> float:
        value = float(self._whole.fresh(draw))
        if self._places and draw.rng.random() < 0.6:
            # Halves and quarters are exact in binary, so no answer hangs on a rounding error.
            value += draw.rng.choice((0.5, -0.5, 0.25, -0.25)[: 2 * self._places])
        if not self.admits(value) or draw.rng.random() < 0.2:
            places = min(self._places, _MOST_PLACES)
            value = round(draw.rng.uniform(self._low, self._high), places) + 0.0  # Never -0.0.
        return min(max(value, self._low), self._high)

    def admits(self, value: Value) -> bool:
        is_within = type(value) is float and self._low <= value <= self._high
        return is_within and _places(value) <= self._places

    def simpler(self, value: float) -> Iterator[float]:
        yield from map(float, self._whole.simpler(int(value)))
        yield from (round(value, n) + 0.0 for n in range(min(_places(value), _MOST_PLACES)))


def learn_integers(values: Sequence[int]) -> ValueDomain:
    # Powers of ten are common in any tests.
    ones = {value for value in values if _is_binary(value) and str(value).count("1") > 1}
    is_binary = len(ones) > 1 and all(map(_is_binary, values))
    return BitsDomain(values) if is_binary else IntegerDomain(values)


def learn_reals(values: Sequence[float]) -> ValueDomain:
    finite = [value for value in values if math.isfinite(value)]
    return RealDomain(finite) if finite else VocabularyDomain(values)


def _is_binary(value: Value) -> bool:
    return type(value) is int and value.bit_length() < 1000 and not str(value).strip("01")


def _places(value: float) -> int:
    return max(-int(Decimal(repr(value)).normalize().as_tuple().exponent), 0)
