"""The one loop that runs a program on tests, for every task type.

A test is run again if it ends near a limit, if the sandbox fails, or if it fails and there
is another way to run the program or to give it the input.
"""

import io
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import product
from typing import IO

from msgspec import Struct, structs

from grader.judging.executable import Executable, files_for, for_case, plain_commands
from grader.judging.inputs import AS_STORED, InputForm, Inputs, mended_forms, require_real_files
from grader.judging.sample_runs import sample_run
from grader.judging.task_types import TASK_TYPES
from grader.judging.task_types.base import RunOutcome, RunRequest
from grader.judging.verdicts import deserves_another_run, needs_a_new_start
from grader.languages.compiler import CompileError
from grader.languages.speedups.forking import as_fork
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import Message
from grader.model.patterns import lazy_pattern
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult
from grader.storage.files import anonymous_file, digest

_RUNS_NEAR_THE_LIMIT = 3
_OUTPUT_IN_MEMORY_MIB = 64
_DIGESTED_BYTES = 65_536
# Unrelated mistakes print these alike: nothing, 0, 1, -1, `[]`, or one word such as `None`.
_USUAL_WRONG_OUTPUT = lazy_pattern(rb"-?[01](?:[.,]0*)?|\W{0,2}|['\"]?[-A-Za-z\x80-\xff]+['\"]?")
_QUICK_S = 0.01
_LOG_CHARACTERS = 2000
OnOutput = Callable[[IO[bytes]], None]


class _PendingTest(Struct):
    """A test and its runs so far."""

    case: TestCase
    command: Command
    form: InputForm = AS_STORED
    runs: int = 0  # With this command and form.
    faults: int = 0
    others: list[tuple[Command, InputForm]] | None = None  # Left to try; None until a run fails.
    best: CaseResult | None = None
    best_command: Command | None = None


def judge_cases(
    sandbox: Sandbox,
    executable: Executable,
    cases: Iterator[TestCase],
    upcoming: Callable[[], TestCase | None] = lambda: None,
    on_output: OnOutput | None = None,
) -> Iterator[CaseResult]:
    """Yield a result for each case, not always in order.

    `upcoming` guesses the next case, whose input is then copied during a run. `on_output` gets the
    output of each run that may be the one that counts, and the last that it gets is.
    """
    with closing(Inputs(upcoming)) as inputs:
        if not executable.by_test:
            yield from _judge_cases(sandbox, executable, cases, inputs, on_output)
            return
        for case in cases:
            if isinstance(own := executable.for_test(case), CompileError):
                yield _not_built(executable, case, own)
            else:
                yield from _judge_cases(sandbox, own, iter([case]), inputs, on_output)


def judge_one(
    sandbox: Sandbox, executable: Executable, case: TestCase, most_bytes: int
) -> tuple[CaseResult, bytes]:
    """Return one test's result, with any transcript, and the start of the output that counted."""
    outputs = [b""]

    def keep(output: IO[bytes]) -> None:
        output.seek(0)
        outputs.append(output.read(most_bytes))

    told = structs.replace(executable, transcripts=True)
    [result] = judge_cases(sandbox, told, iter([case]), on_output=keep)
    return result, outputs[-1]


def run_once(sandbox: Sandbox, executable: Executable, case: TestCase, plain: Command) -> RunResult:
    """Run one test with this command, never again, and return what the sandbox measured."""
    test = _PendingTest(case, for_case(plain, executable, case))
    request = _request(executable, test, Inputs(lambda: None))
    with request.output:
        _start(sandbox, request)
        return TASK_TYPES[executable.task_type].run(sandbox, request).run_result


def _not_built(executable: Executable, case: TestCase, error: CompileError) -> CaseResult:
    """Fail a test whose own program does not compile. It is no CE, which says that no test ran,
    but an RTE, as the same mistake is in a language with no compiler."""
    sample, is_custom = None, executable.checker.is_custom
    if executable.shows(case):
        sample = sample_run(case, io.BytesIO(), {}, {}, has_other_answers=is_custom)
    return CaseResult(
        name=case.name,
        verdict=Verdict.RTE,
        message=error.message,
        stderr=error.log[:_LOG_CHARACTERS],  # No student sees a secret test's.
        sample=sample,
    )


