"""Who belongs to which course. Views get courses only through here."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from msgspec import Struct

from grader.model.messages import msg
from grader.web.errors import HttpError, not_found
from grader.web.models import (
    Account,
    Course,
    Draft,
    Membership,
    ReviewRecord,
    Role,
    SubmissionRecord,
    TotalOverride,
)
from grader.web.prepared import prepared


class CourseAccess(Struct, frozen=True):
    """What an account is in a course."""

    account: Account
    course: Course
    role: Role
    now: datetime

    @property
    def is_staff(self) -> bool:
        return self.role >= Role.ASSISTANT

    @property
    def is_teacher(self) -> bool:
        return self.role is Role.TEACHER


def courses_of(account: Account, now: datetime) -> list[CourseAccess]:
    """List the account's courses, the newest first."""
    return [CourseAccess(account, m.course, Role(m.role), now) for m in _memberships(account.pk)]


@prepared
def _memberships(account: int) -> QuerySet[Membership]:
    return Membership.objects.filter(account=account).select_related("course").order_by("-course")


def course_access_to(number: int, account: Account, now: datetime) -> CourseAccess:
    for access in courses_of(account, now):
        if access.course.pk == number:
            return access
    raise not_found()


def newest_taught_by(account: Account, now: datetime) -> CourseAccess:
    for access in courses_of(account, now):
        if access.is_teacher:
            return access
    if account.is_instructor:
        raise HttpError(403, msg("You teach no course yet. Create one on the first page."))
    raise HttpError(403, msg("This page is for instructors."))


def taught_by(account: Account) -> QuerySet[Course]:
    return Course.objects.filter(membership__account=account, membership__role=Role.TEACHER)


def students_in(course: Course | int) -> QuerySet[Account]:
    return Account.objects.filter(membership__course=course, membership__role=Role.STUDENT)


def with_work_in(course: Course | None) -> QuerySet[Account]:
    """Select the accounts that have code or marks in a course or, with None, in any."""
    has = Q()
    for model, path in (
        (SubmissionRecord, "contest__course"),
        (Draft, "contest__course"),
        (ReviewRecord, "contest__course"),
        (TotalOverride, "course"),
    ):
        own = model._default_manager.filter(account=OuterRef("pk"))
        has |= Q(Exists(own.filter(**{path: course}) if course else own))
    return Account.objects.filter(has)


def known_to(course: Course) -> QuerySet[Account]:
    """Select the course's members, and those who were removed and left work in it."""
    members = Membership.objects.filter(course=course).values("account")
    return Account.objects.filter(Q(pk__in=members) | Q(pk__in=with_work_in(course)))


def accounts_seen_by(instructor: Account) -> QuerySet[Account]:
    """Select everybody in the instructor's courses. An administrator sees all accounts."""
    if instructor.is_admin:
        return Account.objects.all()
    members = Membership.objects.filter(course__in=taught_by(instructor))
    return Account.objects.filter(
        pk__in=[instructor.pk, *members.values_list("account", flat=True)]
    )


def accounts_managed_by(instructor: Account) -> QuerySet[Account]:
    """Select the accounts that the instructor may change. Whoever can set a password reaches all
    that its account does, so that leaves out other instructors, and those in others' courses."""
    seen = accounts_seen_by(instructor)
    if instructor.is_admin:
        return seen
    elsewhere = Membership.objects.exclude(course__in=taught_by(instructor)).values("account")
    others = seen.exclude(pk__in=elsewhere).filter(is_instructor=False)
    return others | seen.filter(pk=instructor.pk)
