"""Reading a statement or an editorial, with the problem's title, limits and samples."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec import structs

from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.limits import RunLimits, with_allowance
from grader.model.messages import Message, joined
from grader.problem.exercises.origins import relocated, relocated_finding
from grader.problem.package import Problem, is_listed
from grader.statements.document import Element, Sheet, Text
from grader.statements.exercises import plain_text, solution_text, with_example_details
from grader.statements.functions import with_declarations
from grader.statements.markdown import read_markdown
from grader.statements.rules import rules_remarks
from grader.statements.samples import read_samples, visible
from grader.statements.sources import StatementSource, nearest_language


def read_sheet(
    problem: Problem,
    source: StatementSource,
    files: Mapping[str, str],
    languages: Mapping[str, Language],
) -> Sheet:
    """Read one Markdown text of a problem. `files` is TestFiles.files."""
    with _naming_own_files(problem):
        text = read_markdown(source, problem, read_samples(files))
    if problem.exercise:
        findings = tuple(relocated_finding(problem, each) for each in text.findings)
        text = with_example_details(text, problem.exercise, files, source.language)
        text = structs.replace(text, findings=findings)
    return _sheet(problem, text, source.language, languages, editorial=source.editorial)


def examples_sheet(
    problem: Problem,
    language: str,
    note: Message,
    files: Mapping[str, str],
    languages: Mapping[str, Language],
) -> Sheet:
    """Make the sheet of an exercise that has no Markdown: any `note`, and its examples."""
    assert problem.exercise
    start = [Element("p", (visible(note.render(language)),))] if note else []
    with _naming_own_files(problem):
        text = plain_text(*start, *read_samples(files))
    text = with_example_details(text, problem.exercise, files, language)
    return _sheet(problem, text, language, languages, editorial=False)


def solution_sheet(
    problem: Problem, solution: Path | None, language: str, languages: Mapping[str, Language]
) -> Sheet:
    """Make an exercise's editorial, which is the source of its solution."""
    text = solution_text(solution) if solution else plain_text()
    return _sheet(problem, text, language, languages, editorial=True)


@contextmanager
def _naming_own_files(problem: Problem) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(relocated(problem, error.message)) from None


def _sheet(
    problem: Problem,
    text: Text,
    language: str,
    languages: Mapping[str, Language],
    *,
    editorial: bool,
) -> Sheet:
    if problem.task.takes_calls and not editorial:
        text = with_declarations(text, problem, language, languages)
    limits = with_allowance(problem.limits, None)
    allowances: dict[RunLimits, list[str]] = {}
    for key, allowance in problem.allowances.items():
        granted = with_allowance(problem.limits, allowance)
        if key in languages and granted != limits and is_listed(problem, languages[key]):
            allowances.setdefault(granted, []).append(languages[key].name)
    remarks = [problem.task.remark, *problem.file_names.remarks]
    return Sheet(
        title=visible(_title(problem, language)),
        language=language,
        editorial=editorial,
        remark=joined([*filter(None, remarks), *rules_remarks(problem.rules)], " "),
        limits=None if problem.task.takes_answers else limits,
        allowances={} if problem.task.takes_answers else allowances,
        text=text,
        shows_calls=problem.task.takes_calls,
    )


def _title(problem: Problem, language: str) -> str:
    known = list(problem.titles)
    code = nearest_language(language, known) or nearest_language("en", known)
    return problem.titles[code or known[0]] if known else problem.name
