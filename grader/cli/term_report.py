"""A term's grades, at a terminal."""

from collections.abc import Sequence
from pathlib import Path

from grader.cli.terminal import shortened, table, wrapped
from grader.grading.sheets.filling import some_of
from grader.grading.term import ListGrade, TermBook, TermRow
from grader.model.messages import msg

_ROWS_SHOWN = 60
_COLUMNS_SHOWN = 6
_HEADING_ROOM = 10


def term_lines(book: TermBook, files: Sequence[Path]) -> list[str]:
    lines = [*_table(book), ""] if 0 < len(book.rows) <= _ROWS_SHOWN else []
    withheld: dict[str, list[str]] = {}
    for row in (row for row in book.rows if row.total is None):
        for each, grade in zip(book.rules.lists, row.grades, strict=True):
            if grade and grade.points is None and each.weight:
                withheld.setdefault(f"{each.title}: {grade.why}", []).append(_named(row))
    if withheld:
        lines += wrapped(msg("Ungraded, which is not a zero, until you settle this:"))
        for why, names in withheld.items():
            lines += wrapped(f"{some_of(names)}. {why}", "  ")
        lines.append("")
    written = msg("Spreadsheets: {names}", names=", ".join(map(str, files)))
    return [*lines, *wrapped(written, break_words=False)]


def _table(book: TermBook) -> list[str]:
    lists = book.rules.lists if len(book.rules.lists) <= _COLUMNS_SHOWN else []
    headings = [shortened(each.title, _HEADING_ROOM) for each in lists]
    rows = [
        [
            _named(row),
            *(_cell(row.grades[at], at in row.dropped) for at in range(len(lists))),
            _cell(ListGrade(row.total), False),
        ]
        for row in book.rows
    ]
    header = [str(msg("student")), *headings, str(msg("total"))]
    key = msg("A dash is for nothing handed in, and brackets are for a dropped grade.")
    return [*table([header, *rows], right=range(1, len(lists) + 2)), *wrapped(key, "  ")]


def _cell(grade: ListGrade | None, is_dropped: bool) -> str:
    if not grade or grade.points is None:
        return str(msg("ungraded"))
    is_empty = grade.is_missing and not grade.is_changed
    text = "-" if is_empty else str(msg("{score}", score=grade.points))
    return f"({text})" if is_dropped else text


def _named(row: TermRow) -> str:
    return f"{row.student.name} ({row.student.id})" if row.student.id else row.student.name
