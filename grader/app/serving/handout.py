"""All that a student may see of a problem's folder."""

from collections.abc import Mapping
from pathlib import Path

from markupsafe import Markup
from msgspec import Struct

from grader.context import Context
from grader.judging.opening import test_files
from grader.judging.public_inputs import inputs_zip
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.problem.cases import FILES_FOLDER, SAMPLE
from grader.problem.package import Problem, inside
from grader.statements.html import html_fragment, stylesheet
from grader.statements.sheets import examples_sheet, read_sheet
from grader.statements.sources import choose_source, find_sources

LANGUAGES = ("en", "pt")


class Handout(Struct, frozen=True):
    """A problem's statements, and its files for downloading."""

    statements: dict[str, Markup]  # By the reader's language; empty with no Markdown.
    files: dict[str, Path]  # The PDF statements and the attachments, by name.
    provided: dict[str, bytes] = {}  # The files of an exercise's `include`, by name.
    inputs: dict[str, bytes] = {}  # The zip of a submit-answer problem's inputs, by its name.


def statement_style() -> bytes:
    """Return the CSS that a Handout's statements need."""
    return stylesheet().encode()


def read_handout(context: Context, problem: Problem) -> Handout:
    """Render the statements. A fault in one is a warning, since judging can still go on."""
    with test_files(context, problem, samples_only=True) as data:
        try:
            statements = _statements(context, problem, data.files)
        except InputError as error:
            context.progress.warn(error.message)
            statements = {}
    files = _files(problem)
    if not statements and not files:
        context.progress.warn(msg("Students will see no statement. Add one in Markdown or PDF."))
    if problem.exercise:
        statements = statements or _examples(context, problem, data.files)
        files |= _files_of_examples(data.files)
    given = problem.exercise.published_files if problem.exercise else {}
    provided = {name: data for name, data in given.items() if name.isprintable()}
    inputs = {}
    if problem.task.takes_answers:
        inputs[f"{problem.name}-inputs.zip"] = inputs_zip(context, problem)
    return Handout(statements, files, provided, inputs)


def _examples(context: Context, problem: Problem, files: Mapping[str, str]) -> dict[str, Markup]:
    """Render the examples of an exercise that has no Markdown, with their arguments and files."""
    pdfs = [each for each in find_sources(problem, editorial=False) if each.format == "pdf"]
    note = msg("The statement is not here. Ask your instructor for it.")
    if pdfs:
        note = msg("The statement is in the file {name}.", name=pdfs[0].path.name)
    try:
        sheets = [examples_sheet(problem, k, note, files, context.languages) for k in LANGUAGES]
    except InputError:  # They are too long. The page then shows the start of each.
        return {}
    return {sheet.language: Markup(html_fragment(sheet)) for sheet in sheets}


def _files_of_examples(files: Mapping[str, str]) -> dict[str, Path]:
    """List the files that the examples give a program, by names such as `1/notas.txt`."""
    return {
        name.removeprefix(f"{SAMPLE}/").replace(FILES_FOLDER, "/", 1): Path(path)
        for name, path in files.items()
        if name.startswith(f"{SAMPLE}/") and FILES_FOLDER in name and name.isprintable()
    }


def _statements(context: Context, problem: Problem, files: Mapping[str, str]) -> dict[str, Markup]:
    if not any(source.format == "md" for source in find_sources(problem, editorial=False)):
        return {}
    statements = {}
    for language in LANGUAGES:
        source = choose_source(problem, language, context.progress, editorial=False)
        sheet = read_sheet(problem, source, files, context.languages)
        for finding in sheet.text.findings:
            context.progress.warn(finding.message)
        statements[language] = Markup(html_fragment(sheet))
    return statements


def _files(problem: Problem) -> dict[str, Path]:
    sources = find_sources(problem, editorial=False)
    files = {source.path.name: source.path for source in sources if source.format == "pdf"}
    attachments = problem.folder / "attachments"
    for path in sorted(inside(problem.folder, attachments).rglob("*")):
        name = path.relative_to(attachments).as_posix()
        if path.is_file() and name.isprintable() and "/." not in f"/{name}":
            files.setdefault(name, path)
    return {name: inside(problem.folder, path) for name, path in files.items()}
