"""A statement as students will read it, before it is saved."""

import tempfile
from pathlib import Path

from markupsafe import Markup
from msgspec import Struct, structs

from grader.app.session import Session
from grader.judging.task_types import TASK_TYPES
from grader.model.errors import InputError
from grader.model.messages import Message, reader_language
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.statement import read_statements
from grader.problem.reading import read_problem
from grader.statements.html import html_fragment
from grader.statements.sheets import read_sheet
from grader.statements.sources import find_sources
from grader.storage.files import write_atomically
from grader.storage.yamlfile import absent


class StatementPreview(Struct, frozen=True):
    html: Markup
    faults: list[Message]


def preview(session: Session, title: str, text: str, images: Path | None) -> StatementPreview:
    """Render Markdown whose images are in the folder `images`."""
    with tempfile.TemporaryDirectory(prefix="grader-") as work:
        top, node = Path(work).resolve(), absent(Path("statement")).with_value(f"{text}\n")
        try:
            files, titles = read_statements(node, ExerciseFolder(images or top), look_around=False)
            for name, data in files.items():
                write_atomically(top / "statement" / name, data)
            write_atomically(top / "problem.yaml", b"problem_format_version: 2025-09\n")
            problem = read_problem(top, session.settings, [t.traits for t in TASK_TYPES.values()])
            titles = {reader_language(): title or next(iter(titles.values()), "…")}
            problem = structs.replace(problem, titles=titles)
            sources = [e for e in find_sources(problem, editorial=False) if e.format == "md"]
            sheets = [read_sheet(problem, each, {}, session.languages) for each in sources]
        except InputError as error:
            sheets, faults = [], [error.message]
        else:
            faults = [finding.message for sheet in sheets for finding in sheet.text.findings]
        html = "".join(html_fragment(structs.replace(each, limits=None)) for each in sheets)
        for file in top.glob("statement/*.md"):
            faults = [fault.replacing(str(file), "Markdown") for fault in faults]
    return StatementPreview(Markup(html), faults)
