"""Reading a roster, and writing the files of `grader class`, for the server."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from grader.app.serving.loading import LoadedProblem
from grader.app.session import Session
from grader.classroom.intake.people import People, people_of
from grader.classroom.intake.roster import read_roster
from grader.classroom.outputs import write_results
from grader.classroom.pages.writing import write_pages
from grader.classroom.similar import matches_in, read_starters
from grader.grading.gradebook import Gradebook
from grader.grading.sheets.lms import read_lms_sheet
from grader.grading.sheets.tables import within_limit
from grader.grading.sheets.writing import write_filled
from grader.grading.students import Student
from grader.model.progress import Progress


def students_in(roster: Path, most: int) -> list[Student]:
    """Read the names and ids of a roster of at most that many rows."""
    people = within_limit(roster, read_roster(roster), most)
    return [Student(key="", name=each.name, id=each.id) for each in people]


def write_lms_sheet(book: Gradebook, given: Path, out: Path, progress: Progress) -> None:
    """Fill in the LMS's sheet. It only tells each account's row, and changes no grade."""
    sheet, people = read_lms_sheet(given), People((row.student for row in book.rows), progress)
    people.add_list(people_of(sheet), ())
    rows = (structs.replace(row, student=people.students[row.student.key]) for row in book.rows)
    write_filled(sheet, structs.replace(book, rows=tuple(rows)), out, progress)


def write_reports(
    session: Session,
    book: Gradebook,
    loaded: Sequence[LoadedProblem],
    out: Path,
    progress: Progress,
    *,
    shares_repairs: bool,
) -> None:
    """Write all the outputs but the sheets."""
    write_results(book, out)
    problems = [each.snapshot.problem for each in loaded]
    starters = read_starters((), problems)
    matches = matches_in(session.with_progress(progress), book, problems, starters)
    write_pages(book, matches, out, progress, shares_repairs=shares_repairs)
