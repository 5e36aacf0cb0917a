"""Inputs like a short test that ran out of time, but with smaller numbers."""

import random
import re

from grader.stress.shapes.base import Shape

_INTEGER = re.compile(rb"(?<![\w.])\d{1,30}(?![\w.])")
_LEAST_SCALED = 10


class ScaledTest:
    """N is an input's largest number. This serves where values make the work, or where only an
    unusual input is slow. Its inputs are as secret as the test."""

    def __init__(self, given: bytes, shape: Shape | None) -> None:
        self._given, self._shape = given, shape
        self.top = self.size_of(given)
        self._most_kept = max(len(given.split()), _LEAST_SCALED)  # Those may count what follows.

    def size_of(self, given: bytes) -> int:
        return max(map(int, _INTEGER.findall(given)), default=0)

    def of_size(self, rng: random.Random, size: int) -> bytes | None:
        def scaled(number: re.Match[bytes]) -> bytes:
            value = int(number[0])
            return (
                b"%d" % max(value * size // self.top, 1) if value > self._most_kept else number[0]
            )

        if self.top <= self._most_kept:
            return None
        given = _INTEGER.sub(scaled, self._given)
        is_valid = not self._shape or self._shape.admits(given)
        return given if is_valid and self.size_of(given) == size else None
