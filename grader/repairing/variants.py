"""A changed program, and how it does."""

from msgspec import Struct

from grader.model.results import Verdict
from grader.repairing.nearness import nearness
from grader.repairing.screening.base import Screening
from grader.repairing.trials import SHOWN_BYTES, Trials


class Variant(Struct, frozen=True, kw_only=True):
    """One file of a submission, after some patches."""

    file: str  # Its key in the submission's `files`.
    text: str
    cost: float = 0  # Of the last patch.
    steps: tuple[str, ...] = ()  # The key of each patch.
    is_borrowed: bool = False


class VariantStanding(Struct, frozen=True, kw_only=True):
    """How a variant does on the cases that it was tried on."""

    compiles: bool = True
    passed: frozenset[int] = frozenset()
    failed: tuple[int, ...] = ()  # In the order of trying.
    verdict: Verdict = Verdict.AC  # On the first of those, as are the next two.
    output: str = ""
    nearness: float = 0  # A crash is farther than any output.

    def order(self, count: int) -> list[int]:
        """Order the cases for a variant of this one, so that a wrong one fails early."""
        rest = [place for place in range(count) if place not in self.failed]
        failed = [*self.failed]
        return [*failed[:2], *rest[:2], *failed[2:], *rest[2:]]


def standing_of(screening: Screening, order: list[int], trials: Trials) -> VariantStanding:
    verdicts = dict(zip(order, screening.verdicts, strict=False))
    failed = tuple(place for place, verdict in verdicts.items() if verdict is not Verdict.AC)
    passed = frozenset(verdicts).difference(failed)
    if not failed:
        return VariantStanding(compiles=screening.compiles, passed=passed)
    verdict, output = verdicts[failed[0]], screening.output[:SHOWN_BYTES].decode(errors="replace")
    near = (
        0.2 + 0.8 * nearness(output, trials.example(failed[0]).answer)
        if verdict is Verdict.WA
        else 0
    )
    return VariantStanding(
        passed=passed, failed=failed, verdict=verdict, output=output, nearness=near
    )
