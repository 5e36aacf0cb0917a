"""A student's files, read as one submission to a problem."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.languages.projects.base import is_within, suffix_of
from grader.languages.projects.c_family import CProject
from grader.languages.projects.entry import (
    EntryCandidate,
    choose,
    library_in,
    programs_in,
    rival_modules,
)
from grader.languages.projects.kinds import is_code_in
from grader.languages.projects.reading import folder_files, unwrapped_files, zip_files
from grader.languages.projects.selection import is_code, select_files
from grader.languages.sources import language_of
from grader.languages.submission import Submission
from grader.model.errors import AmbiguousProjectError, file_error
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.package import Problem, is_listed
from grader.programs.provided import Merged, merged
from grader.programs.reading import Languages

_NAMES_SHOWN = 8


def read_project_at(
    problem: Problem, languages: Languages, path: Path, chosen: Language | None = None
) -> Submission:
    """Read a folder or a zip."""
    if path.is_dir():
        named = path if path.name not in ("", "..") else path.resolve()
        return read_project(problem, languages, named, folder_files(path), chosen, None)
    with zip_files(path) as files:
        return read_project(problem, languages, path, files, chosen, None)


def read_project(
    problem: Problem,
    languages: Languages,
    path: Path,
    given: Mapping[str, bytes],
    chosen: Language | None,
    limit_kib: int | None,
) -> Submission:
    """Choose the files that count, their language and their entry point. Raises InputError."""
    with unwrapped_files(path, given, languages) as inside:
        files = select_files(path, inside, languages, limit_kib or problem.limits.code)
    found = [chosen] if chosen else _languages_of(files, languages)
    found = [each for each in found if is_listed(problem, each)] or found
    wholes = [(language, merged(problem, files, language)) for language in found]
    programs = _programs(problem, [whole for _, whole in wholes])
    if not programs:
        cause = msg(
            "it holds no source in {languages}. Hand in the program's sources, and not an archive "
            "of them or the compiled program.",
            languages=", ".join(
                e.name for e in found or languages.values() if e.extensions or found
            ),
        )
        raise file_error(path, cause)
    if len(meant := choose(programs, _short_name(problem))) > 1:
        raise AmbiguousProjectError(
            msg(
                "{path} holds several programs: {names}. Hand in only the files of the one that "
                "is to be graded.",
                path=path,
                names=_listed([each.entry for each in meant]),
            )
        )
    [program] = meant
    language, whole = next(each for each in wholes if each[1].project is program.project)
    own = _own_files(path, problem, whole, program)
    if not chosen and isinstance(project := whole.project, CProject):
        used = project.reached(whole.driver or program.entry) | {program.entry}
        if not any(project.is_source(n) and project.is_cpp(n) for n in used if n in own):
            in_c = language_of(Path("main.c"), languages)
            language = in_c if in_c and is_listed(problem, in_c) else language
    own = {whole.moved.get(name, name) for name in own}
    code = {name for name in files if is_code(name, languages)}
    entry = whole.moved.get(program.entry, program.entry)
    return Submission(
        files=files,
        entry=entry,
        language=language,
        path=path / entry,
        folder=path,
        is_project=True,
        left_out=tuple(sorted(n for n in code if n not in own or not is_code_in(language, n))),
    )


def _short_name(problem: Problem) -> str:
    """Return the name after which students call their files: `soma`, for `lista1:soma`."""
    return problem.name.rpartition(":")[2]


def _languages_of(names: Iterable[str], languages: Languages) -> list[Language]:
    """List the languages of some files. C is not listed beside C++, whose projects may hold it."""
    known = (language_of(Path(name.replace(".mjs", ".js")), languages) for name in names)
    found = {each.key: each for each in known if each}
    if any(name.endswith(".C") for name in names) and "cpp" in languages:
        found["cpp"] = languages["cpp"]
    suffixes = [suffix_of(each.source) for each in found.values()]
    return [e for e in found.values() if suffix_of(e.source) != ".c" or ".cpp" not in suffixes]


def _programs(problem: Problem, wholes: Sequence[Merged]) -> list[EntryCandidate]:
    """List the programs among which to choose. Without a start of its own, code is one library."""
    driven, name = [whole for whole in wholes if whole.driver], _short_name(problem)
    libraries = [each for whole in driven for each in library_in(whole.project, name)]
    if problem.task.needs_main and not libraries:
        libraries = [each for whole in wholes for each in programs_in(whole.project)]
        libraries = [each for each in libraries if each.project.starts(each.entry)] or libraries
    return libraries or [e for whole in wholes for e in library_in(whole.project, name)]


def _own_files(path: Path, problem: Problem, whole: Merged, program: EntryCandidate) -> set[str]:
    """Return the student's files that are part of the program: all but tests and other programs."""
    project, start = whole.project, whole.driver or program.entry
    own = {name for name in project.texts if name not in project.provided}
    needed = project.reached(start) | {program.entry}
    others = [name for name in own - needed if project.is_test(name)]
    if problem.task.needs_main:
        others += filter(project.starts, own - needed)
        folders = {posixpath.dirname(name) for name in others}
        apart = [each for each in folders if not any(is_within(name, each) for name in needed)]
        others += [name for name in own if any(is_within(name, each) for each in apart)]
    own -= set(others) - needed
    if rivals := rival_modules(project, own, needed if problem.task.needs_main else own):
        raise AmbiguousProjectError(
            msg(
                "{path} holds two versions of the same code: {names}. Hand in only the one that "
                "is to be graded.",
                path=path,
                names=_listed(rivals),
            )
        )
    return own


def _listed(names: Sequence[str]) -> str:
    return ", ".join([*sorted(names)[:_NAMES_SHOWN], *(["…"] if names[_NAMES_SHOWN:] else [])])
