"""From verdicts to scores. Nothing here does input or output."""

import math
from collections.abc import Mapping, Sequence

from grader.model.results import CaseResult, GroupResult, Verdict
from grader.problem.cases import SAMPLE, Case
from grader.problem.suite import Group, Suite


def overall_verdict(cases: Sequence[CaseResult]) -> Verdict:
    """That of the first failed test; but a JE anywhere leaves the score in doubt, and so wins."""
    failures = [case.verdict for case in cases if case.verdict is not Verdict.AC]
    return Verdict.JE if Verdict.JE in failures else next(iter(failures), Verdict.AC)


def score_suite(suite: Suite, cases: Sequence[CaseResult]) -> tuple[float, tuple[GroupResult, ...]]:
    by_name = {case.name: case for case in cases}
    ran = {
        group.name: [by_name[case.name] for case in group.cases if case.name in by_name]
        for group in suite.groups
    }
    groups, scores = [], []
    for group in suite.groups:
        if group.name == SAMPLE:
            continue
        own = ran[group.name]
        before = overall_verdict([c for name in ran if name in group.requires for c in ran[name]])
        scores.append(_group_score(group, by_name) if before is Verdict.AC else 0)
        verdict = overall_verdict(own)
        result = GroupResult(
            name=group.name,
            verdict=before if verdict is Verdict.AC else verdict,
            score=_rounded(scores[-1]),
            max_score=group.max_score,
            ran=bool(own),
        )
        groups.append(result)
    if suite.aggregation == "pass-fail":
        total = suite.max_score if all(group.verdict is Verdict.AC for group in groups) else 0
        return total, tuple(groups)
    return _rounded(min(scores) if suite.aggregation == "min" else sum(scores)), tuple(groups)


def _group_score(group: Group, results: Mapping[str, CaseResult]) -> float:
    def points(case: Case) -> float:
        result = results.get(case.name)
        if result is None or result.verdict is not Verdict.AC:
            return 0
        if result.score is not None:
            return result.score
        return group.max_score if case.worth is None else case.worth

    each = [points(case) for case in group.cases]
    return math.fsum(each) if group.aggregation == "sum" else min(each)


def unrun_groups(suite: Suite, verdict: Verdict) -> tuple[GroupResult, ...]:
    return tuple(
        GroupResult(name=group.name, verdict=verdict, score=0, max_score=group.max_score, ran=False)
        for group in suite.groups
        if group.name != SAMPLE
    )


def _rounded(score: float) -> float:
    rounded = round(score, 6)
    return int(rounded) if rounded == int(rounded) else rounded
