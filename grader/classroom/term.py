"""Finding the same student in several graded classes, and their grade in each."""

from collections.abc import Sequence

from msgspec import structs

from grader.classroom.bundle import BundledRow, ClassGrades
from grader.classroom.intake.people import People
from grader.classroom.intake.person_matching import canvas_alias, conflict, has_glued_name
from grader.classroom.intake.roster import Person
from grader.grading.sheets.filling import some_of
from grader.grading.students import Lms, Student, plain_name
from grader.grading.term import ListGrade
from grader.model.messages import msg
from grader.model.progress import Progress

_OWNERLESS = ListGrade(
    None,
    msg(
        "A file with no owner may be this student's. Say whose it is in mapping.yaml, or ignore it."
    ),
)
_MISSING = ListGrade(0, is_missing=True)


def person_of(student: Student) -> Person:
    """Describe a student by what holds from one assignment to the next. Canvas's id does; Moodle
    numbers its participants anew for each assignment."""
    lasting = [canvas_alias(student.id)] if student.lms is Lms.CANVAS else []
    own_id = student.school_id if student.lms else student.school_id or student.id
    return Person(name=student.name, id=own_id, aliases=(*student.aliases, *lasting))


def grades_by_student(
    classes: Sequence[ClassGrades], roster: Sequence[Person], progress: Progress
) -> list[tuple[Student, list[ListGrade]]]:
    """List each student, by name, with a grade for each class.

    Whoever is absent from a class handed in nothing, unless somebody there may be them."""
    people = People((), progress)
    listed = set(people.add_list(roster, ()) if roster else ())
    rows: dict[int, dict[str, BundledRow]] = {}
    # Glued names come last, when the real ones are known.
    is_glued = [any(has_glued_name(row.student) for row in each.rows) for each in classes]
    for at in sorted(range(len(classes)), key=is_glued.__getitem__):
        rows[at] = _add_class(people, classes[at].rows)
    students = people.students

    def may_be_one(one: Student, other: Student) -> bool:
        return one.lists.isdisjoint(other.lists) and not conflict(one, person_of(other))

    def grade(student: Student, graded: ClassGrades, found: dict[str, BundledRow]) -> ListGrade:
        if row := found.get(student.key):
            return _grade_of(row)
        others = [students[key] for key, row in found.items() if not row.handed_in_nothing]
        if names := [each.name for each in others if may_be_one(student, each)]:
            why = msg(
                "They are not in this list's grades, but may be there as: {names}. If so, say it "
                "under 'students' in its mapping.yaml, and grade it again. If not, give a --roster "
                "that has both.",
                names=some_of(names),
            )
            return ListGrade(None, why)
        return _OWNERLESS if graded.has_ownerless_files else _MISSING

    if listed and (unlisted := [each.name for key, each in students.items() if key not in listed]):
        progress.warn(msg("Not on the roster: {names}.", names=some_of(unlisted)))
    pairs = [(each, rows[at]) for at, each in enumerate(classes)]
    ordered = sorted(students.values(), key=lambda each: (plain_name(each.name), each.key))
    return [
        (structs.replace(each, lists=frozenset()), [grade(each, *pair) for pair in pairs])
        for each in ordered
    ]


def _add_class(people: People, rows: Sequence[BundledRow]) -> dict[str, BundledRow]:
    """Merge a class with those who are known, who keep their names. Return its rows by key."""
    known, students = dict(people.students), [row.student for row in rows]
    if known and any(map(has_glued_name, students)):
        named = People(students, Progress())
        named.add_list([*map(person_of, known.values())], ())
        students = [
            structs.replace(each, name=named.students[each.key].name)
            if has_glued_name(each)
            else each
            for each in students
        ]
    keys = people.add_list([*map(person_of, students)], ()) if rows else []
    for key in known.keys() & keys:
        people.students[key] = structs.replace(people.students[key], name=known[key].name)
    return dict(zip(keys, rows, strict=True))


def _grade_of(row: BundledRow) -> ListGrade:
    if row.total is None:
        return ListGrade(
            None, next((why for m in row.marks for why in m.withheld), msg("Ungraded"))
        )
    return ListGrade(
        row.total,
        is_late=any(each.kept is not None for mark in row.marks for each in mark.attempts),
        is_missing=row.handed_in_nothing,
        is_changed=bool(row.override or row.adjustment)
        or any(each.override or each.adjustment for each in row.marks),
    )
