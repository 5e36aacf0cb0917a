"""Choosing the inputs to add as tests, and seeing which holes that closes."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import structs

from grader.authoring.harden.candidates import Candidate, CandidateStatus
from grader.authoring.harden.killing import judge_candidates
from grader.authoring.harden.test_runs import TestRun, cases_by_size
from grader.judging.judge import Judge
from grader.model.messages import msg
from grader.stress.small_test import SmallTest


def inputs_to_add(judge: Judge, candidates: Sequence[Candidate]) -> list[SmallTest]:
    """List the failing inputs that are not tests already. One may be: a program that reads memory
    it never wrote can fail by chance on a test that it passed."""
    found = {each.failure.test.shown: each.failure.test for each in candidates if each.failure}
    lengths = set(map(len, found))
    for case in cases_by_size(judge):
        if os.path.getsize(case.input) in lengths:
            found.pop(Path(case.input).read_bytes(), None)
    return list(found.values())


def rejudge_holes(
    judge: Judge, candidates: Sequence[Candidate], added: Collection[str]
) -> list[Candidate]:
    """Run the holes on the tests again, the `added` ones first. `judge` must have those."""
    test_run = TestRun(sorted(cases_by_size(judge), key=lambda case: case.name not in added))
    holes = [(each, test_run) for each in candidates if each.status is CandidateStatus.HOLE]
    outcomes = iter(judge_candidates(judge, holes, msg("Judging the holes again")))
    return [
        _updated_hole(each, next(outcomes)) if each.status is CandidateStatus.HOLE else each
        for each in candidates
    ]


def _updated_hole(hole: Candidate, outcome: Candidate) -> Candidate:
    if outcome.status is CandidateStatus.SURVIVED:
        return hole
    if outcome.status is CandidateStatus.KILLED:
        return structs.replace(outcome, status=CandidateStatus.CLOSED)
    return structs.replace(outcome, status=CandidateStatus.JUDGE_ERROR)
