"""A problem's own output validator, called by the ICPC protocol."""

import os
from collections.abc import Mapping
from functools import partial
from typing import IO, ClassVar

from msgspec import Struct, structs

from grader.context import Context
from grader.judging.checkers.base import Checker, CheckResult
from grader.judging.checkers.default import DefaultChecker
from grader.judging.checkers.feedback import (
    FEEDBACK_FILES,
    RIGHT,
    WRONG,
    check_result_from,
    checker_failure,
)
from grader.judging.inputs import AS_STORED, ENDED, InputForm
from grader.languages.commands import SCRATCH_MIB, Program, command_for
from grader.languages.failures import describe_exception
from grader.model.limits import KIB, MIB, Limits
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.problem.package import Problem
from grader.programs.jury import JuryProgram, read_jury_program
from grader.programs.reading import Languages
from grader.programs.running import build_programs, why_it_failed
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult
from grader.sandbox.stdin import read_only_copy
from grader.storage.files import anonymous_file
from grader.storage.text import clean_text

_FEEDBACK_BYTES = 16 * KIB
_STDERR_CHARACTERS = 300
INPUT, _ANSWER, FEEDBACK = "grader-test.in", "grader-test.ans", "grader-feedback/"
NEXT_PASS = "nextpass.in"


class OutputValidator(Struct, frozen=True):
    """The checker of a problem that has its own. It runs in the sandbox's partner."""

    program: Program
    limits: Limits
    is_custom: ClassVar[bool] = True

    def check(
        self, box: Sandbox, case: TestCase, output: IO[bytes], form: InputForm = AS_STORED
    ) -> CheckResult:
        return Validation(self, case, form).check(box, output)


def read_validator(problem: Problem, languages: Languages) -> JuryProgram | None:
    path = problem.output_validator
    return read_jury_program(problem, path, languages) if path else None


def build_checker(context: Context, validator: JuryProgram | None, limits: Limits) -> Checker:
    """Build the output validator, or return the default comparison where there is none."""
    if validator is None:
        return DefaultChecker()
    context.progress.step(msg("Compiling {name}", name=validator.source.name))
    built = build_programs(context, [validator], limits)
    return OutputValidator(built.programs[validator.source.path], limits)


class Validation:
    """A call of the output validator on one test."""

    def __init__(self, validator: OutputValidator, case: TestCase, form: InputForm = ENDED) -> None:
        self._validator, self._case, self.form = validator, case, form
        self.carried: Mapping[str, bytes] = {}  # Files from an earlier call, which it finds again.

    def check(self, box: Sandbox, output: IO[bytes]) -> CheckResult:
        """Run it on a finished output, in the sandbox's partner."""
        output.seek(0)
        box, chunks = box.partner, iter(partial(output.read, MIB), b"")
        with anonymous_file() as ignored, read_only_copy(chunks) as stdin:
            command = self.prepare(box)
            box.start(command, stdin, ignored, keep=True)
            return self.conclude(box, box.finish(command))

    def prepare(self, box: Sandbox) -> Command:
        """Put copies of the test in the scratch folder. The run must keep that for `conclude`."""
        program, limits, case = self._validator.program, self._validator.limits, self._case
        # Text may grow as it is turned into UTF-8. In steps, since a new size means new mounts.
        copies = 3 * (os.path.getsize(case.input) + os.path.getsize(case.answer))
        copies += sum(map(len, [*program.data_files.values(), *self.carried.values()]))
        steps = (copies // MIB + limits.validation_output) // SCRATCH_MIB + 1
        paths = (f"{{scratch}}/{name}" for name in (INPUT, _ANSWER, FEEDBACK))
        command = command_for(
            program,
            program.language.run,
            args=[*paths, *case.output_args],
            cpu_s=limits.validation_time,
            memory_mib=limits.validation_memory,
            output_mib=limits.validation_output,
            scratch_mib=steps * SCRATCH_MIB,
        )
        command = structs.replace(command, wall_s=limits.validation_time + 1)
        given = {INPUT: self.form.input_of(case), _ANSWER: self.form.answer_of(case)}
        box.put(command, {**program.data_files, **given, FEEDBACK: b"", **self.carried})
        return command

    def conclude(self, box: Sandbox, run_result: RunResult) -> CheckResult:
        names = (FEEDBACK + name for name in (*FEEDBACK_FILES, NEXT_PASS))
        found = box.read_back(names, _FEEDBACK_BYTES)
        if FEEDBACK + NEXT_PASS in found and run_result.exit_code == RIGHT:
            cause = msg("it wrote nextpass.in, which needs 'type: multi-pass' in problem.yaml")
            return structs.replace(checker_failure(cause), wants_next_pass=True)
        return self.verdict_from(run_result, found)

    def verdict_from(self, run_result: RunResult, left: Mapping[str, bytes]) -> CheckResult:
        """Read the verdict from how it ended, and from the files that it `left`."""
        feedback = {
            name: left[FEEDBACK + name][:_FEEDBACK_BYTES]
            for name in FEEDBACK_FILES
            if FEEDBACK + name in left
        }
        status, program, limits = (
            run_result.exit_code,
            self._validator.program,
            self._validator.limits,
        )
        if status in (RIGHT, WRONG) and not run_result.stopped:
            return check_result_from(self._case, status, feedback, run_result.stderr)
        cause = why_it_failed(program, run_result, limits, limits.validation_output)
        if status is not None and not (
            run_result.stopped or describe_exception(program, run_result)
        ):
            said = clean_text(run_result.stderr or b"".join(feedback.values())).strip()
            cause = msg("it ended with exit status {status}, not 42 or 43", status=status)
            if said:
                cause = msg("{cause} ({detail})", cause=cause, detail=said[-_STDERR_CHARACTERS:])
        return checker_failure(cause)
