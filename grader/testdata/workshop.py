"""A problem's own programs, built, and run on one test."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct, structs

from grader.languages.build import build
from grader.languages.commands import Program, command_for
from grader.languages.compiler import CompileError
from grader.languages.failures import describe_crash, describe_exception, ran_out_of_memory
from grader.languages.toolchain import find_toolchain
from grader.model.errors import InputError
from grader.model.limits import MIB, Limits
from grader.model.messages import Message, msg
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Facts, Stop
from grader.sandbox.pool import Pool
from grader.storage.files import anonymous_file
from grader.storage.yamlfile import Node
from grader.testdata.programs import Tool

MAX_TEST_MIB = 1024
VALID = 42
_DETAIL_BYTES = 600
_LOG_CHARACTERS = 2000


class ToolError(InputError):
    """One of the problem's own programs failed, or an input is invalid."""


class Workshop(Struct, frozen=True):
    programs: Mapping[Path, Program]
    limits: Limits


def open_workshop(pool: Pool, cache: Path, tools: Sequence[Tool], limits: Limits) -> Workshop:
    sources = [tool.source for tool in tools]
    toolchains = {each: find_toolchain(each) for each in {source.language for source in sources}}
    builder = partial(build, cache=cache, limits=limits)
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
    return Workshop(programs, limits)


def validator_args(listed: Node, validator: Tool, solution_args: Sequence[str]) -> tuple[str, ...]:
    """`listed` is a test's input_validator_args: a list, or a list for each validator."""
    path = validator.source.folder or validator.source.path
    own = (listed[path.stem] or listed[path.name]) if listed.is_map else listed
    return (*own.texts(), *solution_args)


def produce(
    workshop: Workshop,
    box: Sandbox,
    tool: Tool,
    args: Sequence[str],
    stdin: Iterable[bytes],
    stdout: IO[bytes],
) -> None:
    facts = _run(workshop, box, tool, args, stdin, stdout)
    if facts.failed:
        raise _failure(tool.source.name, _cause(workshop, tool, facts), _end_of(facts.stderr))


def validate(
    workshop: Workshop,
    box: Sandbox,
    tool: Tool,
    args: Sequence[str],
    stdin: Iterable[bytes],
    environment: tuple[tuple[str, str], ...] = (),
    files: Iterable[tuple[str, str]] = (),
) -> bytes:
    """What it printed."""
    with anonymous_file(in_memory=False) as output:
        facts = _run(workshop, box, tool, args, stdin, output, environment, files)
        output.seek(0)
        printed = output.read(MIB)
    if facts.exit_code == VALID and not facts.stopped:
        return printed
    if facts.exit_code == 0:
        cause = msg("it ended with exit status 0, but a validator must give 42 for a valid input")
    elif facts.exit_code is None or describe_exception(workshop.programs[tool.source.path], facts):
        cause = _cause(workshop, tool, facts)
    else:
        cause = msg("the input is not valid (exit status {status}, not 42)", status=facts.exit_code)
    raise _failure(tool.source.name, cause, _end_of(printed + facts.stderr))


def _run(
    workshop: Workshop,
    box: Sandbox,
    tool: Tool,
    args: Sequence[str],
    stdin: Iterable[bytes],
    stdout: IO[bytes],
    environment: tuple[tuple[str, str], ...] = (),
    files: Iterable[tuple[str, str]] = (),
) -> Facts:
    program = workshop.programs[tool.source.path]
    command = command_for(
        program,
        program.language.run,
        args=args,
        cpu_s=workshop.limits.validation_time,
        memory_mib=workshop.limits.validation_memory,
        output_mib=MAX_TEST_MIB,
    )
    command = structs.replace(command, environment=command.environment + environment)
    given: dict[str, bytes | Path] = {
        **tool.source.data_files,
        **{name: Path(path) for name, path in files},
    }
    return box.run(command, stdin, stdout, given)


def _cause(workshop: Workshop, tool: Tool, facts: Facts) -> Message:
    program = workshop.programs[tool.source.path]
    return why_it_failed(program, facts, workshop.limits, MAX_TEST_MIB)


def why_it_failed(program: Program, facts: Facts, limits: Limits, output_mib: int) -> Message:
    if facts.stopped in (Stop.CPU, Stop.WALL):
        return msg("it passed validation_time, which is {limit} s", limit=limits.validation_time)
    if facts.stopped is Stop.MEMORY or ran_out_of_memory(program, facts):
        return msg(
            "it passed validation_memory, which is {limit} MiB", limit=limits.validation_memory
        )
    if facts.stopped in (Stop.OUTPUT, Stop.SCRATCH):
        return msg("it printed more than {limit} MiB", limit=output_mib)
    return describe_crash(program, facts)


def _end_of(said: bytes) -> str:
    return said[-_DETAIL_BYTES:].decode(errors="replace")


def _failure(program: object, cause: Message, detail: str) -> ToolError:
    return ToolError(
        msg("{program}: {cause}.\n{detail}", program=program, cause=cause, detail=detail.strip())
    )
