"""One grade for each student, with its comments, which is all that an LMS's sheet takes."""

from collections.abc import Iterator

from msgspec import Struct

from grader.grading.gradebook import Column, Gradebook, Mark, Row
from grader.grading.students import Student
from grader.model.messages import Message, msg, verbatim


class FinalGrade(Struct, frozen=True, kw_only=True):
    student: Student
    total: float | None
    took_part: bool  # They handed something in, or the teacher gave them points.
    is_set: bool  # The teacher set the total.
    feedback: tuple[str, ...] = ()  # Lines of plain text, for the student.


class FinalGrades(Struct, frozen=True, kw_only=True):
    rows: tuple[FinalGrade, ...]
    max_total: float
    scaled: bool  # Whether the teacher stated `max_total`.


def final_grades(book: Gradebook) -> FinalGrades:
    rows = (
        FinalGrade(
            student=row.student,
            total=row.total,
            took_part=_took_part(row),
            is_set=bool(row.override),
            feedback=tuple(
                str(line)
                for column, mark in zip(book.columns, row.marks, strict=True)
                for line in _feedback(column, mark)
            ),
        )
        for row in book.rows
    )
    return FinalGrades(rows=tuple(rows), max_total=book.max_total, scaled=book.scaled)


def _took_part(row: Row) -> bool:
    marked = any(mark.attempts or mark.override or mark.adjustment for mark in row.marks)
    return marked or bool(row.override or row.adjustment) or row.unsettled


def _feedback(column: Column, mark: Mark) -> list[Message]:
    if not (lines := [*review_lines(column, mark)]):
        return []
    return [verbatim(f"{column.title}:"), *lines]


def review_lines(column: Column, mark: Mark) -> Iterator[Message]:
    """Yield what a marker gave and wrote, a line at a time."""
    if not (review := mark.review):
        return
    for line in column.rubric if mark.attempts and not mark.override else ():
        if (share := review.shares.get(line.key)) is not None:
            most = line.worth * column.max_score / 100
            points = round(share * most, 2)
            yield msg("{name}: {points} / {most}", name=line.title, points=points, most=most)
    if review.points is not None:
        yield msg("Set to {points}: {why}", points=float(review.points), why=review.reason)
    elif review.adjustment:
        sign, points = "+" if review.adjustment > 0 else "", float(review.adjustment)
        yield msg("Adjusted by {sign}{points}: {why}", sign=sign, points=points, why=review.reason)
    if review.comment:
        yield verbatim(review.comment)
    shown = mark.marked_attempt and mark.marked_attempt.key
    for each in review.line_comments:
        other = msg("{name}, in another submission", name=each.file)
        place = each.file if each.attempt == shown else other
        yield msg("{path}, line {line}: {cause}", path=place, line=each.line, cause=each.text)
