"""One program on one test."""

from typing import IO

from msgspec import structs

import checker
from grader.judging.verdicts import (
    BORDERLINE,
    describe_difference,
    describe_limit,
    deserves_another_run,
    verdict_for,
)
from grader.languages.commands import Program, command_for
from grader.languages.failures import describe_crash, describe_exception, ran_out_of_memory
from grader.model.limits import RunLimits
from grader.model.messages import NO_MESSAGE, msg
from grader.model.results import CaseResult, Verdict
from grader.problem.suite import Case, clean_answer
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Facts
from grader.storage.files import anonymous_file
from grader.storage.text import clean_chunks

RUNS_NEAR_THE_LIMIT = 3
_STDERR_BYTES = 2000
_OUTPUT_IN_MEMORY_MIB = 64


def judge_case(
    sandbox: Sandbox, program: Program, case: Case, limits: RunLimits, output_mib: int
) -> CaseResult:
    command = command_for(
        program,
        program.language.run,
        args=case.args,
        cpu_s=limits.time_s,
        memory_mib=limits.memory_mib,
        output_mib=output_mib,
    )
    command = structs.replace(command, cpu_s=limits.time_s * BORDERLINE)
    for _run in range(RUNS_NEAR_THE_LIMIT):
        with anonymous_file(in_memory=output_mib <= _OUTPUT_IN_MEMORY_MIB) as output:
            facts = sandbox.run(command, clean_chunks(case.input), output)
            difference = None if facts.failed else _compare(case, output)
        if not deserves_another_run(facts, limits):
            break
    return _result(program, case, facts, difference, limits, output_mib)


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
