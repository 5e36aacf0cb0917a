"""Finding the line on which a C or C++ program crashes, by a second run under the sanitizers."""

import re
from collections.abc import Callable, Container, Sequence
from importlib.resources import files
from pathlib import Path

from msgspec import structs

from grader.explaining.sanitizing.reports import find_fault
from grader.judging.cases import run_once
from grader.judging.executable import Executable
from grader.languages.commands import Program, command_for
from grader.languages.linking import STATIC
from grader.languages.sources import Layout, Source
from grader.model.errors import JudgeError
from grader.model.explanation import Advice, AdviceKind
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult

_ALL_FILES = "grader-project"
_FRAME = re.compile(r"(?m)^@frame (.*/|)([^/\n]*):(\d{1,9})$")
_HOOKS = "grader-hooks"
_STRIP = "-s"
_EXTRA_MEMORY_MIB = 1024  # for the stack that hooks.c allows, and the sanitizers' own records
_QUOTED_CHARACTERS = 120


def sanitized_advice(
    box: Sandbox,
    build: Callable[[Sandbox, Source, TestCase], Program | None],
    source: Source,
    executable: Executable,
    case: TestCase,
    seconds: float,
) -> Advice | None:
    """Name the line and the cause of a crash. `seconds` bounds the run. The advice holds only our
    own words and a line of the student's."""
    own = own_file(source)
    if not (own and source.language.compile and source.language.sanitize) or seconds <= 0:
        return None
    try:
        if not (program := build(box, _instrumented(source), case)):
            return None
        run_result = _run(box, program, executable, case, seconds)
    except (JudgeError, OSError):
        box.close_with_others()
        return None
    if source.layout:
        return _advice_for_project(source, source.layout, run_result)
    name, lines = own[0], own[1].split("\n")
    if not (found := find_fault(run_result, name)):
        return None
    fault, line = found
    if line > len(lines) or not (code := lines[line - 1].strip()):
        return None
    text = msg("On line {line}, {cause}: {code}", line=line, cause=fault.cause, code=quoted(code))
    return Advice(kind=AdviceKind.SANITIZER, label=fault.label, text=text, line=line)


def _advice_for_project(source: Source, layout: Layout, run_result: RunResult) -> Advice | None:
    """Find the fault as if the student's files were one, with their lines numbered in a row."""
    texts = {layout.entry: source.text} | source.other_texts
    own = {name: text.split("\n") for name, text in texts.items() if name not in layout.provided}
    places = [(name, line) for name, lines in own.items() for line in range(1, len(lines) + 1)]
    numbers = {place: number for number, place in enumerate(places, 1)}

    def renumbered(frame: re.Match[str]) -> str:
        # A system header may have the name of one of the student's.
        number = None if frame[1].startswith("/usr/") else numbers.get((frame[2], int(frame[3])))
        return f"@frame {_ALL_FILES}:{number}" if number else frame[0]

    stderr = _FRAME.sub(renumbered, run_result.stderr.decode(errors="replace")).encode()
    if not (found := find_fault(structs.replace(run_result, stderr=stderr), _ALL_FILES)):
        return None
    fault, number = found
    if number > len(places):
        return None
    name, line = places[number - 1]
    text = msg(
        "In {file}, on line {line}, {cause}: {code}",
        file=layout.own_names[name],
        line=line,
        cause=fault.cause,
        code=quoted(own[name][line - 1].strip()),
    )
    file = layout.own_names[name]
    return Advice(kind=AdviceKind.SANITIZER, label=fault.label, text=text, line=line, file=file)


def quoted(code: str) -> str:
    return code[:_QUOTED_CHARACTERS] + "…" if len(code) > _QUOTED_CHARACTERS else code


def own_file(source: Source) -> tuple[str, str] | None:
    """Return the name under which the student's text is compiled, and that text. Beside a driver,
    which must not be quoted, it is the last file."""
    if not source.driver:
        return source.language.source, source.text
    for name, content in source.beside[-1:]:
        if Path(name).stem in (source.path.stem, "submission"):
            return name, content.decode(errors="replace")
    return None


def with_flags(language: Language, flags: Sequence[str], without: Container[str]) -> Language:
    """Return the language with other compiler flags, for a build that looks for a mistake."""

    def changed(words: tuple[str, ...]) -> tuple[str, ...]:
        return (*(word for word in words if word not in without), *flags) if words else ()

    return structs.replace(
        language,
        compile=changed(language.compile),
        compile_fallback=changed(language.compile_fallback),
        warm_up=None,  # Such builds are too few to pay for another precompiled header.
    )


def _instrumented(source: Source) -> Source:
    language, folder = source.language, files("grader.explaining.sanitizing")
    header, unit = f"{_HOOKS}.h", _HOOKS + Path(language.source).suffix
    flags = (*language.sanitize, "-include", header)
    return structs.replace(
        source,
        language=with_flags(language, flags, without=(STATIC, _STRIP)),
        beside=(
            *source.beside,
            (header, (folder / "hooks.h").read_bytes()),
            (unit, (folder / "hooks.c").read_bytes()),
        ),
        units=(*source.units, unit),
    )


def _run(
    box: Sandbox, program: Program, executable: Executable, case: TestCase, seconds: float
) -> RunResult:
    plain = command_for(
        program,
        program.language.run,
        cpu_s=seconds,
        memory_mib=executable.limits.memory_mib + _EXTRA_MEMORY_MIB,
        output_mib=executable.output_mib,
    )
    limits = structs.replace(executable.limits, time_s=seconds)
    instrumented = structs.replace(executable, program=program, by_test={}, limits=limits)
    return run_once(box, instrumented, case, structs.replace(plain, wall_s=seconds))
