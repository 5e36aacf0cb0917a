"""What every screener provides."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from msgspec import Struct

from grader.model.results import Verdict
from grader.sandbox.box import Sandbox


class Screening(Struct, frozen=True):
    """How one candidate did on the cases that it was tried on."""

    # Of the cases that were run, in their order. It is empty if the time ran out before the first.
    verdicts: tuple[Verdict, ...] = ()
    output: bytes = b""  # On the first case that it failed. Of a function, its value as text.
    compiles: bool = True
    is_complete: bool = False  # The deadline did not cut it short.

    @property
    def passes(self) -> bool:
        """Tell whether it passes every case."""
        return self.compiles and self.is_complete and all(self.passed)

    @property
    def passed(self) -> tuple[bool, ...]:
        return tuple(verdict is Verdict.AC for verdict in self.verdicts)


NOT_REACHED = Screening()
NOT_COMPILED = Screening(compiles=False, is_complete=True)


class Screener(ABC):
    """Tries variants of one file of a submission on some cases.

    It is only a filter, with short limits: a candidate that passes must still be judged. A deadline
    is on the clock of `time.monotonic`. One thread uses it at a time.
    """

    @abstractmethod
    def screen(
        self,
        box: Sandbox,
        texts: Sequence[str],
        deadline: float,
        *,
        most_failures: int = 1,
        only: Sequence[int] | None = None,
    ) -> list[Screening]:
        """Try each text as the whole file, in order, until it has failed `most_failures` cases.

        `only` gives the cases to try, by their places, in the order wanted. A call has a fixed cost
        of about one build, so give it many texts.
        """

    @abstractmethod
    def coverage(self, box: Sandbox, deadline: float, count: int) -> list[frozenset[int] | None]:
        """Return, for each of the first `count` cases, the lines of the unchanged file that it
        runs, counted from 1, up to any crash or timeout. An item is None where that is unknown."""

    def close(self) -> None:  # noqa: B027
        """End any process that it keeps between calls."""

    def __del__(self) -> None:
        self.close()


def in_turn(
    attempt: Callable[[int], tuple[Verdict, bytes]],
    places: Sequence[int],
    deadline: float,
    most_failures: int,
) -> Screening:
    """Try one candidate on cases. `attempt` gives a case's verdict, which may be CE, and output."""
    verdicts: list[Verdict] = []
    failed: list[bytes] = []
    for place in places:
        if len(failed) >= most_failures or time.monotonic() >= deadline:
            break
        verdict, output = attempt(place)
        if verdict is Verdict.CE:
            return NOT_COMPILED
        verdicts.append(verdict)
        if verdict is not Verdict.AC:
            failed.append(output)
    is_complete = len(failed) >= most_failures or len(verdicts) == len(places)
    return Screening(tuple(verdicts), b"".join(failed[:1]), is_complete=is_complete)
