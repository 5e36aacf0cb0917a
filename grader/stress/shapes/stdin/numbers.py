"""The values that a field may have, and the numeric kinds of them."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain, count
from math import ceil, floor, gcd, inf, log, prod
from typing import Any

from grader.stress.shapes.stdin.tokens import NUMBER

_MOST_DECIMALS = 9


class DrawStyle:
    """What the values of one input have in common."""

    def __init__(self, rng: random.Random, size: int, constants: Sequence[int] = ()) -> None:
        self.rng, self.size, self.constants = rng, max(size, 1), constants
        self.spread = rng.random()  # Low gives small values and few letters, so many ties.
        self.unusual = rng.choice((0.1, 0.3, 0.3, 0.7))  # The share of limits and repeats.
        self.numbers: list[float] = []
        self.words: dict[object, list[str]] = {}

    def between(self, low: int, high: int) -> int:
        if high - low > 1 << 48:
            return self.rng.randint(low, high)
        return low + int(self.rng.random() * (high - low + 1))

    def count(self, low: int, high: int) -> int:
        """Return a count of at most `size`, or close above the least one allowed."""
        top = min(high, self.size if low <= self.size else low + self.between(0, 1))
        return max(self.between(low, top), self.between(low, top) if self.spread > 0.4 else low)


class Domain(ABC):
    """The values that the tests show for a field."""

    @abstractmethod
    def read(self, token: str) -> Any:
        """Return a token's value, or None if it is not one of these."""

    @abstractmethod
    def draw(self, style: DrawStyle) -> Any: ...

    @abstractmethod
    def simpler(self, value: Any) -> Iterator[Any]:
        """Yield simpler values, the boldest first. They need not be in the domain."""

    def spell(self, value: Any) -> str:
        return str(value)


