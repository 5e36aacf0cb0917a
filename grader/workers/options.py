"""What a front end asks of an explanation."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from grader.languages.submission import Submission
from grader.model.explanation import BUDGET_S

_MOST_CLASSMATES = 200  # for each problem


class ExplainOptions(Struct, frozen=True, kw_only=True):
    budget_s: float = BUDGET_S  # For each submission, with its repair.
    repair: bool = False
    classmates: Mapping[str, tuple[Submission, ...]] = {}  # Accepted programs, by problem.


def classmates_among(accepted: Iterable[Submission]) -> tuple[Submission, ...]:
    """Return the first of the accepted programs, without copies: their agreement proves nothing."""
    distinct: dict[tuple[str, ...], Submission] = {}
    for each in accepted:
        distinct.setdefault(tuple(each.texts.values()), each)
        if len(distinct) == _MOST_CLASSMATES:
            break
    return tuple(distinct.values())
