"""All that a class's pages are made from, and keys that change whenever any of it does."""

from msgspec import Struct, structs

from grader.feedback.samples import SampleText, sample_texts
from grader.grading.gradebook import Gradebook, Row
from grader.model.messages import reader_language
from grader.storage.memos import value_key


class PageContent(Struct, frozen=True, kw_only=True):
    """Pages read nothing but this and the similar pairs, so a new field is in their keys too."""

    book: Gradebook
    language: str
    samples: list[dict[int, SampleText]]  # For each column.
    shares_repairs: bool


class PageKeys(Struct, frozen=True):
    common: bytes  # Of what is on every page.
    of_students: dict[str, bytes]  # Of that and a row, with its results and sources.


def content_of(book: Gradebook, *, shares_repairs: bool) -> PageContent:
    return PageContent(
        book=book,
        language=reader_language(),
        samples=[sample_texts(each.suite, hides_input=each.hides_input) for each in book.columns],
        shares_repairs=shares_repairs,
    )


def keys_of(content: PageContent) -> PageKeys:
    book = content.book
    # A student's pages show only their own row, which has their skipped files too.
    shared = structs.asdict(book) | dict.fromkeys(("rows", "skipped", "result_of", "texts_of"))
    common = value_key(structs.asdict(content) | {"book": shared})
    return PageKeys(common, {row.student.key: _row_key(book, row, common) for row in book.rows})


def _row_key(book: Gradebook, row: Row, common: bytes) -> bytes:
    fetched = [
        value_key(
            book.result_of(attempt),
            [*book.texts_of(attempt).items()],
            # It is shown in this machine's time zone.
            attempt.origin.time and attempt.origin.time.astimezone().isoformat(),
        )
        for mark in row.marks
        for attempt in mark.attempts
    ]
    return value_key(common, row, fetched)
