"""Putting the pages in the output folder."""

import time
import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.pages.naming import group_zip_names, page_names, zip_names
from grader.classroom.pages.rendering import PageRenderer, ShownMatch
from grader.classroom.pages.tidying import remove_other_pages, remove_partials
from grader.grading.attempts import Attempt
from grader.grading.gradebook import Gradebook
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.similarity.search import SimilarityMatch
from grader.storage.files import digest, replacing, write_atomically

INDEX, FEEDBACK_ZIP = "index.html", "feedback.zip"
STUDENTS, ALIKE, FEEDBACK = "students", "alike", "feedback"


def write_pages(
    book: Gradebook,
    matches: Sequence[SimilarityMatch[Attempt]],
    out: Path,
    progress: Progress,
    *,
    shares_repairs: bool = False,
) -> None:
    """Write the index, each student's pages, feedback.zip and the pages of alike sources.

    One student's results are in memory at a time. The index is replaced once all that it links to
    is there, and old pages go only after that."""
    for folder in (STUDENTS, ALIKE, FEEDBACK):
        remove_partials(out / folder)
    students = [row.student for row in book.rows]
    names = page_names(students)
    zipped = zip_names(students, names)
    pairs = [ShownMatch(_pair_name(each), each) for each in matches]
    pages = PageRenderer(book, names, pairs, shares_repairs=shares_repairs)
    writing, total = msg("Writing the pages"), len(students) + len(pairs)
    with replacing(out / FEEDBACK_ZIP) as partial, zipfile.ZipFile(partial, "w") as archive:
        for done, row in enumerate(book.rows):
            progress.step(writing, done, total)
            teachers, own = (page.encode() for page in pages.student(row))
            write_atomically(out / STUDENTS / names[row.student.key], teachers)
            write_atomically(out / FEEDBACK / names[row.student.key], own)
            archive.writestr(_entry(zipped[row.student.key]), own)
        rows = {row.student.key: row for row in book.rows}
        for name, members in group_zip_names(students).items():
            archive.writestr(_entry(name), pages.group([rows[key] for key in members]))
    for done, pair in enumerate(pairs, len(students)):
        progress.step(writing, done, total)
        write_atomically(out / ALIKE / pair.page, pages.pair(pair.match).encode())
    with replacing(out / INDEX) as partial, partial.open("w", encoding="utf-8") as stream:
        stream.writelines(pages.index())
    for folder in (STUDENTS, FEEDBACK):
        remove_other_pages(out / folder, set(names.values()))
    remove_other_pages(out / ALIKE, {pair.page for pair in pairs})


def _pair_name(match: SimilarityMatch[Attempt]) -> str:
    first, second = match.first, match.second
    key = digest(
        first.problem, first.student, first.origin.path, second.student, second.origin.path
    )
    return f"{key[:16]}.html"


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name, time.localtime()[:6])
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
    return entry
