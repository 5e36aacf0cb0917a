"""Putting the pages in the output folder."""

import time
import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.output_folder import OutputFolder
from grader.classroom.pages.content import PageContent, PageKeys, content_of
from grader.classroom.pages.naming import group_zip_names, page_names, zip_names
from grader.classroom.pages.rendering import PageRenderer, ShownMatch
from grader.classroom.pages.tidying import ALIKE, FEEDBACK, STUDENTS, remove_other_pages
from grader.feedback.listing import ListingCache
from grader.grading.attempts import Attempt
from grader.grading.gradebook import Gradebook, Row
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.similarity.search import SimilarityMatch
from grader.storage.files import digest, replacing
from grader.storage.memos import value_key

INDEX, FEEDBACK_ZIP = "index.html", "feedback.zip"


def write_pages(
    book: Gradebook,
    matches: Sequence[SimilarityMatch[Attempt]],
    out: Path,
    progress: Progress,
    *,
    shares_repairs: bool = False,
) -> None:
    """Write the index, each student's pages, feedback.zip and the pages of alike sources."""
    content = content_of(book, shares_repairs=shares_repairs)
    unused = PageKeys(b"", {row.student.key: b"" for row in book.rows})  # Nothing is on record.
    write_changed_pages(content, unused, matches, OutputFolder(out), progress, None)


def write_changed_pages(
    content: PageContent,
    keys: PageKeys,
    matches: Sequence[SimilarityMatch[Attempt]],
    folder: OutputFolder,
    progress: Progress,
    listings: ListingCache | None,
) -> None:
    """Write what `write_pages` does, but for the pages that the folder has already.

    One student's results are in memory at a time. The index is replaced once all that it links to
    is there, and old pages go only after that."""
    book, out = content.book, folder.path
    students = [row.student for row in book.rows]
    names = page_names(students)
    zipped = zip_names(students, names)
    pairs = [ShownMatch(_pair_name(each), each) for each in matches]
    pages = PageRenderer(content, names, pairs, listings or ListingCache())
    writing, total = msg("Writing the pages"), len(students) + len(pairs)
    with replacing(out / FEEDBACK_ZIP) as partial, zipfile.ZipFile(partial, "w") as archive:
        for done, row in enumerate(book.rows):
            progress.step(writing, done, total)
            student = row.student.key
            own = _write_student(pages, row, names[student], keys.of_students[student], folder)
            archive.writestr(_entry(zipped[student]), own, compresslevel=1)
        rows = {row.student.key: row for row in book.rows}
        for name, members in group_zip_names(students).items():
            archive.writestr(_entry(name), pages.group([rows[key] for key in members]))
    for done, pair in enumerate(pairs, len(students)):
        progress.step(writing, done, total)
        sides = [keys.of_students[each.student] for each in (pair.match.first, pair.match.second)]
        key = value_key(sides, links := pages.links_of_pair(pair.match))
        if not folder.keeps(name := f"{ALIKE}/{pair.page}", key):
            folder.write(name, key, pages.pair(pair.match, links).encode())
    with replacing(out / INDEX) as partial, partial.open("w", encoding="utf-8") as stream:
        stream.writelines(pages.index())
    folder.note(FEEDBACK_ZIP)
    folder.note(INDEX)
    remove_other_pages(out, folder.files)


def _write_student(
    pages: PageRenderer, row: Row, name: str, key: bytes, folder: OutputFolder
) -> bytes:
    """Write a student's two pages if need be, and return the one that is for them."""
    teachers_name, own_name = f"{STUDENTS}/{name}", f"{FEEDBACK}/{name}"
    teachers_key = value_key(key, links := pages.links_of_student(row))
    if folder.keeps(teachers_name, teachers_key) and folder.keeps(own_name, key):
        pages.count_in_index(row)
        return (folder.path / own_name).read_bytes()
    teachers, own = (page.encode() for page in pages.student(row, links))
    folder.write(teachers_name, teachers_key, teachers)
    folder.write(own_name, key, own)
    return own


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
