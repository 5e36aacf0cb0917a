"""What every source of new inputs provides. choosing.py picks a problem's own."""

from abc import ABC, abstractmethod
from collections.abc import Container, Sequence
from typing import ClassVar

from msgspec import Struct

from grader.model.messages import Message
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.stress.small_test import SmallTest
from grader.stress.tester import FailingTest, SolutionTester

FAILING_VERDICTS = frozenset(Verdict) - {Verdict.AC, Verdict.RV}


class StressOptions(Struct, frozen=True, kw_only=True):
    budget_s: float
    seed: int = 0
    verdicts: frozenset[Verdict] = FAILING_VERDICTS  # Those that count as a failure.
    excluded: Container[bytes] = ()  # The inputs that must not be the result.
    most_bytes: int | None = None
    large: bool = False  # Generators also make inputs as large as the plan's.
    constants: Sequence[int] = ()  # The numbers in the solution's source.
    shrink_s: float = 3.0  # Shrinking gets what is left of the budget, and this much more.
    workers: int | None = None  # How many rounds may run at once; by default, the pool's jobs.
    # The largest share of the accepted programs that may fail an input of a learnt shape.
    most_dissent: float = 0.5


class StressResult(Struct, frozen=True, kw_only=True):
    tests: int
    seconds: float
    failure: FailingTest | None


class InputSource(ABC):
    """Makes valid inputs, with their answers. Several searches may share one, at once. No method
    is for the pool's threads."""

    resembles_tests: ClassVar[bool]  # Its inputs are made from what the tests hold.

    @abstractmethod
    def search(
        self, tester: SolutionTester, options: StressOptions, progress: Progress
    ) -> StressResult:
        """Look for a test that the solution fails, and shrink it."""

    @abstractmethod
    def fresh_tests(self) -> list[SmallTest]:
        """Return dozens or hundreds of small tests, drawn with fixed seeds."""

    @abstractmethod
    def why_none(self) -> Message:
        """Say why a search had no test to try."""

    def warnings(self) -> list[Message]:
        """Say what the searches found amiss in the problem, for its author to read."""
        return []
