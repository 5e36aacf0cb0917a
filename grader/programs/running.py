"""A problem's own programs, built, and run on one test."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct, structs

from grader.context import Context
from grader.languages.build import build
from grader.languages.commands import SCRATCH_MIB, Program, command_for
from grader.languages.compiler import CompileError
from grader.languages.failures import describe_crash, describe_exception, ran_out_of_memory
from grader.model.errors import InputError
from grader.model.limits import MIB, Limits
from grader.model.messages import Message, msg
from grader.programs.jury import JuryProgram
from grader.programs.named_files import run_with_files
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult, Stop
from grader.storage.files import anonymous_file
from grader.storage.yamlfile import Node

MAX_TEST_MIB = 1024
VALID = 42
_DETAIL_BYTES = 600
_LOG_CHARACTERS = 2000


class JuryProgramError(InputError):
    """One of the problem's own programs failed, or an input is invalid."""


class BuiltPrograms(Struct, frozen=True):
    programs: Mapping[Path, Program]
    limits: Limits

    def of(self, jury: JuryProgram) -> Program:
        return self.programs[jury.source.path]

    def command(
        self, jury: JuryProgram, args: Sequence[str], scratch_mib: int = SCRATCH_MIB
    ) -> Command:
        return command_for(
            self.of(jury),
            self.of(jury).language.run,
            args=args,
            cpu_s=self.limits.validation_time,
            memory_mib=self.limits.validation_memory,
            output_mib=MAX_TEST_MIB,
            scratch_mib=scratch_mib,
        )

    def failure(
        self, jury: JuryProgram, run: RunResult, cause: Message | None = None, printed: bytes = b""
    ) -> JuryProgramError:
        """Return a run's error, which quotes the end of its output. By default, the cause is the
        limit that it passed, or its crash."""
        cause = cause or why_it_failed(self.of(jury), run, self.limits, MAX_TEST_MIB)
        detail = (printed + run.stderr)[-_DETAIL_BYTES:].decode(errors="replace")
        return _failure(jury.source.name, cause, detail)


def build_programs(
    context: Context, jury_programs: Sequence[JuryProgram], limits: Limits
) -> BuiltPrograms:
    """Build them all at once. Raises JuryProgramError for one that does not compile."""
    sources, pool = [jury.source for jury in jury_programs], context.pool
    toolchains = {source.language: context.toolchain(source.language) for source in sources}
    builder = partial(build, cache=context.cache, limits=limits)
    builds = {
        source.path: pool.submit(
            partial(builder, source=source, toolchain=toolchains[source.language])
        )
        for source in sources
    }
    programs = {}
    for path, future in builds.items():
        if isinstance(built := future.result(), CompileError):
            raise _failure(path, built.message, built.log[:_LOG_CHARACTERS])
        programs[path] = built
    return BuiltPrograms(programs, limits)


def validator_args(
    listed: Node, validator: JuryProgram, solution_args: Sequence[str]
) -> tuple[str, ...]:
    """Return a validator's arguments. `listed` is one list for all, or a map of lists by name."""
    path = validator.source.folder or validator.source.path
    own = (listed[path.stem] or listed[path.name]) if listed.is_map else listed
    return (*own.texts(), *solution_args)


def produce(
    built: BuiltPrograms,
    box: Sandbox,
    jury: JuryProgram,
    args: Sequence[str],
    stdin: Iterable[bytes],
    stdout: IO[bytes],
) -> None:
    """Run a program for its output. Raises JuryProgramError if it fails."""
    command, names, given = built.command(jury, args), jury.file_names, built.of(jury).data_files
    run, is_missing = run_with_files(box, command, names, stdin, stdout, given)
    if run.failed:
        raise built.failure(jury, run)
    if is_missing:
        cause = msg("it did not write the file {required_file}", required_file=names.output)
        raise built.failure(jury, run, cause)


def validate(
    built: BuiltPrograms,
    box: Sandbox,
    jury: JuryProgram,
    args: Sequence[str],
    stdin: Iterable[bytes],
    environment: tuple[tuple[str, str], ...] = (),
    files: Iterable[tuple[str, str]] = (),
) -> bytes:
    """Run an input validator and return what it printed. Raises JuryProgramError unless valid."""
    program, command = built.of(jury), built.command(jury, args)
    command = structs.replace(command, environment=command.environment + environment)
    given = {name: Path(path) for name, path in files}
    with anonymous_file(in_memory=False) as output:
        run = box.run(command, stdin, output, {**program.data_files, **given})
        output.seek(0)
        printed = output.read(MIB)
    if run.exit_code == VALID and not run.stopped:
        return printed
    if run.exit_code == 0:
        cause = msg("it ended with exit status 0, but a validator must give 42 for a valid input")
    elif run.exit_code is None or describe_exception(program, run):
        cause = why_it_failed(program, run, built.limits, MAX_TEST_MIB)
    else:
        cause = msg("the input is not valid (exit status {status}, not 42)", status=run.exit_code)
    raise built.failure(jury, run, cause, printed)


def why_it_failed(program: Program, run: RunResult, limits: Limits, output_mib: int) -> Message:
    if run.stopped in (Stop.CPU, Stop.WALL):
        return msg("it passed validation_time, which is {limit} s", limit=limits.validation_time)
    if run.stopped is Stop.MEMORY or ran_out_of_memory(program, run):
        return msg(
            "it passed validation_memory, which is {limit} MiB", limit=limits.validation_memory
        )
    if run.stopped in (Stop.OUTPUT, Stop.SCRATCH):
        return msg("it printed more than {limit} MiB", limit=output_mib)
    return describe_crash(program, run)


def _failure(program: object, cause: Message, detail: str) -> JuryProgramError:
    return JuryProgramError(
        msg("{program}: {cause}.\n{detail}", program=program, cause=cause, detail=detail.strip())
    )
