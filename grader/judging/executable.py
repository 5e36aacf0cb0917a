"""A built program under its limits, and the result of one of its runs."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from msgspec import Struct, field, structs

from grader.judging.checkers.base import ACCEPTED, Checker, CheckResult
from grader.judging.checkers.default import compare_output
from grader.judging.flushing import FlushingBuild
from grader.judging.inputs import AS_STORED, InputForm
from grader.judging.verdicts import BORDERLINE, describe_limit, verdict_for
from grader.languages.causes import with_cause
from grader.languages.commands import Program, command_for, with_habits
from grader.languages.compiler import CompileError
from grader.languages.failures import describe_crash, describe_exception, ran_out_of_memory
from grader.languages.locales import in_each_locale
from grader.languages.own_names import with_own_names
from grader.model.limits import MIB, RunLimits
from grader.model.messages import msg
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import TestCase
from grader.problem.conduct import Conduct
from grader.problem.named_files import FileNames
from grader.problem.rivals import ignores_prompts
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult

_STDERR_BYTES = 2000
ANY_CODE = "*"  # In `by_test`, what runs the code of a new test, if the language allows that.


class Programs(Struct, frozen=True):
    """What a task type has built from one submission."""

    main: Program  # Its log is the result's, which a student may see.
    # By a test's name, what it runs in place of `main`. An error fails that test alone.
    by_test: Mapping[str, Program | CompileError] = {}
    answers: Mapping[str, bytes] = {}  # By a test's name, where outputs were handed in.


class Executable(Struct, frozen=True, kw_only=True):
    """A built submission, with all that is needed to run it on a test."""

    program: Program
    by_test: Mapping[str, Program | CompileError] = {}  # As in Programs.
    answers: Mapping[str, bytes] = {}  # As in Programs.
    task_files: Mapping[str, bytes] = {}  # As in Problem.
    task_type: str  # Its key in TASK_TYPES.
    limits: RunLimits
    output_mib: int
    checker: Checker
    conduct: Conduct = Conduct()
    file_names: FileNames = FileNames()
    most_passes: int = 1
    overtime: float = BORDERLINE  # A run may go on to so many times the time limit.
    times_exactly: bool = False  # No run is a fork, whose time is only near that of a new start.
    # Set once a run could not be forked, or had to be made again. Later ones are then new starts.
    forks_failed: threading.Event = field(default_factory=threading.Event)
    transcripts: bool = False
    trust_answers: bool = False  # An output that equals the answer is not shown to the checker.
    shows_samples: bool = False  # The result of a sample keeps what the program printed.
    flushing: FlushingBuild | None = None  # For finding its prompts; see prompts.py.

    def for_test(self, case: TestCase) -> "Executable | CompileError":
        """Return it with the program that this test runs, or why there is none."""
        own = self.by_test.get(case.name, self.by_test.get(ANY_CODE) if case.code else None)
        if isinstance(own, Program):
            return structs.replace(self, program=own, by_test={}, flushing=None)
        return own or self

    def can_run(self, case: TestCase) -> bool:
        """Tell whether it needs no other build for a test, as it does for new compiled code."""
        return not case.code or case.name in self.by_test or ANY_CODE in self.by_test

    def shows(self, case: TestCase) -> bool:
        return self.shows_samples and case.is_sample

    def check(
        self, box: Sandbox, case: TestCase, output: IO[bytes], form: InputForm = AS_STORED
    ) -> CheckResult:
        if self.trust_answers and compare_output(case, output) is ACCEPTED:
            return ACCEPTED
        check_result = self.checker.check(box, case, output, form)
        if self.file_names:  # Prompts are found by when the program reads its standard input.
            return check_result
        # What a student is shown as the fault must not be a prompt, even if the output is wrong.
        blames = self.shows(case) and check_result.mismatch and ignores_prompts(case)
        if (check_result.may_be_prompts or blames) and case.answer not in dict(
            case.writes
        ).values():
            from grader.judging.prompts import check_with_reads

            return check_with_reads(box, self, case, output, form)
        return check_result


def plain_commands(executable: Executable) -> list[Command]:
    """List the ways to run the program. A test that fails in the first may pass in another."""
    cpu_s = executable.limits.time_s * executable.overtime
    command = command_for(
        executable.program,
        executable.program.language.run,
        cpu_s=executable.limits.time_s,
        memory_mib=executable.limits.memory_mib,
        output_mib=executable.output_mib,
    )
    command = structs.replace(command, cpu_s=cpu_s, wall_s=max(command.wall_s, cpu_s + 1))
    ways = with_habits(executable.program, command)
    return [each for way in ways for each in in_each_locale(executable.program, way)]


def for_case(command: Command, executable: Executable, case: TestCase) -> Command:
    """Add a test's own arguments to a command, and room for its files."""
    if not (case.args or case.files or executable.program.data_files):
        return command
    given = sum(map(len, executable.program.data_files.values())) + sum(
        os.path.getsize(p) for _, p in case.files
    )
    return structs.replace(
        command,
        argv=command.argv + case.args,
        scratch_bytes=command.scratch_bytes + given // MIB * MIB,
    )


def files_for(executable: Executable, case: TestCase) -> dict[str, bytes | Path]:
    """Return the files that the program finds in its working folder."""
    if executable.answers:  # Nothing is run.
        return {}
    own = executable.program.data_files
    if executable.program.project_names:  # The student's own runs may have left such a file.
        own = {name: data for name, data in own.items() if name not in dict(case.writes)}
    return {**own, **{name: Path(path) for name, path in case.files}}


def with_status_forgiven(executable: Executable, run_result: RunResult) -> RunResult:
    """Turn an exit status that the program chose into 0, if the problem ignores it."""
    if not (run_result.exit_code and executable.conduct.ignores_exit_status):
        return run_result
    from grader.languages.exits import chose_its_status

    is_chosen = chose_its_status(executable.program, run_result)
    return structs.replace(run_result, exit_code=0) if is_chosen else run_result


def result_of(
    executable: Executable, case: TestCase, run_result: RunResult, check_result: CheckResult
) -> CaseResult:
    program, wrong = executable.program, check_result.verdict is Verdict.WA
    refused = (run_result.failed or wrong) and ran_out_of_memory(program, run_result)
    verdict = verdict_for(
        run_result, executable.limits, executable.output_mib, wrong=wrong, refused_memory=refused
    )
    if check_result.verdict is Verdict.JE:
        verdict = Verdict.JE
    if verdict is check_result.verdict:
        message = check_result.message
        if wrong and (exception := describe_exception(program, run_result)):
            message = msg("{cause}, after {exception}", cause=message, exception=exception)
    elif verdict is Verdict.RTE:
        message = describe_crash(program, run_result)
    else:
        message = describe_limit(verdict, run_result, executable.limits, executable.output_mib)
    if verdict not in (Verdict.AC, Verdict.JE):
        message = with_cause(message, verdict, program, run_result)
    is_quiet = verdict is Verdict.AC and not executable.shows(case)
    stderr = b"" if is_quiet else run_result.stderr[-_STDERR_BYTES:]
    return CaseResult(
        name=case.name,
        verdict=verdict,
        cpu_s=run_result.cpu_s,
        wall_s=run_result.wall_s,
        memory_kib=run_result.memory_kib,
        message=message,
        stderr=with_own_names(stderr.decode(errors="replace"), program.project_names),
        score=check_result.score if verdict is Verdict.AC else None,
        judge_message=check_result.judge_message if verdict is check_result.verdict else "",
        team_message=check_result.team_message if verdict is check_result.verdict else "",
    )
