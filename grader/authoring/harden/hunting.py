"""For each program that passes every test, an input that it fails."""

import tempfile
from collections.abc import Collection, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.harden.exams import built_again
from grader.authoring.harden.suspects import Status, Suspect
from grader.authoring.hunt.stress import Failure, Hunt, hunt
from grader.authoring.hunt.supply import SmallTest, Supply
from grader.judging.cases import judge_cases
from grader.judging.inputs import Inputs
from grader.judging.submissions import Bench
from grader.judging.trial import Trial, for_case, plain_command
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file
from grader.testdata.generation import Job
from grader.testdata.plan import PLAN, Plan


class Hunted(Struct, frozen=True):
    """`obstacle` says why there were no inputs to try."""

    suspects: list[Suspect]
    obstacle: Message = NO_MESSAGE


class _OnlyWarnings(Progress):
    """One bar over all the hunts says more than a bar for each."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def warn(self, warning: Message) -> None:
        self._progress.warn(warning)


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
    quiet = structs.replace(job, progress=_OnlyWarnings(job.progress))
    order = [n for n, each in enumerate(suspects) if _is_open(each) and each not in trusted]
    for done, n in enumerate(order):
        job.progress.step(msg("Hunting for inputs that the survivors fail"), done, len(order))
        if not _is_open(suspects[n]):
            continue
        trial = built_again(bench, suspects[n].source)
        used, outcome = _hunt_afresh(quiet, plan, trial, budget_s, seed)
        if not done and not outcome.tests:
            cause = job.pool.submit(used.why_none).result()
            path = job.problem.folder / PLAN
            return Hunted(suspects, msg("{path}: {cause}", path=path, cause=cause))
        for doubt in job.pool.submit(used.doubts).result() if not done else ():
            job.progress.warn(doubt)
        status = Status.MAYBE_EQUIVALENT if outcome.tests else Status.NOT_HUNTED
        suspects[n] = structs.replace(suspects[n], status=status, inputs_tried=outcome.tests)
        if failure := outcome.failure:
            suspects[n] = _with_failure(suspects[n], failure)
            if suspects[n].status is Status.HOLE:
                suspects = [_retried(bench, supply, each, failure.test) for each in suspects]
    return Hunted(suspects)


def _hunt_afresh(
    job: Job, plan: Plan, trial: Trial, budget_s: float, seed: int
) -> tuple[Supply, Hunt]:
    """A supply gives no input twice, so each hunt needs its own."""
    supply = Supply(job, plan)
    return supply, hunt(job, supply, trial, budget_s, seed)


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
    with (
        tempfile.TemporaryDirectory(prefix="grader-") as folder,
        closing(Inputs(lambda: None)) as inputs,
    ):
        case = supply.as_case(test, Path(folder, "found"))
        [result] = judge_cases(box, structs.replace(trial, transcripts=True), iter([case]), inputs)
        if result.verdict is Verdict.AC:
            return None
        if result.transcript is not None or result.verdict in (Verdict.TLE, Verdict.JE):
            return Failure(test, result, b"")
        with anonymous_file(in_memory=False) as output:
            command = for_case(plain_command(trial), trial, case)
            box.run(command, [test.input], output, trial.data_files)
            output.seek(0)
            return Failure(test, result, output.read())
