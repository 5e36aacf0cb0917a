"""Turning DMOJ's tests and batches into groups that score the same.

A batch scores its worst test, and other tests are added up. Once a test of 0 points fails, nothing
after it is run.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from grader.exchange.dmoj.cases import DmojCase, DmojItem
from grader.exchange.dmoj.checks import DmojChecks
from grader.exchange.dmoj.missing_tests import CasePaths
from grader.exchange.importing.scored_groups import PASS_FAIL, GroupedTest, ScoredGroup
from grader.model.messages import msg


def groups_of(items: Sequence[DmojItem], checks: DmojChecks, paths: CasePaths) -> list[ScoredGroup]:
    merged = _merged(items)
    needs = _dependencies(merged)
    needed = {place for places in needs for place in places}
    groups: list[ScoredGroup] = []
    gates: list[int] = []  # For each item, the group that passes if the item does.
    barrier: tuple[int, ...] = ()  # The last group of 0 points, which requires the one before.
    width = max(2, len(str(len(paths))))

    def tests(item: DmojItem, *, scored: bool) -> tuple[GroupedTest, ...]:
        return tuple(
            GroupedTest(
                f"{case.number:0{width}}",
                *paths[case.number],
                _arguments(item, case, checks, scored=scored),
            )
            for case in item.cases
        )

    for place, item in enumerate(merged):
        points, name = item.cases[0].points, "batch" if item.is_batch else "tests"
        aggregation = PASS_FAIL
        if points and not item.is_batch:
            aggregation, points = "sum", points * len(item.cases)
        elif points and any(checks.of(case.scope).is_partial for case in item.cases):
            aggregation = "min"
        requires = tuple(sorted({*barrier, *(gates[other] for other in needs[place])}))
        groups.append(
            ScoredGroup(
                name=name,
                tests=tests(item, scored=aggregation != PASS_FAIL),
                points=points,
                aggregation=aggregation,
                requires=requires,
            )
        )
        # Only a pass-fail group may be required. And a test that earns points is AC, so where DMOJ
        # may reject it all the same, the twin gives the submission its verdict.
        hides_failures = any(checks.of(case.scope).scores_failures for case in item.cases)
        if (place in needed or hides_failures) and aggregation != PASS_FAIL:
            twin = tests(item, scored=False)
            groups.append(ScoredGroup(name=f"{name}-all", tests=twin, requires=requires))
        gates.append(len(groups) - 1)
        barrier = barrier if points else (gates[-1],)
    return groups


def _merged(items: Sequence[DmojItem]) -> list[DmojItem]:
    """Join neighbouring tests of equal points that are in no batch."""

    def kind(item: DmojItem) -> tuple[int, Fraction]:
        return item.cases[0].batch, item.cases[0].points

    runs = ([*run] for _, run in groupby(items, kind))
    return [
        run[0] if run[0].is_batch else DmojItem(tuple(each.cases[0] for each in run), False)
        for run in runs
    ]


def _dependencies(items: Sequence[DmojItem]) -> list[list[int]]:
    """Return, for each item, the places of the batches that it depends on."""
    batches: list[int] = []
    needs = []
    for place, item in enumerate(items):
        own = []
        for named in item.dependencies:
            if not (type(named.value) is int and 1 <= named.value <= len(batches)):
                cause = msg("a dependency must be the number of an earlier batch, counting from 1.")
                raise named.error(cause)
            own.append(batches[named.value - 1])
            # Skipped, such a batch stops nothing in DMOJ. Here, it would stop all that follows.
            is_barrier = not item.cases[0].points and place < len(items) - 1
            if is_barrier and items[own[-1]].cases[0].points:
                cause = msg(
                    "a batch of 0 points cannot depend on one with points, unless it is the last. "
                    "Remove the dependency."
                )
                raise named.error(cause)
        needs.append(own)
        batches += [place] if item.is_batch else []
    return needs


def _arguments(
    item: DmojItem, case: DmojCase, checks: DmojChecks, *, scored: bool
) -> tuple[str, ...]:
    check = checks.of(case.scope)
    args = [f"check={check.place}"] if check.place else []
    if check.is_partial and check.kind in ("bridged", "python"):
        args.append(f"points={float(case.points)!r}")
    # An interactor may be random, so a test that is listed twice must not be taken for a copy.
    if check.kind == "python" or checks.is_interactive:
        args += [f"position={case.position}", f"batch={case.batch}"]
    if scored and check.is_partial:
        args.append("score=share")
        # A failure ends its batch, and the tests that were not run then count as 0.
        if check.kind != "bridged" and (not item.is_batch or case is item.cases[-1]):
            args.append("failed=counts")
    return tuple(args)
