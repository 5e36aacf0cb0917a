"""The teacher's own sheet, with the grades in it."""

import html
import math
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from msgspec import structs

from grader.grading.sheets.final import FinalGrade, FinalGrades
from grader.grading.sheets.lms import EXCUSED, NOT_ASSIGNED, LmsRow, LmsSheet
from grader.grading.sheets.tables import Table, as_text
from grader.grading.students import Lms
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.model.progress import Progress

_NAMES_SHOWN = 20
_OUR_FEEDBACK = lazy_pattern(r'<div class="grader">.*?</div>', re.DOTALL)


def filled(sheet: LmsSheet, book: FinalGrades, name: str, progress: Progress) -> Table:
    """Put the grades into the sheet. A cell that gets none stays as it was."""
    own = {
        row.student.id: row
        for row in book.rows
        if row.student.lms is sheet.lms and not row.student.is_group
    }
    rows = [list(row) for row in sheet.table.rows]
    left: dict[str, tuple[Message, list[str]]] = {}
    for entry in sheet.entries:
        cells = rows[entry.row]
        for at in sheet.typed:
            if at is not None and at < len(cells):
                cells[at] = as_text(cells[at])
        grade = _grade(entry, own.get(entry.id), book)
        if isinstance(grade, Message):
            left.setdefault(grade.template, (grade, []))[1].append(entry.name)
        else:
            cells.extend([""] * (sheet.grade + 1 - len(cells)))
            cells[sheet.grade] = _written(grade, sheet.decimal_comma)
            feedback = own[entry.id].feedback
            if sheet.feedback is not None and (feedback or sheet.feedback < len(cells)):
                cells.extend([""] * (sheet.feedback + 1 - len(cells)))
                cells[sheet.feedback] = _with_feedback(cells[sheet.feedback], feedback)
    if sheet.lms is Lms.MOODLE and sheet.feedback is None and any(r.feedback for r in book.rows):
        progress.warn(
            msg(
                "{path} has no column for comments, so they were left out. In Moodle, turn on "
                "'Feedback comments', and download the worksheet again.",
                path=name,
            )
        )
    placed = {own[entry.id].student.key for entry in sheet.entries if entry.id in own}
    outside = [r.student.name for r in book.rows if r.student.key not in placed and r.took_part]
    for what, names in (*left.values(), (msg("there is no row for"), outside)):
        if names:
            progress.warn(
                msg("{path}: {what}: {names}.", path=name, what=what, names=some_of(names))
            )
    if sheet.missing_heading:
        _add_column(rows, sheet)
    return structs.replace(sheet.table, rows=rows)


def _grade(entry: LmsRow, row: FinalGrade | None, book: FinalGrades) -> float | Message:
    """Return the grade on the LMS's scale, or why there is none."""
    if entry.grade == NOT_ASSIGNED or (entry.grade == EXCUSED and not (row and row.is_set)):
        return msg("EX or N/A stays for")
    if row is None or row.total is None:
        return msg("no grade is filled in for those who are ungraded")
    if entry.has_points and not row.took_part:
        return msg("the grade that was there stays for those who handed in nothing")
    if entry.maximum and 0 < book.max_total < math.inf:
        return row.total * entry.maximum / book.max_total
    if not entry.maximum and book.scaled:
        return row.total
    if not entry.maximum:
        return msg(
            "it has no Points Possible, so set 'scale' in class.yaml. Until then no grade is "
            "filled in for"
        )
    if (row.is_set or not row.total) and row.total <= entry.maximum:
        return row.total
    return msg(
        "a score with no maximum cannot be scaled, so override the total, within the sheet's "
        "maximum, for"
    )


def _add_column(rows: list[list[str]], sheet: LmsSheet) -> None:
    """Add the column without which Moodle refuses an upload, as for work not yet graded."""
    width = max(map(len, rows))
    texts = {entry.row: "-" for entry in sheet.entries}
    for at, text in (texts | {sheet.table.header: sheet.missing_heading}).items():
        rows[at] += [*[""] * (width - len(rows[at])), text]


def some_of(names: list[str]) -> Message | str:
    shown, more = ", ".join(names[:_NAMES_SHOWN]), len(names) - _NAMES_SHOWN
    return msg("{names} and {count} others", names=shown, count=more) if more > 0 else shown


def _with_feedback(before: str, lines: Sequence[str]) -> str:
    """Write a cell of Moodle's comments, which is HTML. What the teacher wrote there stays, and
    what an earlier upload of ours put there goes."""
    if not lines:
        return _OUR_FEEDBACK.sub("", before)
    ours = "<br>".join(html.escape(line).replace("\n", "<br>") for line in lines)
    return f'{as_text(_OUR_FEEDBACK.sub("", before))}<div class="grader">{ours}</div>'


def _written(grade: float, decimal_comma: bool) -> str:
    text = str(Decimal(f"{grade:.6f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
    return text.replace(".", ",") if decimal_comma else text
