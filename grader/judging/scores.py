"""From verdicts to scores, and which tests are worth running. Nothing here does input or output."""

from collections.abc import Mapping, Sequence

from grader.model.results import CaseResult, GroupResult, Verdict
from grader.problem.suite import SAMPLE, Group, Suite


def is_settled(group: Group, index: int, first_failures: Mapping[str, int]) -> bool:
    """Whether the group's test of that index can no longer change the score."""
    if any(name in first_failures for name in group.requires):
        return True
    return group.aggregation != "sum" and first_failures.get(group.name, index) < index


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
        passed = sum(case.verdict is Verdict.AC for case in own) if before is Verdict.AC else 0
        counted = passed if group.aggregation == "sum" or passed == len(group.cases) else 0
        scores.append(group.max_score * counted / len(group.cases))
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
        total = suite.max_score * all(group.verdict is Verdict.AC for group in groups)
        return total, tuple(groups)
    return _rounded(min(scores) if suite.aggregation == "min" else sum(scores)), tuple(groups)


def unrun_groups(suite: Suite, verdict: Verdict) -> tuple[GroupResult, ...]:
    return tuple(
        GroupResult(name=group.name, verdict=verdict, score=0, max_score=group.max_score, ran=False)
        for group in suite.groups
        if group.name != SAMPLE
    )


def _rounded(score: float) -> float:
    rounded = round(score, 6)
    return int(rounded) if rounded == int(rounded) else rounded
