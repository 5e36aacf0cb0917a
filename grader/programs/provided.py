"""A project with the files that the teacher provides, which replace the student's copies."""

import posixpath
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct, structs

from grader.languages.projects.base import Project, nearest, stem_of, suffix_of, without_txt
from grader.languages.projects.java import package_of
from grader.languages.projects.kinds import is_code_in, project_of, source_of
from grader.languages.projects.selection import C_HEADERS
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.language import Language
from grader.problem.drivers import MAIN_NAMES, find_drivers
from grader.problem.package import Problem
from grader.storage.text import clean_text, path_text

_SPARE_STEM = "submission"


class Merged(Struct, frozen=True, kw_only=True):
    """The student's files and the teacher's, as one project."""

    project: Project
    replaced: frozenset[str]  # The student's copies of the teacher's files.
    moved: dict[str, str]  # The student's own name for each file that had to get another.
    driver: str | None  # The teacher's file in which the program starts, if there is one.


def provided_files(problem: Problem, language: Language) -> dict[str, bytes]:
    """Return the problem's files for a language. main.cpp wins over main.c, where both would do."""
    folder = problem.included.folder_for(language)
    files = problem.included.files[folder] if folder is not None else {}
    in_cpp = {stem_of(name) for name in files if suffix_of(name) in language.extensions}
    is_cpp = suffix_of(language.source) == ".cpp"
    return {
        name: data
        for name, data in files.items()
        if not (is_cpp and suffix_of(name) == ".c" and stem_of(name) in in_cpp)
    }


def merged(
    problem: Problem, own: Mapping[str, bytes], language: Language, *, as_saved: bool = False
) -> Merged:
    """Put each provided file where the student's copies lie, or else beside the student's code."""
    given, files = provided_files(problem, language), dict(own)
    by_base = {_base(name): name for name in given}
    copies = {name: by_base[_base(name)] for name in own if _base(name) in by_base}
    sources = [n for n in own if is_code_in(language, n) and suffix_of(n) not in C_HEADERS]
    moved: dict[str, str] = {}
    if len(sources) == 1 and sources[0] in copies:  # Whatever its name, it is the student's work.
        del copies[sources[0]]
        _move(files, moved, sources[0], _SPARE_STEM + suffix_of(sources[0]))
    home = nearest("", [name for name in sources if name not in copies]) or ""
    placed: dict[str, bytes] = {}
    for name, data in given.items():
        its_copies = [copy for copy, of in copies.items() if of == name]
        if not is_code_in(language, name):
            places = [name, *its_copies]
        elif suffix_of(name) == ".java":
            like = its_copies[:1] or sources
            data = _in_the_students_package(data, [own[each] for each in like])
            places = [name]
        elif suffix_of(language.source) in (".c", ".cpp"):
            places = [name]
        else:
            beside = posixpath.dirname(nearest(home, its_copies) or home)
            is_beside_the_copy = its_copies and "/" in name
            places = [] if is_beside_the_copy else [posixpath.join(beside, name)]
            places += [copy for copy in its_copies if suffix_of(name) != ".go"]
        placed |= dict.fromkeys(places, data)
    files = {name: data for name, data in files.items() if name not in copies} | placed
    project = project_of(files, language, placed.keys(), as_saved=as_saved)
    driver, asked_for = _driver(project, given) if problem.task.needs_main else (None, ())
    left = [name for name in project.texts if name not in placed and project.is_source(name)]
    if driver and len(left) == 1 and project.reached(driver).isdisjoint(left):
        # The driver loads the student's file by a name, and the student chose another.
        fitting = [name for name in asked_for if suffix_of(name) == suffix_of(left[0])]
        if fitting:
            _move(
                files, moved, left[0], "/" + posixpath.join(posixpath.dirname(driver), fitting[0])
            )
            project = project_of(files, language, placed.keys(), as_saved=as_saved)
    return Merged(project=project, replaced=frozenset(copies), moved=moved, driver=driver)


def _move(files: dict[str, bytes], moved: dict[str, str], name: str, to: str) -> None:
    """Rename a file within its folder or, if `to` starts with a slash, from the top."""
    new = posixpath.join(posixpath.dirname(name), to).lstrip("/")
    files[new], moved[new] = files.pop(name), moved.pop(name, name)


def _base(name: str) -> str:
    return posixpath.basename(without_txt(name)).casefold()


def _in_the_students_package(data: bytes, like: list[bytes]) -> bytes:
    """Put a Java file that has no package in the one that an IDE made for the student."""
    packages = Counter(package_of(clean_text(each)) for each in like)
    text = clean_text(data)
    if len(packages) != 1 or "" in packages or package_of(text):
        return data
    return f"package {next(iter(packages))}; {text}".encode()


def _driver(project: Project, given: Mapping[str, bytes]) -> tuple[str | None, tuple[str, ...]]:
    """Find the provided file in which the program starts, and the missing files that it loads.

    It is called main, or else it uses the student's code, which does not use it.
    """
    own = [name for name in project.texts if name not in project.provided]
    loads = {_base(each.name): each.submission_names for each in find_drivers(given)}
    provided = [name for name in project.provided if name in project.texts]
    for name in sorted(provided, key=lambda name: stem_of(name).lower() not in MAIN_NAMES):
        if not project.starts(name):
            continue
        asked_for = loads.get(_base(name), ())
        uses_them = asked_for or not project.reached(name).isdisjoint(own)
        is_used = any(name in project.reached(each) for each in own)
        is_the_only_start = not (project.IS_SCRIPTED or any(map(project.starts, own)))
        if stem_of(name).lower() in MAIN_NAMES or (uses_them and not is_used) or is_the_only_start:
            return name, asked_for
    return None, ()


def with_provided(problem: Problem, submission: Submission) -> Source | None:
    """Return what the compiler is given, or None for one file that needs only files beside it."""
    language = submission.language
    given = provided_files(problem, language)
    if not (submission.has_several_files or any(is_code_in(language, n) for n in given)):
        return None
    entry = (
        path_text(submission.entry) if is_code_in(language, submission.entry) else language.source
    )
    own = {
        entry if name == submission.entry else name: data
        for name, data in submission.files.items()
        if name not in submission.left_out or _base(name) in map(_base, given)
    }
    whole = merged(problem, own, language, as_saved=submission.as_saved)
    links_files = suffix_of(language.source) in (".c", ".cpp") and problem.task.needs_main
    if not (submission.has_several_files or whole.driver or links_files):
        return None
    entry = whole.driver or next((new for new, old in whole.moved.items() if old == entry), entry)
    if entry not in whole.project.texts:  # It was admitted before the teacher provided its like.
        entry = next(name for name in whole.project.texts if _base(name) == _base(entry))
    source = source_of(whole.project, entry, language, submission.source)
    assert source.layout
    names = {new: whole.moved.get(old, old) for new, old in source.layout.own_names.items()}
    return structs.replace(source, layout=structs.replace(source.layout, own_names=names))
