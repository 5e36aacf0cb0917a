"""A package's own solutions, read as submissions."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from grader.languages.sources import language_named
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.language import CPYTHON, PYPY, Language
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.problem.package import Problem, unsupported_error
from grader.programs.included import require_driver, with_included
from grader.programs.jury import JuryProgram, as_jury_program
from grader.programs.reading import Languages, filled_in, read_program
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
    read = read_program(problem, path, languages, chosen, entry)
    require_driver(problem, read.language)
    source = filled_in(problem, read)
    files, name = dict(source.beside), str(source.path.relative_to(source.folder or path.parent))
    name = source.language.source if name in files else name  # Ours, for a folder of scripts.
    files[name] = read.saved if read.saved and read.text == source.text else source.text.encode()
    return Submission(
        files=files, entry=name, language=source.language, path=source.path, folder=source.folder
    )


def read_reference(problem: Problem, path: Path, languages: Languages) -> JuryProgram | None:
    """Read the solution that gives the tests' answers, if the task type has answers."""
    if not problem.task.has_answers:
        return None
    if not problem.task.runs_plainly:  # A reference that is run in another way gives wrong answers.
        raise unsupported_error(path, msg("a plan and the type {name}", name=problem.task.name))
    source = with_included(problem, read_solution(problem, path, languages).source)
    return as_jury_program(source, problem.file_names)


def solutions_for_timeouts(problem: Problem, languages: Languages) -> tuple[Submission, ...]:
    """Read the accepted solutions that can show a TLE not to be the student's fault.

    Those are the ones in Python, or all where the task type can deadlock. A fault among them stops
    no judging.
    """
    from grader.problem.solutions import find_solutions, read_listing  # It is slow to load.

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
