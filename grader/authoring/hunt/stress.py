"""Looking for a small test that a solution fails."""

import itertools
import tempfile
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.hunt.patterns import SIZES
from grader.authoring.hunt.supply import SmallTest, Supply
from grader.judging.cases import judge_cases
from grader.judging.inputs import Inputs
from grader.judging.trial import Trial, for_case, plain_command
from grader.model.messages import msg
from grader.model.results import CaseResult, Verdict
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file
from grader.testdata.generation import Job

_ROUND = 200
_ROUND_IN_SIZES = 2000  # Fewer of the larger tests.


class Failure(Struct, frozen=True):
    test: SmallTest
    result: CaseResult
    output: bytes


class Hunt(Struct, frozen=True, kw_only=True):
    tests: int
    seconds: float
    failure: Failure | None


def hunt(job: Job, supply: Supply, trial: Trial, budget_s: float, seed: int) -> Hunt:
    """Goes from small to large, again and again, until the time is up or nothing new comes."""
    started, tests, barren = time.monotonic(), 0, 0
    failure: Failure | None = None

    def may_go_on() -> bool:
        return failure is None and time.monotonic() < started + budget_s

    rounds = (
        job.pool.submit(partial(_round, supply, trial, number, seed, may_go_on))
        for number in itertools.count()
    )
    running = deque(itertools.islice(rounds, job.pool.jobs))
    while running:
        job.progress.step(
            msg("Trying small inputs"), int(time.monotonic() - started), round(budget_s)
        )
        count, found = running.popleft().result()
        tests, barren = tests + count, 0 if count else barren + 1
        if found and (failure is None or len(found.test.input) < len(failure.test.input)):
            failure = found
        if may_go_on() and barren < len(SIZES):
            running.append(next(rounds))
    return Hunt(tests=tests, seconds=time.monotonic() - started, failure=failure)


def _round(
    supply: Supply,
    trial: Trial,
    number: int,
    seed: int,
    may_go_on: Callable[[], bool],
    box: Sandbox,
) -> tuple[int, Failure | None]:
    level = number % len(SIZES)
    drawn = supply.draw(
        box, level, min(_ROUND, _ROUND_IN_SIZES // SIZES[level]), f"{seed} {number}"
    )
    suspects: list[SmallTest] = []
    with (
        tempfile.TemporaryDirectory(prefix="grader-") as folder,
        closing(Inputs(lambda: None)) as inputs,
    ):
        # However slow the drawing was, one test is tried.
        wanted = itertools.takewhile(
            lambda n: not n or (may_go_on() and not suspects), range(len(drawn))
        )
        cases = (supply.as_case(drawn[n], Path(folder, str(n))) for n in wanted)
        count = 0
        for result in judge_cases(box, trial, cases, inputs):
            count += 1
            if result.verdict is not Verdict.AC:
                suspects.append(drawn[int(result.name.rpartition("/")[2])])
        for suspect in suspects:
            if failure := _confirmed(supply, trial, suspect, Path(folder, "again"), box):
                return count, failure
    return count, None


def _confirmed(
    supply: Supply, trial: Trial, suspect: SmallTest, stem: Path, box: Sandbox
) -> Failure | None:
    test = supply.redone(box, suspect)
    if test != suspect:
        supply.distrust_batches()
    if test is None:
        return None
    case = supply.as_case(test, stem)
    with closing(Inputs(lambda: None)) as inputs:
        [result] = judge_cases(box, structs.replace(trial, transcripts=True), iter([case]), inputs)
    if result.verdict is Verdict.AC:
        return None
    if result.transcript is not None:
        return Failure(test, result, b"")
    with anonymous_file(in_memory=False) as output:
        box.run(for_case(plain_command(trial), trial, case), [test.input], output, trial.data_files)
        output.seek(0)
        return Failure(test, result, output.read())
