"""Running the programs that make tests, into a staging folder."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import as_completed
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from grader.languages.build import CompileError, build
from grader.languages.commands import Program, command_for
from grader.languages.failures import describe_crash, ran_out_of_memory
from grader.languages.toolchain import find_toolchain
from grader.model.errors import InputError
from grader.model.limits import Limits
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Facts, Stop
from grader.sandbox.pool import Pool
from grader.storage.files import anonymous_file, file_digest
from grader.storage.text import clean_chunks
from grader.testdata.ledger import Recipe, validator_args
from grader.testdata.plan import PlannedCase
from grader.testdata.programs import Tool, Tools

MAX_TEST_MIB = 1024
_VALID = 42
_DETAIL_BYTES = 600


class GenerationError(InputError):
    """One of the problem's own programs failed, or an input is invalid."""


class Made(Struct, frozen=True):
    path: Path
    checksum: str


class Order(Struct, frozen=True, kw_only=True):
    """A test to bring up to date. `input` and `answer` are the old files, where they are intact."""

    case: PlannedCase
    recipe: Recipe
    old_recipe: Recipe | None = None
    input: Made | None = None
    answer: Made | None = None


class _Workshop(Struct, frozen=True):
    tools: Tools
    programs: Mapping[Path, Program]
    limits: Limits


def make_tests(
    pool: Pool,
    cache: Path,
    problem: Problem,
    tools: Tools,
    orders: Sequence[Order],
    staging: Path,
    progress: Progress,
) -> dict[str, Made]:
    """Both files of each test, by their names under data/. Those that are new lie in `staging`."""
    generating = msg("Generating the tests of {name}", name=problem.name)
    progress.step(generating, 0, len(orders))
    generators = dict.fromkeys(order.case.generator for order in orders if order.case.generator)
    needed = [*(tools.generators[path] for path in generators), *tools.validators, tools.reference]
    workshop = _Workshop(tools, _build_all(pool, cache, needed, problem.limits), problem.limits)
    # Plans go from small to large, and starting with the large keeps every core busy to the end.
    work = {
        pool.submit(partial(_make_test, workshop, order, staging / str(n)), (-n,)): order.case.name
        for n, order in reversed(list(enumerate(orders)))
    }
    made: dict[str, Made] = {}
    try:
        for done, future in enumerate(as_completed(work), start=1):
            made[f"{work[future]}.in"], made[f"{work[future]}.ans"] = future.result()
            progress.step(generating, done, len(orders))
    finally:
        for future in work:
            future.cancel()
    return made


def _build_all(
    pool: Pool, cache: Path, tools: Sequence[Tool], limits: Limits
) -> dict[Path, Program]:
    languages = dict.fromkeys(tool.source.language for tool in tools)
    toolchains = {language: find_toolchain(language) for language in languages}
    builds = {
        source.path: pool.submit(
            partial(
                build,
                cache=cache,
                source=source,
                toolchain=toolchains[source.language],
                limits=limits,
            )
        )
        for source in (tool.source for tool in tools)
    }
    programs = {}
    for path, future in builds.items():
        if isinstance(built := future.result(), CompileError):
            cause = msg("{cause}.\n{detail}", cause=built.message, detail=built.log[:2000].strip())
            raise GenerationError(msg("{path}: {cause}", path=path, cause=cause))
        programs[path] = built
    return programs


def _make_test(workshop: _Workshop, order: Order, stem: Path, box: Sandbox) -> tuple[Made, Made]:
    case, tools, old = order.case, workshop.tools, order.old_recipe
    given, answer = order.input, order.answer
    if not (given and old and old.input == order.recipe.input):
        path = stem.with_suffix(".input")
        if case.generator:
            _produce(
                workshop, box, tools.generators[case.generator], case, case.generator_args, (), path
            )
        else:
            path.write_bytes((case.text or "").encode())
        given = Made(path, file_digest(path))
    if not order.input or given.checksum != order.input.checksum:
        old = None
    if not old or old.validation != order.recipe.validation:
        for validator in tools.validators:
            _validate(workshop, box, validator, case, given.path)
    if not (answer and old and old.answer == order.recipe.answer):
        path = stem.with_suffix(".answer")
        _produce(
            workshop, box, tools.reference, case, case.solution_args, clean_chunks(given.path), path
        )
        answer = Made(path, file_digest(path))
    return given, answer


def _run(
    workshop: _Workshop,
    box: Sandbox,
    tool: Tool,
    args: Sequence[str],
    stdin: Iterable[bytes],
    stdout: IO[bytes],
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
    return box.run(command, stdin, stdout)


def _produce(
    workshop: _Workshop,
    box: Sandbox,
    tool: Tool,
    case: PlannedCase,
    args: Sequence[str],
    stdin: Iterable[bytes],
    path: Path,
) -> None:
    with path.open("wb") as output:
        facts = _run(workshop, box, tool, args, stdin, output)
    if facts.failed:
        raise _failure(case, tool, _cause(workshop, tool, facts), facts.stderr)


def _validate(workshop: _Workshop, box: Sandbox, tool: Tool, case: PlannedCase, path: Path) -> None:
    # The validator sees the very bytes, so a generator that prints CRLF is caught.
    with path.open("rb") as given, anonymous_file(in_memory=False) as output:
        chunks = iter(partial(given.read, 1 << 20), b"")
        facts = _run(workshop, box, tool, validator_args(case, tool), chunks, output)
        output.seek(0)
        said = output.read(_DETAIL_BYTES) + facts.stderr
    if facts.exit_code == _VALID and not facts.stopped:
        return
    if facts.exit_code is None:
        raise _failure(case, tool, _cause(workshop, tool, facts), said)
    cause = msg("the input is not valid (exit status {status}, not 42)", status=facts.exit_code)
    raise _failure(case, tool, cause, said)


def _cause(workshop: _Workshop, tool: Tool, facts: Facts) -> Message:
    program, limits = workshop.programs[tool.source.path], workshop.limits
    if facts.stopped in (Stop.CPU, Stop.WALL):
        return msg("it passed validation_time, which is {limit} s", limit=limits.validation_time)
    if facts.stopped is Stop.MEMORY or ran_out_of_memory(program, facts):
        return msg(
            "it passed validation_memory, which is {limit} MiB", limit=limits.validation_memory
        )
    if facts.stopped in (Stop.OUTPUT, Stop.SCRATCH):
        return msg("it printed more than {limit} MiB", limit=MAX_TEST_MIB)
    return describe_crash(program, facts)


def _failure(case: PlannedCase, tool: Tool, cause: Message, said: bytes) -> GenerationError:
    return GenerationError(
        case.node.at(
            msg(
                "test {test}, {program}: {cause}. No test was changed.\n{detail}",
                test=case.name,
                program=tool.source.name,
                cause=cause,
                detail=said[-_DETAIL_BYTES:].decode(errors="replace").strip(),
            )
        )
    )
