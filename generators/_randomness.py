"""Seeded randomness that is the same on every Python."""

from __future__ import annotations

import random
from itertools import repeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import TypeVar

    T = TypeVar("T")

_CHANCE_STEPS = 2**32


class Random:
    """A stream of random choices that depends on the seed alone.

    It takes only raw bits from the standard library, whose `randrange`, `shuffle` and `sample`
    may change between versions. Every choice is made by `_draw` or `_draws`, and a smaller draw
    means a simpler result, so a stream can be recorded and shrunk at those two methods.
    """

    def __init__(self, seed: int) -> None:
        if seed < 0:  # The standard library drops the sign, so -1 would repeat 1.
            raise ValueError(f"the seed must not be negative, got {seed}")
        self._bits = random.Random(seed).getrandbits

    def integer(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, both included."""
        return low + self._draw(_span(low, high))

    def integers(self, count: int, low: int, high: int) -> list[int]:
        """Return what `count` calls of `integer` would, several times faster."""
        draws = self._draws(_counted(count), _span(low, high))
        return [low + draw for draw in draws] if low else draws

    def distinct(self, count: int, low: int, high: int) -> list[int]:
        """Return `count` different integers from `low` to `high`, in random order."""
        span = _span(low, high)
        if _counted(count) > span:
            raise ValueError(f"there are not {count} different integers in {low}..{high}")
        # A shuffle that stores only the entries it has moved, so the range may be huge.
        moved: dict[int, int] = {}
        values = []
        for index in range(count):
            other = index + self._draw(span - index)
            values.append(low + moved.get(other, other))
            moved[other] = moved.get(index, index)
        return values

    def chance(self, probability: float) -> bool:
        """Return True with the given probability."""
        if not 0 <= probability <= 1:
            raise ValueError(f"a probability must be in 0..1, got {probability}")
        return self._draw(_CHANCE_STEPS) >= (1 - probability) * _CHANCE_STEPS

    def choice(self, options: Sequence[T]) -> T:
        """Return one of the options. Repeat an option to make it likelier."""
        return options[self._draw(_size(options))]

    def choices(self, count: int, options: Sequence[T]) -> list[T]:
        """Return what `count` calls of `choice` would, several times faster."""
        return [options[draw] for draw in self._draws(_counted(count), _size(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Return the items as a new list, in random order."""
        result = list(items)
        for index in range(len(result) - 1):
            other = index + self._draw(len(result) - index)
            result[index], result[other] = result[other], result[index]
        return result

    def _draw(self, bound: int) -> int:
        """Return a uniform integer in `range(bound)`."""
        width = (bound - 1).bit_length()
        if width == 0:
            return 0
        while (draw := self._bits(width)) >= bound:
            pass
        return draw

    def _draws(self, count: int, bound: int) -> list[int]:
        """Return `count` results of `_draw`, taking exactly the bits that it would take."""
        width = (bound - 1).bit_length()
        if width == 0:
            return [0] * count
        draws: list[int] = []
        while missing := count - len(draws):
            draws += [draw for draw in map(self._bits, repeat(width, missing)) if draw < bound]
        return draws


def _span(low: int, high: int) -> int:
    if low > high:
        raise ValueError(f"the range {low}..{high} is empty")
    return high - low + 1


def _counted(count: int) -> int:
    if count < 0:
        raise ValueError(f"the count must not be negative, got {count}")
    return count


def _size(options: Sequence[object]) -> int:
    if not options:
        raise ValueError("there is nothing to choose from")
    return len(options)
