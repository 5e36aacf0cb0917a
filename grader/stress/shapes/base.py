"""What every shape of input can do."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from grader.problem.cases import TestCase


class Shape(ABC):
    """What the tests show of a problem's inputs. An input is the bytes of a test's `.in` file."""

    @abstractmethod
    def draw(self, rng: random.Random, size: int, constants: Sequence[int] = ()) -> bytes:
        """Return a new input, whose counts are at most `size` where the tests allow that.

        `constants` are the numbers in the programs at hand. Those in range are good values."""

    @abstractmethod
    def admits(self, given: bytes) -> bool:
        """Tell whether an input keeps all that the tests have in common."""

    @abstractmethod
    def simpler(self, given: bytes) -> Iterator[bytes]:
        """Yield admitted inputs that are simpler than this one, the boldest first."""

    @abstractmethod
    def size_of(self, given: bytes) -> int | None:
        """Return the count or value, N, with which the work most likely grows, if there is one."""

    @abstractmethod
    def of_size(self, rng: random.Random, size: int) -> bytes | None:
        """Return an ordinary input whose `size_of` is `size`, or None if none can be made."""

    def admits_answer(self, answer: bytes) -> bool:
        """Tell whether the reference's answer to a new input is like its answers to the tests."""
        return True

    def as_test(self, case: TestCase, given: bytes) -> TestCase:
        """Complete a test whose `.in` file holds `given`, so that it can be run."""
        return case

    def call_in(self, given: bytes) -> str:
        """Return the call that an input is, as Python spells it. Empty if it is no plain call."""
        return ""