def _judge_cases(
    sandbox: Sandbox,
    executable: Executable,
    cases: Iterator[TestCase],
    inputs: Inputs,
    on_output: OnOutput | None,
) -> Iterator[CaseResult]:
    task_type, plain = TASK_TYPES[executable.task_type], plain_commands(executable)[0]
    may_fork = task_type.can_fork and not executable.times_exactly
    forked = as_fork(executable.program, plain) if may_fork else plain

    def pending(case: TestCase) -> _PendingTest:
        is_of_use = forked.fork_at and sandbox.can_fork and not executable.forks_failed.is_set()
        is_forked = is_of_use and _starts_as_usual(executable, case)
        return _PendingTest(case, for_case(forked if is_forked else plain, executable, case))

    fresh = map(pending, cases)
    again: deque[_PendingTest] = deque()
    started: deque[_PendingTest] = deque()
    requests: deque[RunRequest] = deque()
    # While runs are quick, the next waits in the sandbox as we check the last, so that our own work
    # costs no time. Behind a slow run that would gain little, and might waste a run.
    are_quick = False
    while True:
        try:
            while len(started) < (2 if are_quick and not again else 1):
                if not (test := again.popleft() if again else next(fresh, None)):
                    break
                if started and (files_for(executable, test.case) or started[-1].case.writes):
                    again.append(test)  # The working folder is still the last run's.
                    break
                started.append(test)
                requests.append(_request(executable, test, inputs))
                _start(sandbox, requests[-1])
            if not started:
                return
            if task_type.can_queue and not are_quick:
                inputs.prepare_next()
            with (request := requests.popleft()).output:
                outcome = task_type.run(sandbox, request)
                result = _after_run(started[0], request, outcome, on_output)
        except (JudgeError, OSError) as error:
            sandbox.close_with_others()
            while requests:
                requests.pop().output.close()
            yield from _after_fault(started, again, describe_failure(error))
            are_quick = False
            continue
        test = started.popleft()
        if request.command.fork_at and not (outcome.run_result.zygote_kib and test.command.fork_at):
            executable.forks_failed.set()
        can_queue = task_type.can_queue and sandbox.queues_runs
        are_quick = can_queue and outcome.run_result.wall_s < _QUICK_S
        if result:
            yield result
        else:
            again.append(test)


def _starts_as_usual(executable: Executable, case: TestCase) -> bool:
    """Tell whether a test leaves an interpreter's start as it is. Python then reads its arguments,
    and the packages in its home folder."""
    return not (case.args or any(name.startswith(".local") for name in files_for(executable, case)))


def _request(executable: Executable, test: _PendingTest, inputs: Inputs) -> RunRequest:
    return RunRequest(
        executable=executable,
        case=test.case,
        command=test.command,
        form=test.form,
        open_input=partial(inputs.take, test.case, test.form),
        output=anonymous_file(in_memory=executable.output_mib <= _OUTPUT_IN_MEMORY_MIB),
    )


def _start(sandbox: Sandbox, request: RunRequest) -> None:
    if files := files_for(request.executable, request.case):
        sandbox.put(request.command, files)
    TASK_TYPES[request.executable.task_type].start(sandbox, request)


def _after_run(
    test: _PendingTest, request: RunRequest, outcome: RunOutcome, on_output: OnOutput | None
) -> CaseResult | None:
    """Return the test's result, or None if it must be run again."""
    executable, result = request.executable, outcome.result
    if result.verdict is not Verdict.AC and test.command.program:
        test.command.program.stat()  # If the cache was deleted under it, the fault is not its own.
    if test.command.fork_at and needs_a_new_start(
        outcome.run_result, result.verdict, executable.limits
    ):
        test.command = for_case(plain_commands(executable)[0], executable, test.case)
        return None
    test.runs += 1
    may_repeat = test.runs < _RUNS_NEAR_THE_LIMIT and not outcome.is_final
    if may_repeat and deserves_another_run(outcome.run_result, executable.limits):
        return None
    if (
        test.best is None
        or _merit(result) > _merit(test.best)
        or (test.command is test.best_command and _merit(result) == _merit(test.best))
    ):
        test.best, test.best_command = _with_output_digest(result, request.output), test.command
        if on_output:
            on_output(request.output)
    if result.verdict is Verdict.AC and result.score in (None, test.case.worth):
        return result
    if test.others is None:
        test.others = _other_ways(executable, test)
    if not test.others:
        return test.best
    (test.command, test.form), test.runs = test.others.pop(0), 0
    return None


def _with_output_digest(result: CaseResult, output: IO[bytes]) -> CaseResult:
    if result.verdict is not Verdict.WA:
        return result
    output.seek(0)
    printed = output.read(_DIGESTED_BYTES).strip()
    if _USUAL_WRONG_OUTPUT.fullmatch(printed):
        return result
    return structs.replace(result, output_digest=digest(printed)[:16])


def _other_ways(executable: Executable, test: _PendingTest) -> list[tuple[Command, InputForm]]:
    """List the other pairs of a command and a form of the input, for a test that has failed."""
    require_real_files(test.case)
    forms = [AS_STORED]
    if not TASK_TYPES[executable.task_type].traits.hides_input:
        forms += mended_forms(test.case, with_answer=executable.checker.is_custom)
    commands = [for_case(each, executable, test.case) for each in plain_commands(executable)[1:]]
    return [*product([test.command, *commands], forms)][1:]


def _merit(result: CaseResult) -> tuple[bool, float, bool]:
    """Rank the runs of one test. Of two that fail, one that reached its end tells more."""
    ended = result.verdict in (Verdict.WA, Verdict.JE)
    return result.verdict is Verdict.AC, result.score or 0, ended


def _after_fault(
    lost: deque[_PendingTest], again: deque[_PendingTest], fault: Message
) -> Iterator[CaseResult]:
    """Give each lost test one more try, alone and with a new launcher, and then a JE."""
    while lost:
        test = lost.popleft()
        test.faults += 1
        if test.faults == 1:
            again.append(test)
        else:
            yield CaseResult(name=test.case.name, verdict=Verdict.JE, message=fault)
