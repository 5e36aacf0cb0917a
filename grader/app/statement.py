"""The use case of `grader statement`: from names and paths to a page or a booklet."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.app.options import PathLike
from grader.app.session import Session
from grader.judging.opening import test_files
from grader.judging.public_inputs import inputs_zip
from grader.model.errors import InputError
from grader.model.findings import Finding
from grader.model.letters import letter
from grader.model.messages import NO_MESSAGE, msg
from grader.model.progress import Progress
from grader.problem.exercises.model import Exercise
from grader.problem.package import Problem
from grader.statements.document import Sheet
from grader.statements.html import html_page
from grader.statements.pdf import pdf_bytes, require_typst
from grader.statements.sheets import examples_sheet, read_sheet, solution_sheet
from grader.statements.sources import choose_source, find_sources, nearest_language, normal_code
from grader.storage.files import write_atomically
from grader.workspace.folders import find_path
from grader.workspace.lists import is_list, name_of, title_of_list


class WrittenStatement(Struct, frozen=True):
    paths: list[Path]  # The page, and then exercises' PDF statements or the public inputs.
    findings: list[Finding]


def write_statement(
    names: Sequence[PathLike],
    out: Path | None,
    *,
    language: str,
    title: str | None,
    editorial: bool,
    progress: Progress,
) -> WrittenStatement:
    as_pdf = out is not None and _is_pdf(out)
    with Session(progress) as session:
        problems = [each for name in names for each in session.read_all(name)]
        stem = problems[0].name if len(problems) == 1 else "booklet"
        if len(names) == 1 and is_list(listed := find_path(session.workspace, names[0])):
            stem, title = name_of(listed), title or _title(listed, language)
        pdfs = [None if editorial else _only_pdf(each, language) for each in problems]
        if len(pdfs) == 1 and pdfs[0] and not title and (as_pdf or not out):
            return _write({out or Path(f"{stem}.pdf"): pdfs[0].read_bytes()}, problems, [])
        if as_pdf:
            require_typst()
        path = out or Path(f"{stem}-solution.html" if editorial else f"{stem}.html")
        copies = [
            pdf and path.with_name(f"{path.stem}-{letter(number)}.pdf")
            for number, pdf in enumerate(pdfs)
        ]
        sheets = [
            _sheet(session, problem, language, copy, editorial=editorial)
            for problem, copy in zip(problems, copies, strict=True)
        ]
        files = {path: pdf_bytes(sheets, title) if as_pdf else html_page(sheets, title).encode()}
        files |= {
            copy: pdf.read_bytes() for copy, pdf in zip(copies, pdfs, strict=True) if copy and pdf
        }
        for problem in problems:
            if problem.task.takes_answers and not editorial:
                files[path.with_name(f"{problem.name}-inputs.zip")] = inputs_zip(session, problem)
    return _write(files, problems, [each for sheet in sheets for each in sheet.text.findings])


def _write(
    files: dict[Path, bytes], problems: Sequence[Problem], findings: list[Finding]
) -> WrittenStatement:
    for target in files:
        _refuse_a_source(target, problems)
    for target, data in files.items():
        write_atomically(target, data)
    return WrittenStatement([*files], findings)


def _is_pdf(out: Path) -> bool:
    if out.suffix.lower() not in (".html", ".htm", ".pdf") or out.is_dir():
        raise InputError(msg("--out must name a .html or .pdf file, not '{path}'.", path=out))
    return out.suffix.lower() == ".pdf"


def _title(listed: Path, language: str) -> str | None:
    node = title_of_list(listed)
    if node.is_map and (codes := [*node.entries()]):
        node = node[nearest_language(language, codes) or codes[0]]
    return node.text() if node else None


def _only_pdf(problem: Problem, language: str) -> Path | None:
    """Find the PDF statement of an exercise that has none in Markdown."""
    sources = find_sources(problem, editorial=False) if problem.exercise else []
    if not sources or any(each.format == "md" for each in sources):
        return None
    paths = {each.language: each.path for each in sources}
    return paths[nearest_language(language, [*paths]) or min(paths)]


def _refuse_a_source(target: Path, problems: Sequence[Problem]) -> None:
    sources = (path for each in problems if each.exercise for path in each.exercise.sources)
    if target.exists() and any(map(target.samefile, sources)):
        raise InputError(
            msg("{path} is the problem itself. Name another file with --out.", path=target)
        )


def _sheet(
    session: Session, problem: Problem, language: str, pdf: Path | None, *, editorial: bool
) -> Sheet:
    exercise = problem.exercise
    if exercise and editorial:
        return _solution(session, problem, exercise, language)
    if exercise and (pdf or not exercise.statement_files):
        note = msg("The statement is in the file {name}.", name=pdf.name) if pdf else NO_MESSAGE
        if not pdf:
            cause = msg(
                "it has no statement, so students see only its examples. Give one in 'statement'."
            )
            session.progress.warn(exercise.settings.at(cause))
        with test_files(session, problem, samples_only=True) as data:
            code = normal_code(language)
            return examples_sheet(problem, code, note, data.files, session.languages)
    source = choose_source(problem, language, session.progress, editorial=editorial)
    with test_files(session, problem, samples_only=True) as data:
        return read_sheet(problem, source, data.files, session.languages)


def _solution(session: Session, problem: Problem, exercise: Exercise, language: str) -> Sheet:
    if not exercise.solution:
        session.progress.warn(exercise.settings.at(msg("it has no solution to show.")))
    return solution_sheet(problem, exercise.solution, normal_code(language), session.languages)
