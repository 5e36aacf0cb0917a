"""The output folder, results.jsonl, and which grades moved since the last run."""

import json
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from msgspec import Struct

from grader.classroom.bundle import BUNDLE
from grader.classroom.intake.mapping import MAPPING
from grader.classroom.store import STORE, Grades
from grader.grading.gradebook import Gradebook
from grader.grading.policy import POLICY, TOTAL
from grader.grading.students import Lms, Student
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.storage.files import replacing

RESULTS = "results.jsonl"
SHEETS = "grades.csv", "grades.xlsx"
_WORKBOOK = SHEETS[1]
_FILLED = tuple(f"{lms}.csv" for lms in Lms)
_WRITTEN = (
    *(RESULTS, "index.html", *SHEETS, *_FILLED),
    *(BUNDLE, "students", "alike", "feedback", "feedback.zip"),
)
_OTHERS_ACCESS = stat.S_IRWXG | stat.S_IRWXO
_ONE_RUN_S = 5  # Files that were written within this time are taken to be of one run.


class Move(Struct, frozen=True):
    """A change in a student's grade on `part`, a problem or TOTAL. None is ungraded."""

    student: Student
    part: str
    before: float | None
    now: float | None


def refuse_inputs_in_the_way(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse an input file that one of the outputs would overwrite."""
    ours = {os.path.realpath(out / name) for name in _WRITTEN}
    for path in (each for each in inputs if os.path.realpath(each) in ours):
        raise InputError(
            msg("{path} is where an output goes. Move or rename your own file.", path=path)
        )


def claim(out: Path) -> None:
    """Make the folder. One that we have not used must hold nothing that we would replace."""
    if os.path.lexists(out) and not out.is_dir():
        raise InputError(msg("{path} already exists. Choose another folder.", path=out))
    if not (out / STORE).exists():
        for name in (name for name in _WRITTEN if os.path.lexists(out / name)):
            raise InputError(
                msg("{path} would be replaced. Move it, or choose another folder.", path=out / name)
            )
    out.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)


def make_private(out: Path, progress: Progress) -> None:
    """Close our files to other users, and the folder too unless it has other uses: the working or
    home folder or one above them, or one that is shared as /tmp is."""
    status, folder = out.stat(), out.resolve()
    has_other_uses = (
        any(Path(os.path.realpath(each)).is_relative_to(folder) for each in (".", Path.home()))
        or status.st_mode & stat.S_ISVTX
        or status.st_uid != os.getuid()
    )
    ours = [out / name for name in (*_WRITTEN, STORE, POLICY, MAPPING)]
    paths = [each for each in ours if each.exists() and not each.is_symlink()]
    for path in paths if has_other_uses else [out, *paths]:
        with suppress(OSError):  # A pen drive or a Windows share has no such permissions.
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_OTHERS_ACCESS)
    if (out / STORE).stat().st_mode & _OTHERS_ACCESS:
        progress.warn(
            msg(
                "{path} cannot be closed to this machine's other users. If there are any, choose "
                "a folder on another disk.",
                path=out,
            )
        )


@contextmanager
def writing_privately() -> Iterator[None]:
    """Make the files and folders created meanwhile private to their owner."""
    before = os.umask(_OTHERS_ACCESS)
    try:
        yield
    finally:
        os.umask(before)


def remove_filled_sheets(out: Path, progress: Progress) -> None:
    """Remove the last run's sheet for the LMS, which this run may not write again. One that was not
    written along with the workbook may be the teacher's, so it is only renamed."""
    workbook = out / _WORKBOOK
    written = workbook.stat().st_mtime if workbook.exists() else 0
    for path in filter(Path.is_file, (out / name for name in _FILLED)):
        if abs(path.stat().st_mtime - written) <= _ONE_RUN_S:
            path.unlink()
            continue
        names = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
        aside = path.rename(next(each for each in names if not os.path.lexists(each)))
        progress.warn(
            msg("{path} was changed since the last run. It is now {aside}.", path=path, aside=aside)
        )


def write_filled_sheet(book: Gradebook, out: Path, gradebook: Path, progress: Progress) -> Path:
    from grader.grading.sheets.final import final_grades
    from grader.grading.sheets.lms import read_lms_sheet
    from grader.grading.sheets.writing import write_filled

    path = write_filled(read_lms_sheet(gradebook), final_grades(book), out, progress)
    (out / _WORKBOOK).touch()  # It may be an earlier run's, and its date tells the sheet for ours.
    return path


def remove_unfinished(out: Path) -> None:
    """Remove the half-written files that a killed run left."""
    for path in filter(Path.is_file, out.glob(".*.partial")):
        path.unlink()


def write_results(book: Gradebook, out: Path) -> None:
    with replacing(out / RESULTS) as partial, partial.open("w", encoding="utf-8") as file:
        for row, _, mark in book.cells():
            for attempt in mark.attempts:
                line = book.result_of(attempt).as_dict() | {
                    "student": row.student.name,
                    "id": row.student.id,
                    "student_key": row.student.key,
                    "counts": attempt.counts,
                    "kept": attempt.kept,
                    "withheld": [*map(str, mark.withheld)],
                    "worker": attempt.worker or None,
                }
                file.write(json.dumps(line) + "\n")


def grades_of(book: Gradebook) -> Grades:
    grades = {}
    for row in book.rows:
        for column, mark in zip(book.columns, row.marks, strict=True):
            grades[row.student.key, column.name] = mark.points
        grades[row.student.key, TOTAL] = row.total
    return grades


def moves(before: Grades, book: Gradebook) -> list[Move]:
    students = {row.student.key: row.student for row in book.rows}
    return [
        Move(students[key], part, before[key, part], now)
        for (key, part), now in grades_of(book).items()
        if before.get((key, part), now) != now
    ]
