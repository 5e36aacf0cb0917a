"""One program on a stream of tests, in one sandbox."""

from collections import deque
from collections.abc import Iterator
from typing import IO

from msgspec import Struct, structs

import checker
from grader.judging.inputs import Inputs
from grader.judging.verdicts import (
    BORDERLINE,
    describe_difference,
    describe_limit,
    deserves_another_run,
    verdict_for,
)
from grader.languages.commands import Program, command_for
from grader.languages.failures import describe_crash, describe_exception, ran_out_of_memory
from grader.model.errors import JudgeError, describe_fault
from grader.model.limits import RunLimits
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import CaseResult, Verdict
from grader.problem.suite import Case, clean_answer
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, Facts
from grader.storage.files import anonymous_file

RUNS_NEAR_THE_LIMIT = 3
_STDERR_BYTES = 2000
_OUTPUT_IN_MEMORY_MIB = 64
_QUICK_S = 0.01


class _Try(Struct):
    case: Case
    command: Command
    runs: int = 0
    faults: int = 0


def judge_cases(
    sandbox: Sandbox,
    program: Program,
    cases: Iterator[Case],
    inputs: Inputs,
    limits: RunLimits,
    output_mib: int,
) -> Iterator[CaseResult]:
    """A result for each case, not always in order.

    While runs are quick, the next waits in the sandbox as we compare the last, so that our own work
    costs no time. Behind a slow run that would gain little, and might waste a run.
    """
    fresh = _tries(program, cases, limits, output_mib)
    again: deque[_Try] = deque()
    started: deque[_Try] = deque()
    outputs: deque[IO[bytes]] = deque()
    quick = False
    while True:
        try:
            while len(started) <= (quick and not again):
                if not (current := again.popleft() if again else next(fresh, None)):
                    break
                started.append(current)
                outputs.append(anonymous_file(in_memory=output_mib <= _OUTPUT_IN_MEMORY_MIB))
                sandbox.start(current.command, inputs.take(current.case), outputs[-1])
            if not started:
                return
            if not quick:
                inputs.prepare_next()
            with outputs.popleft() as output:
                facts = sandbox.finish(started[0].command)
                difference = None if facts.failed else _compare(started[0].case, output)
        except (JudgeError, OSError) as error:
            sandbox.close()
            while outputs:
                outputs.pop().close()
            yield from _after_fault(started, again, describe_fault(error))
            quick = False
            continue
        current = started.popleft()
        current.runs += 1
        quick = sandbox.queues_runs and facts.wall_s < _QUICK_S
        if current.runs < RUNS_NEAR_THE_LIMIT and deserves_another_run(facts, limits):
            again.append(current)
        else:
            yield _result(program, current.case, facts, difference, limits, output_mib)


def _tries(
    program: Program, cases: Iterator[Case], limits: RunLimits, output_mib: int
) -> Iterator[_Try]:
    plain = command_for(
        program,
        program.language.run,
        cpu_s=limits.time_s,
        memory_mib=limits.memory_mib,
        output_mib=output_mib,
    )
    plain = structs.replace(plain, cpu_s=limits.time_s * BORDERLINE)
    for case in cases:
        yield _Try(
            case, structs.replace(plain, argv=plain.argv + case.args) if case.args else plain
        )


def _after_fault(lost: deque[_Try], again: deque[_Try], fault: Message) -> Iterator[CaseResult]:
    """Each gets one more try, alone and with a new launcher."""
    while lost:
        current = lost.popleft()
        current.faults += 1
        if current.faults == 1:
            again.append(current)
        else:
            yield CaseResult(name=current.case.name, verdict=Verdict.JE, message=fault)


def _compare(case: Case, output: IO[bytes]) -> checker.Difference | None:
    with clean_answer(case) as answer:
        return checker.compare(answer, output, case.comparison)


def _result(
    program: Program,
    case: Case,
    facts: Facts,
    difference: checker.Difference | None,
    limits: RunLimits,
    output_mib: int,
) -> CaseResult:
    wrong = difference is not None
    refused = (facts.failed or wrong) and ran_out_of_memory(program, facts)
    verdict = verdict_for(facts, limits, output_mib, wrong=wrong, refused_memory=refused)
    if verdict is Verdict.AC:
        message = NO_MESSAGE
    elif verdict is Verdict.RTE:
        message = describe_crash(program, facts)
    elif verdict is Verdict.WA and difference:
        message = describe_difference(difference, facts.output_bytes)
        if exception := describe_exception(program, facts):
            message = msg("{cause}, after {exception}", cause=message, exception=exception)
    else:
        message = describe_limit(verdict, facts, limits, output_mib)
    stderr = b"" if verdict is Verdict.AC else facts.stderr[-_STDERR_BYTES:]
    return CaseResult(
        name=case.name,
        verdict=verdict,
        cpu_s=facts.cpu_s,
        wall_s=facts.wall_s,
        memory_kib=facts.memory_kib,
        message=message,
        stderr=stderr.decode(errors="replace"),
    )
