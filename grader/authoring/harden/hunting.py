"""For each program that passes every test, an input that it fails."""

import tempfile
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.harden.exams import built_again
from grader.authoring.harden.suspects import Status, Suspect
from grader.authoring.hunt.small_test import SmallTest
from grader.authoring.hunt.stress import Terms, hunt
from grader.authoring.hunt.subject import Failure
from grader.authoring.hunt.supply import Supply
from grader.judging.cases import judge_one
from grader.judging.submissions import Bench
from grader.judging.trial import Trial
from grader.model.limits import MIB
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import OnlyWarnings
from grader.model.results import Verdict
from grader.sandbox.box import Sandbox
from grader.testdata.generation import Job
from grader.testdata.plan import PLAN, Plan
from reference.shrinking import numbers_in


class Hunted(Struct, frozen=True):
    """`obstacle` says why there were no inputs to try."""

    suspects: list[Suspect]
    obstacle: Message = NO_MESSAGE


def why_no_hunt(folder: Path, plan: Plan | None) -> Message:
    if plan is None:
        return msg("{path} does not exist, so there is nothing to generate.", path=folder / PLAN)
    if plan.stress.items() or any(case.generator for case in plan.cases):
        return NO_MESSAGE
    cause = msg("it uses no generator, so there is nothing to draw inputs from. Add one.")
    return msg("{path}: {cause}", path=folder / PLAN, cause=cause)


def hunt_each(
    job: Job,
    plan: Plan,
    bench: Bench,
    suspects: Sequence[Suspect],
    budget_s: float,
    seed: int,
    trusted: Collection[Suspect] = (),
) -> Hunted:
    """What one fails is tried on all the others first, so that few inputs show many holes. Those
    that are `trusted` get only that."""
    suspects, supply = list(suspects), Supply(job, plan)
    quiet = structs.replace(job, progress=OnlyWarnings(job.progress))
    order = [n for n, each in enumerate(suspects) if _is_open(each) and each not in trusted]
    for done, n in enumerate(order):
        job.progress.step(msg("Hunting for inputs that the survivors fail"), done, len(order))
        if not _is_open(suspects[n]):
            continue
        source = suspects[n].source
        terms = Terms(large=True, constants=numbers_in(source.text))
        outcome = hunt(quiet, supply, built_again(bench, source), budget_s, seed, terms)
        if not done and not outcome.tests:
            cause = job.pool.submit(supply.why_none).result()
            path = job.problem.folder / PLAN
            return Hunted(suspects, msg("{path}: {cause}", path=path, cause=cause))
        status = Status.MAYBE_EQUIVALENT if outcome.tests else Status.NOT_HUNTED
        suspects[n] = structs.replace(suspects[n], status=status, inputs_tried=outcome.tests)
        if failure := outcome.failure:
            suspects[n] = _with_failure(suspects[n], failure)
            if suspects[n].status is Status.HOLE:
                suspects = [_retried(bench, supply, each, failure.test) for each in suspects]
    for doubt in job.pool.submit(supply.doubts).result():
        job.progress.warn(doubt)
    return Hunted(suspects)


def _is_open(suspect: Suspect) -> bool:
    return suspect.status in (Status.NOT_HUNTED, Status.MAYBE_EQUIVALENT)


def _with_failure(suspect: Suspect, failure: Failure) -> Suspect:
    if failure.result.verdict is Verdict.JE:
        return structs.replace(suspect, status=Status.JUDGE_ERROR, message=failure.result.message)
    return structs.replace(suspect, status=Status.HOLE, failure=failure)


def _retried(bench: Bench, supply: Supply, suspect: Suspect, test: SmallTest) -> Suspect:
    if not _is_open(suspect):
        return suspect
    trial = built_again(bench, suspect.source)
    failure = bench.pool.submit(partial(_failure_on, supply, trial, test)).result()
    return _with_failure(suspect, failure) if failure else suspect


def _failure_on(supply: Supply, trial: Trial, test: SmallTest, box: Sandbox) -> Failure | None:
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        result, output = judge_one(box, trial, supply.as_case(test, Path(folder, "found")), MIB)
    return None if result.verdict is Verdict.AC else Failure(test, result, output)
