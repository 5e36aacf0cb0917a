"""Finding each test's input and answer, and running its generator where it names no file."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.exchange.dmoj.cases import DmojCase
from grader.exchange.dmoj.config import Scope
from grader.exchange.dmoj.files import DmojFiles, require_unchanged
from grader.exchange.dmoj.programs import read_program
from grader.exchange.importing.binary_tests import looks_binary
from grader.exchange.importing.draft import ImportSource
from grader.exchange.importing.generating import STDERR, STDIN, Maker, Work, build_maker, run_all
from grader.model.messages import msg
from grader.sandbox.box import Sandbox

CasePaths = dict[int, tuple[Path, Path]]  # Each test's input and answer, by its number.


def all_tests(origin: ImportSource, files: DmojFiles, cases: Sequence[DmojCase]) -> CasePaths:
    makers: dict[str, Maker] = {}
    work: list[Work] = []
    for case in filter(_is_generated, cases):
        scope = case.scope
        if (key := repr(scope["generator"].value)) not in makers:
            makers[key] = _build(origin, scope)
        given = {STDIN: files.find(scope["generator_in"])} if scope["generator_in"].value else {}
        task = partial(_generate, makers[key], _arguments(scope), given, *_made(origin, case))
        work.append((case.number, task))
    run_all(origin, work)
    return {case.number: _paths(origin, files, case) for case in cases}


def _is_generated(case: DmojCase) -> bool:
    scope = case.scope
    if not scope["generator"].value:
        return False
    if scope["in"].value and (scope["generator_args"].value or scope["generator_in"].value):
        cause = msg("this test has both 'in' and something for its generator. Keep one.")
        raise scope.own.error(cause)
    return not (scope["in"].value and scope["out"].value)


def _made(origin: ImportSource, case: DmojCase) -> tuple[Path, Path]:
    return origin.work / f"made-{case.number}.in", origin.work / f"made-{case.number}.ans"


def _build(origin: ImportSource, scope: Scope) -> Maker:
    if not (named := scope["generator"]).node.is_map:
        return build_maker(origin, read_program(origin.folder, named))
    own = scope.inner(named)
    program = read_program(origin.folder, own["source"], own["language"], own["flags"])
    return build_maker(origin, program)


def _arguments(scope: Scope) -> list[str]:
    listed, generator = scope["generator_args"], scope["generator"]
    if not listed.value and generator.node.is_map:
        listed = scope.inner(generator)["args"]
    words = [str(each.value) for each in listed.items()]
    if any("\0" in word for word in words):
        raise listed.error(msg("an argument cannot hold a null character. Remove it."))
    return words


def _generate(
    maker: Maker, args: list[str], given: dict[str, Path], made: Path, answer: Path, box: Sandbox
) -> None:
    """Run a generator, which prints the input on stdout and the answer on stderr."""
    maker.run(box, args, given, made, STDERR).replace(answer)


def _paths(origin: ImportSource, files: DmojFiles, case: DmojCase) -> tuple[Path, Path]:
    scope = case.scope
    given, answer = _made(origin, case) if _is_generated(case) else (files.empty, files.empty)
    if scope["in"].value:
        given = files.as_judged(files.find(scope["in"]), scope)
    elif scope["binary_data"].value or looks_binary(given):
        require_unchanged(given, scope)
    answer = files.find(scope["out"]) if scope["out"].value else answer
    return given, files.as_judged(answer, scope)
