"""Filling in an LMS's sheet for students who did not come from it."""

from collections.abc import Sequence

from msgspec import structs

from grader.classroom.intake.people import People, people_of
from grader.classroom.intake.person_matching import canvas_alias
from grader.classroom.intake.roster import Person
from grader.grading.sheets.filling import filled
from grader.grading.sheets.final import FinalGrades
from grader.grading.sheets.lms import LmsSheet
from grader.grading.sheets.tables import csv_bytes
from grader.grading.students import Lms
from grader.model.progress import Progress


def filled_sheet(columns: Sequence[tuple[LmsSheet, FinalGrades]], progress: Progress) -> bytes:
    """Fill in each of one file's assignments. The sheet only tells each student's row, and changes
    no grade."""
    table = columns[0][0].table
    for sheet, grades in columns:
        people = People((row.student for row in grades.rows), progress)
        people.add_list([*map(_with_lasting_id, people_of(sheet))], ())
        rows = (structs.replace(r, student=people.students[r.student.key]) for r in grades.rows)
        name = sheet.title if columns[1:] else f"{sheet.lms}.csv"
        grades = structs.replace(grades, rows=tuple(rows))
        table = filled(structs.replace(sheet, table=table), grades, name, progress)
    return csv_bytes(table)


def _with_lasting_id(person: Person) -> Person:
    if person.lms is not Lms.CANVAS:
        return person
    return structs.replace(person, aliases=(*person.aliases, canvas_alias(person.id)))
