"""A package's own solutions, read as submissions."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from grader.languages.sources import language_named, language_of
from grader.languages.submission import Submission
from grader.model.errors import InputError, file_error
from grader.model.language import ANSWERS, CPYTHON, PYPY, Language
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.problem.package import Problem, inside, unsupported_error
from grader.programs.dependencies import files_at
from grader.programs.included import require_driver, with_included
from grader.programs.jury import JuryProgram, as_jury_program
from grader.programs.reading import Languages, filled_in, read_program
from grader.programs.scripts import SCRIPTS
from grader.storage.cache import cache_folder
from grader.storage.files import read_capped
from grader.storage.yamlfile import absent

if TYPE_CHECKING:
    from grader.problem.solutions import Solution

_ASKS_FOR_PYPY = lazy_pattern(r"#!.*\bpypy")


def read_solution(
    problem: Problem,
    path: Path,
    languages: Languages,
    chosen: Language | None = None,
    entry: str | None = None,
) -> Submission:
    """Read a file or a folder, with the problem's constants filled in."""
    if problem.task.takes_answers and (answers := _own_answers(problem, path, languages)):
        return answers
    if problem.exercise and path.is_dir():
        from grader.programs.projects import read_project_at  # Few problems need it.

        return read_project_at(problem, languages, path, chosen)
    read = read_program(problem, path, languages, chosen, entry)
    require_driver(problem, read.language)
    source = filled_in(problem, read)
    files, name = dict(source.beside), str(source.path.relative_to(source.folder or path.parent))
    name = source.language.source if name in files else name  # Ours, for a folder of scripts.
    files[name] = read.saved if read.saved and read.text == source.text else source.text.encode()
    return Submission(
        files=files, entry=name, language=source.language, path=source.path, folder=source.folder
    )


def _own_answers(problem: Problem, path: Path, languages: Languages) -> Submission | None:
    """Read a solution that is files of answers. Return None if it is a program."""
    from grader.problem.answer_names import is_named_as_an_answer
    from grader.programs.answer_files import MAX_ANSWERS_MIB, as_answers
    from grader.storage.unpacked import as_folder

    unpacked = as_folder(path, cache_folder())
    top = unpacked.folder if unpacked.folder.is_dir() else unpacked.folder.parent
    paths = {str(file.relative_to(top)): file for file in files_at(unpacked.folder)}
    has_code = any(language_of(file, languages) or file.name in SCRIPTS for file in paths.values())
    if not paths or (has_code and not any(map(is_named_as_an_answer, paths))):
        return None
    bounds = problem.folder if top.is_relative_to(problem.folder) else top.resolve()
    files = {
        n: read_capped(inside(bounds, file), MAX_ANSWERS_MIB * MIB) for n, file in paths.items()
    }
    return as_answers(path, files)


def read_reference(problem: Problem, path: Path, languages: Languages) -> JuryProgram | None:
    """Read the solution that gives the tests' answers, if the task type has answers."""
    if not problem.task.has_answers and problem.output_validator:
        return None
    if not problem.task.runs_plainly:  # A reference that is run in another way gives wrong answers.
        raise unsupported_error(path, msg("a plan and the type {name}", name=problem.task.name))
    if (solution := read_solution(problem, path, languages)).language == ANSWERS:
        raise file_error(
            path, msg("a plan's reference must be a program, which gives the answers.")
        )
    return as_jury_program(with_included(problem, solution.source), problem.file_names)


def solutions_for_timeouts(problem: Problem, languages: Languages) -> tuple[Submission, ...]:
    """Read the accepted solutions that can show a TLE not to be the student's fault.

    Those are the ones in Python, or all where the task type can deadlock. A fault among them stops
    no judging.
    """
    from grader.problem.solutions import find_solutions, read_listing  # It is slow to load.

    if problem.task.takes_answers:
        return ()
    try:
        listing = read_listing(problem.folder)
    except InputError:
        listing = absent(problem.folder)
    accepted = (each for each in find_solutions(problem, listing) if each.expected == "AC")
    return tuple(
        each
        for each in readable_solutions(problem, languages, accepted).values()
        if problem.task.can_deadlock or each.language.key in (CPYTHON, PYPY)
    )


def readable_solutions(
    problem: Problem, languages: Languages, solutions: Iterable["Solution"]
) -> dict[str, Submission]:
    """Return the solutions by name, leaving out those that cannot be read."""
    found = {}
    for each in solutions:
        try:
            chosen = language_named(each.language, languages) if each.language else None
            read = read_solution(problem, each.path, languages, chosen, each.entry)
        except InputError:
            continue
        asks = read.language.key == CPYTHON and _ASKS_FOR_PYPY.match(read.source.text)
        if asks and PYPY in languages:
            read = structs.replace(read, language=languages[PYPY])
        found[each.name] = read
    return found
