"""One program on a stream of tests, in one sandbox."""

import io
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import IO

from msgspec import Struct, structs

import checker
from grader.judging.inputs import Inputs
from grader.judging.rulings import ACCEPTED, Ruling
from grader.judging.trial import (
    RUNS_NEAR_THE_LIMIT,
    Trial,
    files_for,
    for_case,
    plain_command,
    result_of,
)
from grader.judging.validator import validate_output
from grader.judging.verdicts import describe_difference, deserves_another_run
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import Message
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import Case, clean_answer
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command
from grader.storage.files import anonymous_file
from grader.storage.text import clean_chunks, decode

_OUTPUT_IN_MEMORY_MIB = 64
_RECODED_BYTES = 16 << 20
_QUICK_S = 0.01
Look = Callable[[IO[bytes]], None]


class _Try(Struct):
    case: Case
    command: Command
    runs: int = 0
    faults: int = 0


def judge_cases(
    sandbox: Sandbox, trial: Trial, cases: Iterator[Case], inputs: Inputs, look: Look | None = None
) -> Iterator[CaseResult]:
    """A result for each case, not always in order. `look` is shown the output of each run."""
    if trial.validator and trial.validator.interactive:
        from grader.judging.interaction import judge_interactions

        return judge_interactions(sandbox, trial, trial.validator, cases)
    return _judge_outputs(sandbox, trial, cases, inputs, look)


def _judge_outputs(
    sandbox: Sandbox, trial: Trial, cases: Iterator[Case], inputs: Inputs, look: Look | None
) -> Iterator[CaseResult]:
    """While runs are quick, the next waits in the sandbox as we compare the last, so that our own
    work costs no time. Behind a slow run that would gain little, and might waste a run."""
    plain, in_memory = plain_command(trial), trial.output_mib <= _OUTPUT_IN_MEMORY_MIB
    fresh = (_Try(case, for_case(plain, trial, case)) for case in cases)
    again: deque[_Try] = deque()
    started: deque[_Try] = deque()
    outputs: deque[IO[bytes]] = deque()
    quick = False
    while True:
        try:
            while len(started) <= (quick and not again):
                if not (current := again.popleft() if again else next(fresh, None)):
                    break
                if (files := files_for(trial, current.case)) and started:
                    again.append(current)  # The working folder is still the last run's.
                    break
                started.append(current)
                if files:
                    sandbox.put(current.command, files)
                outputs.append(anonymous_file(in_memory=in_memory))
                sandbox.start(current.command, inputs.take(current.case), outputs[-1])
            if not started:
                return
            if not quick:
                inputs.prepare_next()
            with outputs.popleft() as output:
                facts = sandbox.finish(started[0].command)
                ruling = ACCEPTED if facts.failed else rule(sandbox, trial, started[0].case, output)
                if look:
                    look(output)
        except (JudgeError, OSError) as error:
            sandbox.close_with_partner()
            while outputs:
                outputs.pop().close()
            yield from _after_fault(started, again, describe_failure(error))
            quick = False
            continue
        current = started.popleft()
        current.runs += 1
        quick = sandbox.queues_runs and facts.wall_s < _QUICK_S
        if current.runs < RUNS_NEAR_THE_LIMIT and deserves_another_run(facts, trial.limits):
            again.append(current)
        else:
            yield result_of(trial, current.case, facts, ruling)


def judge_one(
    sandbox: Sandbox, trial: Trial, case: Case, most_bytes: int
) -> tuple[CaseResult, bytes]:
    """With the start of the output that was judged. An interaction has its transcript instead."""
    outputs = [b""]

    def keep(output: IO[bytes]) -> None:
        output.seek(0)
        outputs.append(output.read(most_bytes))

    with closing(Inputs(lambda: None)) as inputs:
        told = structs.replace(trial, transcripts=True)
        [result] = judge_cases(sandbox, told, iter([case]), inputs, keep)
    return result, outputs[-1]


def _after_fault(lost: deque[_Try], again: deque[_Try], fault: Message) -> Iterator[CaseResult]:
    """Each gets one more try, alone and with a new launcher."""
    while lost:
        current = lost.popleft()
        current.faults += 1
        if current.faults == 1:
            again.append(current)
        else:
            yield CaseResult(name=current.case.name, verdict=Verdict.JE, message=fault)


def rule(sandbox: Sandbox, trial: Trial, case: Case, output: IO[bytes]) -> Ruling:
    if trial.trust_answers and compare_output(case, output) is ACCEPTED:
        return ACCEPTED
    if trial.validator:
        return validate_output(sandbox.partner, trial.validator, case, output)
    return compare_output(case, output)


def compare_output(case: Case, output: IO[bytes]) -> Ruling:
    with clean_answer(case) as answer:
        difference = checker.compare(answer, output, case.comparison)
    if difference is None or _differs_only_as_saved(case, difference, output):
        return ACCEPTED
    return Ruling(Verdict.WA, describe_difference(difference, output.seek(0, os.SEEK_END)))


def _differs_only_as_saved(case: Case, difference: checker.Difference, output: IO[bytes]) -> bool:
    """Old answers have "não" in cp1252, and every source is UTF-8 once we have read it. Others
    lack their last line feed, which matters where spaces do."""
    plain = (difference.expected or b"").isascii() and not case.comparison.space_change_sensitive
    if plain or os.path.getsize(case.answer) > _RECODED_BYTES:
        return False
    answer = b"".join(clean_chunks(case.answer))
    mended = decode(answer).encode() + b"\n" * (answer[-1:] not in b"\n")
    return mended != answer and not checker.compare(io.BytesIO(mended), output, case.comparison)
