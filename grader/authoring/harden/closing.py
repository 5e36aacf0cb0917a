"""Making tests of the inputs that were found, and seeing which holes that closes."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import structs

from grader.authoring.harden.exams import Exam, cases_by_size
from grader.authoring.harden.killing import examined
from grader.authoring.harden.suspects import Status, Suspect
from grader.authoring.hunt.adding import add_found, groups_to_try
from grader.authoring.hunt.small_test import SmallTest
from grader.authoring.hunt.supply import Supply
from grader.judging.submissions import Bench
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.testdata.generation import Job
from grader.testdata.plan import read_plan


def inputs_to_add(bench: Bench, suspects: Sequence[Suspect]) -> list[SmallTest]:
    """A program that reads memory it never wrote may fail by chance on a test that it passed."""
    found = {each.failure.test.input: each.failure.test for each in suspects if each.failure}
    lengths = set(map(len, found))
    for case in cases_by_size(bench):
        if os.path.getsize(case.input) in lengths:
            found.pop(Path(case.input).read_bytes(), None)
    return list(found.values())


def add_inputs(job: Job, tests: Sequence[SmallTest]) -> list[str]:
    """The new tests' names. The problem's data must not be held meanwhile."""
    plan = read_plan(job.problem)
    supply, names = Supply(job, plan), []
    for test in tests:
        groups = groups_to_try(job.problem.folder, job.cache, plan, None)
        if name := add_found(job, plan, supply, test, groups):
            names.append(name)
            plan = read_plan(job.problem)
    return names


def judged_again(
    bench: Bench, suspects: Sequence[Suspect], added: Collection[str], progress: Progress
) -> list[Suspect]:
    """`bench` has the regenerated tests."""
    exam = Exam(sorted(cases_by_size(bench), key=lambda case: case.name not in added))
    holes = [(each, exam) for each in suspects if each.status is Status.HOLE]
    outcomes = iter(examined(bench, holes, msg("Judging the holes again"), progress))
    return [
        _after(each, next(outcomes)) if each.status is Status.HOLE else each for each in suspects
    ]


def _after(hole: Suspect, outcome: Suspect) -> Suspect:
    if outcome.status is Status.NOT_HUNTED:
        return hole
    status = Status.CLOSED if outcome.status is Status.KILLED else Status.JUDGE_ERROR
    return structs.replace(outcome, status=status)
