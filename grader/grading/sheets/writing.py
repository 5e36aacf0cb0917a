"""Writing grades.csv, grades.xlsx and the filled-in sheet of the LMS."""

from pathlib import Path

from grader.grading.gradebook import Gradebook
from grader.grading.sheets.filling import filled
from grader.grading.sheets.final import FinalGrades, final_grades
from grader.grading.sheets.lms import LmsSheet, read_lms_sheet
from grader.grading.sheets.tables import Table, as_number, as_text, csv_bytes
from grader.model.progress import Progress
from grader.storage.files import write_atomically


def write_sheets(
    book: Gradebook, out: Path, gradebook: Path | None, progress: Progress
) -> list[Path]:
    from grader.grading.sheets.workbook import workbook_bytes  # Its library is slow to load.

    written = [out / "grades.csv", out / "grades.xlsx"]
    write_atomically(written[0], csv_bytes(_grades(book)))
    write_atomically(written[1], workbook_bytes(book))
    if gradebook:
        written.append(write_filled(read_lms_sheet(gradebook), final_grades(book), out, progress))
    return written


def write_filled(sheet: LmsSheet, grades: FinalGrades, out: Path, progress: Progress) -> Path:
    path = out / f"{sheet.lms}.csv"
    write_atomically(path, csv_bytes(filled(sheet, grades, path.name, progress)))
    return path


def _grades(book: Gradebook) -> Table:
    header = ["student", "id", *(as_text(column.name) for column in book.columns), "total"]
    rows = [
        [
            as_text(row.student.name),
            as_text(row.student.id),
            *(as_number(mark.points) for mark in row.marks),
            as_number(row.total),
        ]
        for row in book.rows
    ]
    return Table(rows=[header, *rows], newline="\n")
