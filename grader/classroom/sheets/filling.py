"""The teacher's own sheet, with the grades in it."""

import math
from decimal import ROUND_HALF_UP, Decimal

from msgspec import structs

from grader.classroom.gradebook import Gradebook, Row
from grader.classroom.sheets.lms import LmsSheet
from grader.classroom.sheets.tables import Table, as_text, cell
from grader.model.messages import Message, msg
from grader.model.progress import Progress

_NAMES_SHOWN = 20


def filled(sheet: LmsSheet, book: Gradebook, name: str, progress: Progress) -> Table:
    """A cell that gets no grade stays as it was, which in a new download is blank."""
    listed = {entry.id for entry in sheet.entries}
    own = {row.student.id: row for row in book.rows if row.student.lms is sheet.lms}
    outside = [
        row
        for row in book.rows
        if (row.student.lms is not sheet.lms or row.student.id not in listed) and _took_part(row)
    ]
    # Work that is nobody's in the sheet may be that of one who seems to have handed in nothing.
    stray = any(each.unsettled and each.student is None for each in book.leftovers) or any(
        row.student.lms is not sheet.lms for row in outside
    )
    rows = [list(row) for row in sheet.table.rows]
    ungraded, unsettled, doubtful, kept, unscaled, over = (list[str]() for _ in range(6))
    for entry in sheet.entries:
        cells, row = rows[entry.row], own.get(entry.id)
        for at in sheet.typed:
            if at is not None and at < len(cells):
                cells[at] = as_text(cells[at])
        if row is None or row.total is None:
            ungraded.append(entry.name)
        elif row.unsettled and not row.override:
            unsettled.append(entry.name)
        elif not _took_part(row) and cell(cells, sheet.grade) not in ("", "-"):
            kept.append(entry.name)
        elif not _took_part(row) and stray:
            doubtful.append(entry.name)
        else:
            grade = row.total
            if entry.maximum and 0 < book.max_total < math.inf:
                grade = row.total * entry.maximum / book.max_total
            else:
                unscaled.append(entry.name)
            if entry.maximum and round(grade, 2) > entry.maximum:
                over.append(entry.name)
            cells.extend([""] * (sheet.grade + 1 - len(cells)))
            cells[sheet.grade] = _written(grade, sheet.decimal_comma)
    for names, what in (
        (ungraded, msg("no grade is filled in for those who are ungraded")),
        (unsettled, msg("no grade is filled in until mapping.yaml settles the files of")),
        (doubtful, msg("some work has no owner in it, so no zero is filled in for")),
        (kept, msg("the grade that was there stays for those who handed in nothing")),
        (unscaled, msg("a maximum is not known, so the total is not scaled for")),
        (over, msg("the grade is above the maximum for")),
        ([row.student.name for row in outside], msg("there is no row for")),
    ):
        if names:
            progress.warn(
                msg("{path}: {what}: {names}.", path=name, what=what, names=some_of(names))
            )
    return structs.replace(sheet.table, rows=rows)


def some_of(names: list[str]) -> Message | str:
    shown, more = ", ".join(names[:_NAMES_SHOWN]), len(names) - _NAMES_SHOWN
    return msg("{names} and {count} others", names=shown, count=more) if more > 0 else shown


def _took_part(row: Row) -> bool:
    marked = any(mark.attempts or mark.override for mark in row.marks)
    return marked or bool(row.override) or row.unsettled


def _written(grade: float, decimal_comma: bool) -> str:
    text = str(Decimal(f"{grade:.6f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
    return text.replace(".", ",") if decimal_comma else text
