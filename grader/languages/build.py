"""Building a source into a program, which is kept in the cache."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from grader.languages import jvm
from grader.languages.commands import Program, source_blanks
from grader.languages.compiler import DOES_NOT_COMPILE, WROTE_TOO_MUCH, Compilation, CompileError
from grader.languages.gcc import compile_program
from grader.languages.linking import STATIC, needs_dynamic_linking, without_static
from grader.languages.locales import with_locale
from grader.languages.own_names import with_own_names
from grader.languages.sources import Source
from grader.languages.speedups.forking import files_for_forks
from grader.languages.speedups.quick_compilation import quick_compilation
from grader.languages.store import files_in, find_build, new_build, store_build
from grader.languages.toolchain import Toolchain, describe_broken
from grader.model.errors import JudgeError
from grader.model.language import Language
from grader.model.limits import Limits
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox
from grader.storage.files import digest
from grader.storage.text import path_text

_NOT_AN_ERROR = lazy_pattern(r"(?i)warning|note:|: In |: At |included from|required from")
_NO_HEADER = lazy_pattern(r"(?m)^(\S[^:\n]*):\d+:\d+: fatal error: (.*): No such file")
_RECIPE = "10"  # Changed whenever we would build the same source and settings differently.


def build(
    sandbox: Sandbox, cache: Path, source: Source, toolchain: Toolchain, limits: Limits
) -> Program | CompileError:
    """Compile a source, or find it in the cache. Raise JudgeError where the machine is at fault."""
    attempt = _build_with_habits if source.allows_habits else _build
    built = attempt(sandbox, cache, source, toolchain, limits)
    if isinstance(built, CompileError) and not _blames_the_source(built, source):
        # A compiler that fails without pointing at the source may be failing on any.
        _require_a_working_compiler(sandbox, cache, source.language, toolchain, limits)
        built = attempt(sandbox, cache, source, toolchain, limits)
    if isinstance(built, CompileError):
        return _with_its_cause(built) if source.layout or source.folder else built
    return with_locale(sandbox, cache, source, structs.replace(built, data_files=source.data_files))


def _with_its_cause(error: CompileError) -> CompileError:
    """Say so if a header is missing, as when a student leaves a file out of the zip."""
    if error.message != DOES_NOT_COMPILE or not (found := _NO_HEADER.search(error.log)):
        return error
    cause = msg(
        "{name} includes {header}, which is not among the program's files",
        name=found[1],
        header=found[2],
    )
    return CompileError(cause, error.log)


def _build_with_habits(
    sandbox: Sandbox, cache: Path, source: Source, toolchain: Toolchain, limits: Limits
) -> Program | CompileError:
    """Build with the first adaptation that compiles. An error quotes the student's own text."""
    from grader.languages.habits.adapting import adaptations_for, run_habits_for

    errors = []
    for adaptation in adaptations_for(source):
        built = _build(sandbox, cache, adaptation.applied_to(source), toolchain, limits)
        if isinstance(built, Program):
            return structs.replace(built, language=source.language, habits=run_habits_for(source))
        if built.message != DOES_NOT_COMPILE:
            return built
        if not adaptation.edits_code:
            errors.append(built)
    return errors[0]


def _blames_the_source(error: CompileError, source: Source) -> bool:
    if error.message != DOES_NOT_COMPILE:
        # A linker uses the same words for our limit and for a disk that takes no more.
        return error.message != WROTE_TOO_MUCH
    names = [source.driver or path_text(source.path.name)]
    names += source.layout.own_names.values() if source.layout else ()
    lines = (line for line in error.log.split("\n") if any(name in line for name in names))
    return not all(map(_NOT_AN_ERROR.search, lines))


def _require_a_working_compiler(
    sandbox: Sandbox, cache: Path, language: Language, toolchain: Toolchain, limits: Limits
) -> None:
    """Raise JudgeError unless the language's example compiles now, whatever the cache holds."""
    if not language.example:
        return
    example = Source(path=Path("example"), language=language, text=language.example)
    built = _build(sandbox, cache, example, toolchain, limits, afresh=True)
    if isinstance(built, CompileError):
        raise JudgeError(describe_broken(language, built.message, built.log))


