"""A term's grades as CSV and XLSX, and as an LMS's sheet takes them."""

import io
from collections.abc import Iterator

import xlsxwriter  # type: ignore[import-untyped]

from grader.grading.sheets.final import FinalGrade, FinalGrades
from grader.grading.sheets.lms import EXCUSED, NOT_ASSIGNED
from grader.grading.sheets.tables import Table, as_number, as_text, csv_bytes
from grader.grading.sheets.workbook import BLUE, RED, YELLOW, new_sheet, width_for
from grader.grading.term import ListGrade, TermBook, TermRow
from grader.model.messages import Message, msg


def term_csv(book: TermBook) -> bytes:
    rows = [["student", "id", *(as_text(each.title) for each in book.rules.lists), "total"]]
    for row in book.rows:
        who = as_text(row.student.name), as_text(row.student.id)
        rows.append([*who, *map(cell_text, row.grades), as_number(row.total)])
    return csv_bytes(Table(rows=rows, newline="\n"))


def cell_text(grade: ListGrade | None) -> str:
    if grade is None:
        return NOT_ASSIGNED
    return EXCUSED if grade.is_excused else as_number(grade.points)


def term_xlsx(book: TermBook) -> bytes:
    """Make the workbook. All text goes through write_string, so none becomes a formula or link."""
    titles, stream = [each.title for each in book.rules.lists], io.BytesIO()
    header = [str(msg("Student")), "ID", *titles, str(msg("Total")), str(msg("Notes"))]
    widths = [width_for([row.student.name for row in book.rows]), 14]
    widths += [*(width_for([title]) for title in titles), width_for([]), 90]
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        sheet = new_sheet(workbook, msg("Grades"), header, widths, len(book.rows))
        fills = {c: workbook.add_format({"bg_color": c}) for c in (RED, YELLOW, BLUE)}
        for at, row in enumerate(book.rows, 1):
            sheet.write_string(at, 0, row.student.name)
            sheet.write_string(at, 1, row.student.id)
            total = ListGrade(row.total, is_changed=bool(row.override))
            for column, grade in enumerate((*row.grades, total), 2):
                if not grade or grade.is_excused:
                    sheet.write_string(at, column, cell_text(grade))
                elif grade.points is None:
                    sheet.write_blank(at, column, None, fills[RED])
                else:
                    colour = BLUE if grade.is_changed else YELLOW if grade.is_late else ""
                    sheet.write_number(at, column, grade.points, fills.get(colour))
            sheet.write_string(at, len(header) - 1, "; ".join(map(str, notes_on(book, row))))
        sheet.ignore_errors({"number_stored_as_text": "A1:B1048576"})
    return stream.getvalue()


def notes_on(book: TermBook, row: TermRow) -> Iterator[Message]:
    dropped = row.dropped
    for at, (each, grade) in enumerate(zip(book.rules.lists, row.grades, strict=True)):
        if not grade or grade.is_excused:
            continue
        if not each.is_due:
            yield msg("{name}: not due yet, so it does not count", name=each.title)
        elif grade.points is None:
            yield msg("{name}: ungraded. {why}", name=each.title, why=grade.why)
        elif grade.is_missing:
            yield msg("{path}: {cause}", path=each.title, cause=msg("handed in nothing"))
        if at in dropped:
            yield msg("{path}: {cause}", path=each.title, cause=msg("dropped"))
    if row.override:
        note = f" ({row.override.note})" if row.override.note else ""
        yield msg("{name}: set by the teacher{note}", name=msg("Total"), note=note)


def final_term_grades(book: TermBook) -> FinalGrades:
    rows = (
        FinalGrade(
            student=row.student,
            total=row.total,
            took_part=bool(row.override)
            or any(each and (each.is_changed or not each.is_missing) for each in row.grades),
            is_set=bool(row.override),
        )
        for row in book.rows
    )
    return FinalGrades(rows=tuple(rows), max_total=book.rules.scale, scaled=True)
