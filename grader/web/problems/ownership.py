"""Which of the workspace's problems a teacher may use or edit."""

from collections.abc import Iterable

from grader.web.course_access import taught_by
from grader.web.models import Account, Course, ProblemOwner


def entry_of(name: str) -> str:
    """Return what a problem is stored in: its list, or else itself."""
    return name.partition(":")[0]


def usable_by(teacher: Account, names: Iterable[str]) -> list[str]:
    """Choose the problems of the teacher's courses, and those that belong to none."""
    owned, own = _owned(), _owned_by(teacher)
    return [name for name in names if entry_of(name) in own or entry_of(name) not in owned]


def may_edit(teacher: Account, name: str) -> bool:
    return bool(editable_by(teacher, [name]))


def editable_by(teacher: Account, names: Iterable[str]) -> list[str]:
    """What belongs to no course is for the administrators, who put it there."""
    if teacher.is_admin:
        return usable_by(teacher, names)
    own = _owned_by(teacher)
    return [name for name in names if entry_of(name) in own]


def owners_among_courses_of(teacher: Account) -> dict[str, list[Course]]:
    """List the teacher's courses that own each entry, the newest first."""
    found: dict[str, list[Course]] = {}
    rows = ProblemOwner.objects.filter(course__in=taught_by(teacher)).select_related("course")
    for row in rows.order_by("-course"):
        found.setdefault(row.name, []).extend(filter(None, [row.course]))
    return found


def give_to(course: Course, names: Iterable[str]) -> None:
    """Make a course an owner of these problems, in the caller's transaction."""
    for entry in {*map(entry_of, names)}:
        ProblemOwner.objects.get_or_create(name=entry, course=course)


def share_with(course: Course, names: Iterable[str]) -> None:
    """Like `give_to`, but what belongs to no course stays so."""
    owned = _owned()
    give_to(course, (name for name in names if entry_of(name) in owned))


def _owned() -> set[str]:
    return {*ProblemOwner.objects.values_list("name", flat=True)}


def _owned_by(teacher: Account) -> set[str]:
    own = ProblemOwner.objects.filter(course__in=taught_by(teacher))
    return {*own.values_list("name", flat=True)}
