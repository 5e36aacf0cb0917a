"""Generating the inputs and answers that a package lacks. Its programs run in the sandbox."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec import structs

from grader.exchange.importing.draft import ImportSource
from grader.exchange.importing.generating import Work, run_all
from grader.exchange.polygon.descriptor import Descriptor, PolygonTest
from grader.exchange.polygon.generators import command_words, generator_named
from grader.exchange.polygon.programs import PolygonProgram, graders, read_program, resources_for
from grader.languages.sources import Source
from grader.model.errors import file_error
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.programs.jury import JuryProgram, as_jury_program
from grader.programs.reading import no_language_for
from grader.programs.running import (
    MAX_TEST_MIB,
    BuiltPrograms,
    build_programs,
    produce,
)
from grader.sandbox.box import Sandbox
from grader.sandbox.dialogue import Party, interact
from grader.storage.files import anonymous_file
from grader.storage.text import clean_chunks

_ACCEPTING_STATUSES = (0, 7)  # testlib's exit statuses for "ok" and "points".
_PATIENCE_S = 10


def with_all_tests(
    origin: ImportSource, descriptor: Descriptor, interactor: PolygonProgram | None
) -> Descriptor:
    """Generate each missing input and answer. Files that are there stay as they are."""
    inputs = [test for test in descriptor.tests if not test.input.is_file()]
    answers = [test for test in descriptor.tests if not test.answer.is_file()]
    made = {test.number: test for test in descriptor.tests}
    calls: dict[tuple[str, int], list[PolygonTest]] = {}
    for test in inputs:
        if not test.command:
            raise file_error(test.input, msg("this test is missing. Download the package again."))
        made[test.number] = structs.replace(test, input=origin.work / f"{test.number}.in")
        shared = (test.command, 0 if test.from_file else test.number)
        calls.setdefault(shared, []).append(made[test.number])
    for number in (test.number for test in answers):
        made[number] = structs.replace(made[number], answer=origin.work / f"{number}.ans")
    generators = {
        name: _jury_program(origin, descriptor, generator_named(descriptor, name))
        for name in {command_words(descriptor, test)[0] for test in inputs}
    }
    answering = _answering_programs(origin, descriptor, interactor) if answers else []
    if programs := [*generators.values(), *answering]:
        origin.context.progress.step(msg("Compiling {name}", name=origin.name))
        built = build_programs(origin.context, programs, origin.context.settings.limits)
        generating: list[Work] = []
        for tests in calls.values():
            name, *args = command_words(descriptor, tests[0])
            task = partial(_generate, built, generators[name], args, tests)
            generating.append((tests[0].number, task))
        run_all(origin, generating)
        answer = partial(_interact if interactor else _solve, built, answering)
        run_all(origin, [(test.number, partial(answer, made[test.number])) for test in answers])
    return structs.replace(descriptor, tests=tuple(made.values()))


def _answering_programs(
    origin: ImportSource, descriptor: Descriptor, interactor: PolygonProgram | None
) -> list[JuryProgram]:
    element = descriptor.root.find("assets/solutions/solution[@tag='main']")
    if element is None:
        cause = msg("it has no main solution to give the answers. Download the full package.")
        raise descriptor.error(cause)
    main = read_program(descriptor, element)
    solution = _jury_program(origin, descriptor, main, graders(descriptor).get(main.language))
    programs = [structs.replace(solution, file_names=descriptor.file_names)]
    return [*programs, _jury_program(origin, descriptor, interactor)] if interactor else programs


def _jury_program(
    origin: ImportSource,
    descriptor: Descriptor,
    program: PolygonProgram,
    included: Mapping[str, bytes] | None = None,
) -> JuryProgram:
    if not (language := origin.context.languages.get(program.language)):
        raise no_language_for(program.path)
    if language.key in ("c", "cpp"):  # for <testlib.h>
        fallback = language.compile_fallback
        language = structs.replace(
            language,
            compile=(*language.compile, "-I."),
            compile_fallback=(*fallback, "-I.") if fallback else fallback,
        )
    source = Source(path=program.path, language=language, text=program.text)
    source = source.with_files(included or {})
    beside = resources_for(descriptor, program) | dict(source.beside)
    return as_jury_program(structs.replace(source, beside=tuple(beside.items())))


def _generate(
    built: BuiltPrograms,
    jury: JuryProgram,
    args: Sequence[str],
    tests: Sequence[PolygonTest],
    box: Sandbox,
) -> None:
    if not tests[0].from_file:
        with tests[0].input.open("wb") as output:
            produce(built, box, jury, args, (), output)
        return
    into = tests[0].input.with_suffix(".files")
    with anonymous_file(in_memory=False) as ignored:
        command = built.command(jury, args, MAX_TEST_MIB)
        run, _ = box.run_on_files(command, ignored, jury.source.data_files, ["*"], into)
    if run.failed:
        raise built.failure(jury, run)
    written = {path.name.lstrip("0"): path for path in into.glob("*") if path.is_file()}
    for test in tests:
        if not (path := written.get(test.from_file.lstrip("0"))):  # 03 and 3 are the same test.
            cause = msg("it wrote no file called {name}", name=test.from_file)
            raise built.failure(jury, run, cause)
        test.input.write_bytes(path.read_bytes())


def _solve(
    built: BuiltPrograms, programs: Sequence[JuryProgram], test: PolygonTest, box: Sandbox
) -> None:
    with test.answer.open("wb") as output:
        produce(built, box, programs[0], (), clean_chunks(test.input), output)


def _interact(
    built: BuiltPrograms, programs: Sequence[JuryProgram], test: PolygonTest, box: Sandbox
) -> None:
    """Write as the answer what the interactor writes while it talks to the main solution."""
    main, interactor = programs
    host = built.command(interactor, ["test.in", "test.out", "test.ans"], MAX_TEST_MIB)
    given = interactor.source.data_files
    box.partner.put(host, {**given, "test.in": clean_chunks(test.input), "test.ans": b""})
    interaction = interact(
        Party(box, built.command(main, (), MAX_TEST_MIB)),
        Party(box.partner, host),
        idle_limit_s=_PATIENCE_S,
        accepts=lambda run: run.exit_code in _ACCEPTING_STATUSES,
    )
    written = box.partner.read_back(["test.out"], MAX_TEST_MIB * MIB)
    refused = (
        interaction.interactor.stopped
        or interaction.interactor.exit_code not in _ACCEPTING_STATUSES
    )
    if interaction.solution.failed and not (refused and interaction.interactor_ended_first):
        raise built.failure(main, interaction.solution)
    if refused:
        raise built.failure(interactor, interaction.interactor)
    test.answer.write_bytes(written.get("test.out", b""))
