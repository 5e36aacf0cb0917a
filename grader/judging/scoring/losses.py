"""What each test cost. Nothing here does input or output."""

import math
from collections.abc import Sequence

from msgspec import structs

from grader.model.results import CaseResult, Verdict
from grader.problem.cases import SAMPLE
from grader.problem.groups import Suite


def with_losses(suite: Suite, results: Sequence[CaseResult]) -> tuple[CaseResult, ...]:
    """Give each result its test's title, and the points that it lost if the score is a plain sum.
    Where a group is won or lost as a whole, no one test is to blame."""
    is_sum = suite.tree is None and suite.aggregation == "sum"
    worth = {
        case.name: case.worth
        for group in suite.groups
        if is_sum and group.aggregation == "sum" and group.name != SAMPLE
        for case in group.cases
        if case.worth and math.isfinite(case.worth)
    }
    titles = {case.name: case.title for case in suite.cases if case.title}
    if not (worth or titles):
        return tuple(results)
    return tuple(
        structs.replace(
            each, title=titles.get(each.name, ""), lost=_lost(each, worth.get(each.name, 0))
        )
        for each in results
    )


def _lost(result: CaseResult, worth: float) -> float:
    if result.verdict is Verdict.AC:
        return 0 if result.score is None else max(round(worth - result.score, 6), 0)
    return 0 if result.verdict is Verdict.JE else worth