def _build(
    sandbox: Sandbox,
    cache: Path,
    source: Source,
    toolchain: Toolchain,
    limits: Limits,
    *,
    afresh: bool = False,
) -> Program | CompileError:
    """Try one build. Only a success is cached, since a failure may have been the machine's."""
    language, layout = source.language, source.layout
    key = digest(
        _RECIPE,
        source.text,
        source.path.name,  # The log speaks of it, and it may choose a Java program's main class.
        repr(language),
        toolchain.identity,
        f"{sandbox.tier} {limits.compilation_time} {limits.compilation_memory}",
        *(part for file in source.beside for part in file),
        *(["habits"] if source.allows_habits else []),
        *([repr((structs.replace(layout, data_files={}), source.units))] if layout else []),
    )
    blanks, names = source_blanks(language, source.text), layout.own_names if layout else {}
    blanks |= {"source": layout.entry} if layout else {}
    unbuilt = Program(language=language, toolchain=toolchain, blanks=blanks, project_names=names)
    if not afresh and (cached := find_build(cache, key, unbuilt)):
        return cached
    given = dict(source.beside) | {blanks["source"]: source.text.encode(errors="surrogateescape")}
    with new_build(cache) as folder:
        job = Compilation(
            program=unbuilt,
            words=words_for(language.compile, source),
            given=given,
            keep=["{source}" if e == language.source else e for e in language.keep or ["*"]],
            into=folder,
            time_s=limits.compilation_time,
            memory_mib=limits.compilation_memory,
            cache=cache,
        )
        outcome = _compile(sandbox, cache, job, source) if language.compile else ""
        if isinstance(outcome, CompileError) and layout and layout.spare_units:
            units = tuple(unit for unit in source.units if unit not in layout.spare_units)
            fewer = structs.replace(source, units=units)
            job = structs.replace(job, words=words_for(language.compile, fewer))
            outcome = _compile(sandbox, cache, job, fewer)
        if isinstance(outcome, CompileError):
            return CompileError(outcome.message, _with_own_name(outcome.log, blanks, source))
        log = _with_own_name(outcome, blanks, source)
        stored = dict(source.beside) if language.compile else given
        for name, data in (
            stored | files_for_forks(sandbox, cache, source, unbuilt, folder)
        ).items():
            if not (path := folder / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                path.chmod(0o555)
        if any("{main_class}" in word for word in language.run):
            classes = {name: path.read_bytes() for name, path in files_in(folder).items()}
            preferred = [jvm.public_class(source.text), source.path.stem, jvm.DEFAULT_CLASS]
            preferred[:0] = layout.main_classes if layout else ()
            if not (main_class := jvm.main_class(classes, preferred, source.text)):
                return CompileError(msg("no class has public static void main(String[] args)"), log)
            blanks = blanks | {"main_class": main_class}
        return store_build(cache, key, structs.replace(unbuilt, blanks=blanks, log=log), folder)


def _compile(sandbox: Sandbox, cache: Path, job: Compilation, source: Source) -> str | CompileError:
    """Compile the quick way, then the plain way, then with the fallback, until one succeeds."""
    quick = quick_compilation(sandbox, cache, job, source, wait=False)
    if quick and isinstance(log := compile_program(sandbox, quick), str):
        return log
    first, fallback = compile_program(sandbox, job), job.program.language.compile_fallback
    passed_a_limit = isinstance(first, CompileError) and first.message != DOES_NOT_COMPILE
    if passed_a_limit and not quick:
        # Another worker was still making the warm-up, with which the limit may be enough.
        quick = quick_compilation(sandbox, cache, job, source, wait=True)
        return compile_program(sandbox, quick) if quick else first
    if isinstance(first, str) or not fallback or first.message != DOES_NOT_COMPILE:
        return first
    second = compile_program(sandbox, structs.replace(job, words=words_for(fallback, source)))
    # The shorter complaint is from the dialect that the student meant.
    return second if isinstance(second, str) or len(second.log) < len(first.log) else first


def words_for(words: Sequence[str], source: Source) -> list[str]:
    """Fit a compile command to a source, whose other units go right after the main one."""
    if STATIC in words and needs_dynamic_linking(source):
        words = without_static(words)
    main, units = (source.language.source, "{source}"), source.units
    if source.layout and not source.language.multi_file:
        units = tuple(f"./{unit}" for unit in units)
    words = [each for word in words for each in (word, *(units if word in main else ()))]
    in_c = source.layout.c_units if source.layout else ()
    return [
        e for word in words for e in (("-x", "c", word, "-x", "none") if word in in_c else (word,))
    ]


def _with_own_name(log: str, blanks: dict[str, str], source: Source) -> str:
    """Make a compiler's log call the source by the student's name for it."""
    if source.layout:
        return with_own_names(log, source.layout.own_names)
    saved_as = re.escape(blanks["source"])
    return re.sub(
        rf"(?<![\w/.])(?:\./|/\S*/)?{saved_as}\b",
        lambda _: source.driver or path_text(source.path.name),
        log,
    )
