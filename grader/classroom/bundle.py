"""marking.zip: a graded class in one file, for `grader term` and for marking in a browser.

It has `grades`, and in `work/` the result and the code of each attempt that counts. All are
MessagePack."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from grader.grading.gradebook import Column, Gradebook, Mark, Override, Row
from grader.grading.policy import Policy
from grader.grading.students import Student
from grader.model.errors import InputError, file_error
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.model.results import Result
from grader.storage.archive import ZIP_ERRORS, open_zip_file
from grader.storage.files import replacing

BUNDLE = "marking.zip"
FORMAT = 1
_GRADES = "grades"
_UNPACKED_MIB = 1024
_MOST_ENTRIES = 500_000
_T = TypeVar("_T")


class BundledProblem(Struct, frozen=True, kw_only=True):
    """A problem, with its tests' names and none of their data."""

    name: str
    title: str
    max_score: float
    weight: float
    hides_input: bool
    groups: dict[str, list[str]]


class BundledAttempt(Struct, frozen=True, kw_only=True):
    entry: int  # Its name in `work/`.
    name: str
    time: datetime | None
    kept: float | None  # If it was late, the share of its score that this left.


class BundledMark(Struct, frozen=True, kw_only=True):
    attempts: list[BundledAttempt]  # Those that count, the oldest first.
    override: Override | None
    adjustment: float
    withheld: tuple[Message, ...]


class BundledRow(Struct, frozen=True, kw_only=True):
    student: Student
    marks: list[BundledMark]
    total: float | None
    override: Override | None
    adjustment: float
    note: str
    handed_in_nothing: bool


class BundledWork(Struct, frozen=True):
    result: Result
    texts: dict[str, str]


class ClassGrades(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    problems: list[BundledProblem]
    rows: list[BundledRow]
    max_total: float
    scale: float | None
    has_ownerless_files: bool  # They may be the work of somebody who has no row.


class _Version(Struct):
    format: int


def write_bundle(book: Gradebook, policy: Policy, out: Path) -> None:
    with (
        replacing(out / BUNDLE) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        grades = ClassGrades(
            problems=[_problem(each, policy) for each in book.columns],
            rows=[_row(book, each, archive) for each in book.rows],
            max_total=book.max_total,
            scale=policy.scale,
            has_ownerless_files=any(e.unsettled and not e.student for e in book.skipped),
        )
        _add(archive, _GRADES, grades)


def _problem(column: Column, policy: Policy) -> BundledProblem:
    return BundledProblem(
        name=column.name,
        title=column.title,
        max_score=column.max_score,
        weight=policy.weights.get(column.name, 1),
        hides_input=column.hides_input,
        groups={g.name: [case.name for case in g.cases] for g in column.suite.groups},
    )


def _row(book: Gradebook, row: Row, archive: zipfile.ZipFile) -> BundledRow:
    return BundledRow(
        student=row.student,
        marks=[_mark(book, each, archive) for each in row.marks],
        total=row.total,
        override=row.override,
        adjustment=row.adjustment,
        note=row.note,
        handed_in_nothing=row.handed_in_nothing,
    )


def _mark(book: Gradebook, mark: Mark, archive: zipfile.ZipFile) -> BundledMark:
    attempts = []
    for each in (each for each in mark.attempts if each.counts):
        entry, origin = len(archive.filelist), each.origin
        _add(archive, f"work/{entry}", BundledWork(book.result_of(each), {**book.texts_of(each)}))
        time, kept = origin.time and origin.time.astimezone(), each.kept if each.late else None
        attempts.append(BundledAttempt(entry=entry, name=origin.name, time=time, kept=kept))
    return BundledMark(
        attempts=attempts,
        override=mark.override,
        adjustment=mark.adjustment,
        withheld=mark.withheld,
    )


def _add(archive: zipfile.ZipFile, name: str, value: Struct) -> None:
    # With no date in it, the same grades give the same file.
    archive.writestr(zipfile.ZipInfo(name), msgspec.msgpack.encode(value), zipfile.ZIP_DEFLATED, 1)


class BundleReader:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        if sum(each.file_size for each in archive.filelist) > _UNPACKED_MIB * MIB:
            raise file_error(path, msg("it unpacks to more than {size} MiB.", size=_UNPACKED_MIB))
        if self._read(_GRADES, _Version).format > FORMAT:
            raise file_error(path, msg("this file is for a newer grader. Upgrade grader."))
        self.grades = self._read(_GRADES, ClassGrades)
        if any(len(row.marks) != len(self.grades.problems) for row in self.grades.rows):
            raise _not_a_bundle(path)

    def work_of(self, attempt: BundledAttempt) -> BundledWork:
        return self._read(f"work/{attempt.entry}", BundledWork)

    def _read(self, name: str, kind: type[_T]) -> _T:
        try:
            return msgspec.msgpack.decode(self._archive.read(name), type=kind)
        except (KeyError, msgspec.DecodeError, *ZIP_ERRORS):
            raise _not_a_bundle(self._path) from None


@contextmanager
def open_bundle(path: Path) -> Iterator[BundleReader]:
    """Open a marking.zip. Raises InputError."""
    try:
        archive = open_zip_file(path, _MOST_ENTRIES)
    except ZIP_ERRORS:
        raise _not_a_bundle(path) from None
    with archive:
        yield BundleReader(path, archive)


def _not_a_bundle(path: Path) -> InputError:
    return InputError(
        msg(
            "{path} is not a graded class, or is damaged. Use the file marking.zip, which 'grader "
            "class' writes in its output folder.",
            path=path,
        )
    )
