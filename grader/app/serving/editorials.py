"""A problem's editorial, for when the jury opens it."""

from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from grader.app.session import Session
from grader.judging.opening import test_files
from grader.model.progress import Progress
from grader.problem.package import Problem, inside
from grader.statements.html import html_fragment
from grader.statements.sheets import read_sheet, solution_sheet
from grader.statements.sources import choose_source, find_sources


class Editorial(Struct, frozen=True):
    text: Markup
    pdfs: dict[str, Path]


def has_editorial(problem: Problem) -> bool:
    if problem.exercise:
        return bool(problem.exercise.solution)
    return any(each.format in ("md", "pdf") for each in find_sources(problem, editorial=True))


def read_editorial(session: Session, problem: Problem, language: str) -> Editorial:
    """Render a package's `solution/`, or an exercise's solution. Raises InputError."""
    if problem.exercise:
        sheet = solution_sheet(problem, problem.exercise.solution, language, session.languages)
        return Editorial(Markup(html_fragment(sheet)), {})
    sources, text = find_sources(problem, editorial=True), Markup()
    if any(each.format == "md" for each in sources):
        source = choose_source(problem, language, Progress(), editorial=True)
        with test_files(session, problem, samples_only=True) as data:
            text = Markup(html_fragment(read_sheet(problem, source, data.files, session.languages)))
    pdfs = (each.path for each in sources if each.format == "pdf")
    return Editorial(text, {path.name: inside(problem.folder, path) for path in pdfs})