class NumberDomain(Domain):
    """Integers or reals in a range. Limits are kept in units of the last decimal."""

    def __init__(self, tokens: Sequence[str]) -> None:
        distinct = set(tokens)
        decimals = {_decimals(token) for token in distinct}
        self.decimals, self._least_decimals = min(max(decimals), _MOST_DECIMALS), min(decimals)
        self._most_decimals = max(decimals)
        if self._least_decimals < self._most_decimals > _MOST_DECIMALS:
            self._least_decimals = min(self._least_decimals, 1)
        self.scale: int = 10**self.decimals
        values = {float(token) if self.decimals else int(token) for token in distinct}
        self.low, self.high = min(values), max(values)
        is_padded = any(len(token) > 1 and token[0] == "0" for token in distinct)
        self._width = min(map(len, distinct)) if is_padded and not self.decimals else 0
        self._step, self._rest = 1, 0
        self._only: list[Any] = []
        self._are_primes = all(map(_is_prime, values)) and (
            len(values) >= 5
            or (len(values) >= 3 and prod(2 / log(value) for value in values) < 0.04)
        )
        if len(tokens) >= 12 * len(values) and 1 < len(values) <= 6:
            has_gaps = self.decimals or self.high - self.low >= len(values)
            self._only = sorted(values) if has_gaps else []
        elif len(values) >= 4 and all(_is_power_of_two(value) for value in values):
            self._only = [1 << n for n in range(64) if self.low <= 1 << n <= self.high]
        elif not self.decimals and len(values) > 1 and not self._are_primes:
            step = gcd(*(int(value - self.low) for value in values))
            rest = int(self.low) % step
            # Round numbers are a habit of those who write tests, so it takes more of them.
            if step ** (len(values) - 1) >= 16 and len(values) >= (8 if step % 5 == 0 else 5):
                self._step, self._rest = step, rest

    def read(self, token: str) -> Any:
        if not (token.isdigit() and token.isascii()):
            if not NUMBER.fullmatch(token) or _decimals(token) > self._most_decimals:
                return None
        elif len(token) > 400:
            return None
        value = float(token) if self.decimals else int(token)
        if not self.low <= value <= self.high or (self._only and value not in self._only):
            return None
        if self._are_primes:
            return value if _is_prime(value) else None
        return value if self._step == 1 or value % self._step == self._rest else None

    def spell(self, value: Any) -> str:
        if not self.decimals:
            return str(value).zfill(self._width)
        whole, _, fraction = f"{value + 0.0:.{self.decimals}f}".partition(".")
        fraction = fraction.rstrip("0").ljust(self._least_decimals, "0")
        return f"{whole}.{fraction}" if fraction else whole

    def draw(self, style: DrawStyle) -> Any:
        return self.draw_between(style, self.low, self.high)

    def draw_between(self, style: DrawStyle, least: float, most: float) -> Any:
        """Return a value within these limits too, or None if there is none."""
        if self._only:
            allowed = [value for value in self._only if least <= value <= most]
            return style.rng.choice(allowed) if allowed else None
        low, high = self.units(least, most)
        if low > high:
            return None
        units = self._unusual(style, low, high) if style.rng.random() < style.unusual else None
        if units is None or not low <= units <= high:
            units = self._usual(style, low, high)
        if (units := self._on_step(units, low)) > high:
            return None
        value = units / self.scale if self.decimals else units
        style.numbers.append(value)
        return value

    def units(self, least: float = -inf, most: float = inf) -> tuple[int, int]:
        least, most = max(least, self.low), min(most, self.high)
        if not self.decimals:
            return ceil(least), floor(most)
        return ceil(least * self.scale - 1e-6), floor(most * self.scale + 1e-6)

    def nearest(self, value: int, low: int, high: int) -> int | None:
        """Return the allowed integer that is closest to this one, within these limits."""
        if self._only:
            allowed = (only for only in self._only if low <= only <= high)
            return min(allowed, key=lambda only: abs(only - value), default=None)
        return found if (found := self._on_step(value, low)) <= high else None

    def integers(self, low: int, high: int) -> range:
        """Return the allowed integers, or none if they are not evenly spaced."""
        if self._only or self._are_primes:
            return range(0)
        return range(self._on_step(low, low), high + 1, self._step)

    def _on_step(self, units: int, low: int) -> int:
        """Return the nearest value below that is like the tests', or else the one above."""
        if self._are_primes:
            return next(filter(_is_prime, chain(range(units, low - 1, -1), count(units))))
        units -= (units - self._rest) % self._step
        return units if units >= low else units + self._step

    def _unusual(self, style: DrawStyle, low: int, high: int) -> int | None:
        choice = style.rng.random()
        if choice < 0.45:
            if not style.numbers:
                return None
            return round(style.rng.choice(style.numbers) * self.scale)
        if choice < 0.7 or (choice >= 0.8 and not style.constants):
            return _rounded_inwards(*((low, high) if style.rng.random() < 0.5 else (high, low)))
        if choice < 0.8:
            return style.between(-1, 1) * self.scale
        return style.rng.choice(style.constants) * self.scale + style.rng.choice((0, 0, 1, -1))

    def _usual(self, style: DrawStyle, low: int, high: int) -> int:
        if style.spread < 0.75:
            centre = min(max(0, low), high)
            if style.spread < 0.45:
                reach = (style.size + 2 if style.spread < 0.2 else 20) * self.scale * self._step
            else:
                reach = self.scale << style.between(
                    2, ((high - low) // self.scale + 4).bit_length()
                )
            low, high = max(low, centre - reach), min(high, centre + reach)
        units = style.between(low, high)
        if self.decimals:
            coarse = units - units % 10 ** style.between(max(self.decimals - 3, 0), self.decimals)
            return coarse if coarse >= low and style.rng.random() < 0.7 else units
        return units

    def simpler(self, value: Any) -> Iterator[Any]:
        """Yield values with fewer decimals, or with as many and closer to zero."""
        rank = self._rank(value)
        target = min(max(0, self.low), self.high)
        near = ceil(target) if target >= 0 else floor(target)
        whole = int(value)
        values = [near, near + 1, near + 2, near - 1, target, -value, whole, *self._only]
        values += [round(value, 1), round(value, 2)] if self.decimals else []
        distance = abs(whole - near) // self._step * self._step
        toward = self._step if whole > near else -self._step
        steps = distance // self._step
        values += [whole - toward * (steps * tenths // 10) for tenths in (9, 5, 2)]
        values += [value - toward * (steps // 2), value - 2 * toward, value - toward]
        for other in dict.fromkeys(values):
            other = round(float(other), self.decimals) if self.decimals else int(other)
            other = self._on_step(int(other), 2) if self._are_primes and other > 1 else other
            if self.low <= other <= self.high and self._rank(other) < rank:
                yield other

    def _rank(self, value: Any) -> tuple[int, float, bool]:
        return len(self.spell(value).partition(".")[2].rstrip("0")), abs(value), value < 0


def _decimals(token: str) -> int:
    mantissa, _, exponent = token.lower().partition("e")
    decimals = len(mantissa.partition(".")[2])
    return max(1, decimals - int(exponent or 0)) if exponent or "." in token else 0


def _is_power_of_two(value: float) -> bool:
    return isinstance(value, int) and value > 0 and value.bit_count() == 1


def _is_prime(value: float) -> bool:
    """Fermat's test, which only a few rare numbers deceive."""
    if not isinstance(value, int) or value < 2:
        return False
    bases = (2, 3, 5, 7, 11, 13, 17)
    return value in bases or all(pow(base, value - 1, value) == 1 for base in bases)


def _rounded_inwards(limit: int, other: int) -> int:
    """Return a limit, or a round number just inside it if its digits are some test's own."""
    size = abs(limit)
    if size < 1000 or size & (size + 1) == 0 or size & (size - 1) == 0 or set(str(size)) == {"9"}:
        return limit
    unit: int = 10 ** (len(str(size)) - 2)
    return limit - limit % unit if other < limit else limit + -limit % unit
