"""A download that `grader class` graded, as the server takes it in."""

from collections.abc import Sequence
from pathlib import Path

from checker import Options
from grader.classroom.bundle import (
    BundledMark,
    BundledProblem,
    BundledRow,
    BundleReader,
    ClassGrades,
    open_bundle,
)
from grader.classroom.intake.people import People
from grader.classroom.intake.roster import Person
from grader.classroom.term import person_of
from grader.grading.gradebook import Column
from grader.grading.students import Student
from grader.model.progress import Progress
from grader.problem.cases import TestCase
from grader.problem.groups import Suite, TestGroup
from grader.storage.yamlfile import absent

__all__ = [
    "BundleReader",
    "BundledMark",
    "BundledProblem",
    "BundledRow",
    "ClassGrades",
    "column_for",
    "open_bundle",
    "owners_of",
    "school_id_in",
]


def column_for(problem: BundledProblem) -> Column:
    """Make a column whose tests have names, and no files."""
    groups = (
        TestGroup(name=name, cases=tuple(map(_named_case, cases)))
        for name, cases in problem.groups.items()
    )
    return Column(
        name=problem.name,
        title=problem.title,
        max_score=problem.max_score,
        suite=Suite(groups=tuple(groups), max_score=problem.max_score),
        hides_input=problem.hides_input,
    )


def _named_case(name: str) -> TestCase:
    return TestCase(
        name=name,
        input="",
        answer="",
        args=(),
        comparison=Options(),
        input_validator_args=absent(Path()),
    )


def school_id_in(row: BundledRow) -> str:
    return person_of(row.student).id


def owners_of(rows: Sequence[BundledRow], students: Sequence[Student]) -> list[str]:
    """Find each row's student, as `grader class` does in a roster. Give their key, or ""."""
    if not students:
        return [""] * len(rows)
    people = People((row.student for row in rows), Progress())
    listed = people.add_list([_as_listed(each) for each in students], ())
    keys = {found: student.key for found, student in zip(listed, students, strict=True)}
    return [keys.get(row.student.key, "") for row in rows]


def _as_listed(student: Student) -> Person:
    return Person(name=student.name, id=student.id, aliases=(student.id,) if student.id else ())
