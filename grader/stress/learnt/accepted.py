"""The programs that are known to pass a problem's tests."""

from collections.abc import Sequence

from msgspec import Struct

from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.language import ANSWERS
from grader.problem.package import Problem
from grader.problem.solutions import find_solutions, read_listing
from grader.programs.reading import Languages
from grader.programs.solutions import readable_solutions
from grader.storage.yamlfile import absent
from grader.testdata.plan import has_plan, read_plan


class AcceptedPrograms(Struct, frozen=True):
    """No two of them are the same but for their spacing."""

    jury: Sequence[Submission]  # The reference first. An exercise has only its solution.
    classmates: Sequence[Submission]


def accepted_programs(
    problem: Problem, languages: Languages, classmates: Sequence[Submission]
) -> AcceptedPrograms:
    jury = {_essence(each): each for each in _jury(problem, languages)}
    others = {key: each for each in classmates if (key := _essence(each)) not in jury}
    return AcceptedPrograms([*jury.values()], [*others.values()])


def _jury(problem: Problem, languages: Languages) -> list[Submission]:
    """Read the accepted solutions. Where none is named the reference, it is one in C or C++, which
    is quick and can be checked for undefined behaviour."""
    if not problem.format.has_settings:
        return []
    try:
        listing = read_listing(problem.folder)
        named = read_plan(problem).reference if has_plan(problem.folder) else None
    except InputError:  # Judging goes on without them, and `verify` reports it.
        listing, named = absent(problem.folder), None
    accepted = (each for each in find_solutions(problem, listing) if each.expected == "AC")
    read = readable_solutions(problem, languages, accepted).values()
    return sorted(
        (each for each in read if each.language != ANSWERS),
        key=lambda each: (
            (each.folder or each.path) != named,
            each.path.stem != "reference",
            not each.language.sanitize,
        ),
    )


def _essence(program: Submission) -> str:
    return "".join("".join(program.texts.values()).split())
