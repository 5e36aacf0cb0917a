"""The output folder, results.jsonl, and which grades moved since the last run."""

import json
import os
from pathlib import Path

from msgspec import Struct

from grader.classroom.gradebook import Gradebook
from grader.classroom.handed_in import Student
from grader.classroom.policy import TOTAL
from grader.classroom.store import STORE, Grades
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.storage.files import replacing

RESULTS = "results.jsonl"
_WRITTEN = (
    RESULTS,
    "index.html",
    "grades.csv",
    "grades.xlsx",
    "feedback",
    "feedback.zip",
    "moodle.csv",
    "canvas.csv",
)


class Move(Struct, frozen=True):
    """`part` is a problem, or TOTAL. None is ungraded."""

    student: Student
    part: str
    before: float | None
    now: float | None


def claim(out: Path) -> None:
    """A folder that we have not used must hold nothing that we would replace."""
    if os.path.lexists(out) and not out.is_dir():
        raise InputError(msg("{path} already exists. Choose another folder.", path=out))
    if not (out / STORE).exists():
        for name in (name for name in _WRITTEN if os.path.lexists(out / name)):
            raise InputError(
                msg("{path} would be replaced. Move it, or choose another folder.", path=out / name)
            )
    out.mkdir(parents=True, exist_ok=True)


def remove_unfinished(out: Path) -> None:
    """What a killed run left."""
    for path in filter(Path.is_file, out.glob(".*.partial")):
        path.unlink()


def write_results(book: Gradebook, out: Path) -> None:
    with replacing(out / RESULTS) as partial, partial.open("w", encoding="utf-8") as file:
        for row in book.rows:
            for attempt in (attempt for mark in row.marks for attempt in mark.attempts):
                line = book.result_of(attempt).as_dict() | {
                    "student": row.student.name,
                    "id": row.student.id,
                    "student_key": row.student.key,
                    "counts": attempt.counts,
                    "kept": attempt.kept,
                    "worker": attempt.worker or None,
                }
                file.write(json.dumps(line) + "\n")


def grades_of(book: Gradebook) -> Grades:
    parts = [*(column.name for column in book.columns), TOTAL]
    return {
        (row.student.key, part): points
        for row in book.rows
        for part, points in zip(
            parts, (*(mark.points for mark in row.marks), row.total), strict=True
        )
    }


def moves(before: Grades, book: Gradebook) -> list[Move]:
    students = {row.student.key: row.student for row in book.rows}
    return [
        Move(students[key], part, before[key, part], now)
        for (key, part), now in grades_of(book).items()
        if before.get((key, part), now) != now
    ]
