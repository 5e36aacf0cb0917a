"""Changing who is in a course, and in which class."""

from collections.abc import Collection

from django.db.models import QuerySet

from grader.grading.students import plain_id, plain_name
from grader.model.messages import msg
from grader.web.accounts import class_named, free_username
from grader.web.course_access import CourseAccess, known_to
from grader.web.errors import HttpError, not_found
from grader.web.limits import COURSE_MEMBERS
from grader.web.models import (
    Account,
    Contest,
    Course,
    Group,
    Membership,
    Role,
)
from grader.web.passwords import new_join_code
from grader.web.site import Site


def set_role(site: Site, access: CourseAccess, account: Account, role: Role) -> None:
    """Add an account to the course, or change its role."""
    _refuse_own(access, [account.pk])
    if role is Role.TEACHER and not account.is_instructor:
        why = msg(
            "{name} is not an instructor, so cannot teach. Choose Assistant, or first tick "
            "Instructor in their account.",
            name=account.name,
        )
        raise HttpError(400, why)
    with site.changes.writing():
        Membership.objects.update_or_create({"role": role}, course=access.course, account=account)


def remove(site: Site, access: CourseAccess, keys: Collection[int]) -> None:
    """Take accounts out of the course. Their work is kept, and counts again if they come back."""
    _refuse_own(access, keys)
    with site.changes.writing():
        Membership.objects.filter(course=access.course, account__in=keys).delete()
        _leave_classes(access.course, keys)


def place(site: Site, access: CourseAccess, keys: Collection[int], group: Group | None) -> None:
    """Move members to one class, or to none."""
    with site.changes.writing():
        _leave_classes(access.course, keys)
        if group:
            group.members.add(*keys)


def _leave_classes(course: Course, keys: Collection[int]) -> None:
    Account.groups.through.objects.filter(group__course=course, account__in=keys).delete()


def _refuse_own(access: CourseAccess, keys: Collection[int]) -> None:
    if access.account.pk in keys:  # So a course always has a teacher.
        raise HttpError(409, msg("Only another teacher of the course can change your own role."))


def name_class(site: Site, course: Course, number: int | None, name: str) -> None:
    """Rename a class or, with no `number`, add one."""
    with site.changes.writing():
        group = _class(course, number) if number else Group(course=course)
        if (same := class_named(course, name)) and same != group:
            raise HttpError(409, msg("The course already has the class {name}.", name=same.name))
        group.name = name
        group.save()


def remove_class(site: Site, course: Course, number: int) -> None:
    """Remove a class. Its students stay in the course."""
    with site.changes.writing():
        group = _class(course, number)
        if titles := [*Contest.objects.filter(group=group).values_list("title", flat=True)]:
            why = msg(
                "{name} was not removed, since these are for it alone: {titles}. Give them to "
                "another class first, in their settings.",
                name=group.name,
                titles=", ".join(titles),
            )
            raise HttpError(409, why)
        group.delete()


def set_join_code(site: Site, course: Course, number: int | None, *, is_open: bool) -> None:
    """Give a class, or the course itself, a code if it has none; or withdraw its code."""
    with site.changes.writing():
        target = _class(course, number) if number else Course.objects.get(pk=course.pk)
        target.join_code = (target.join_code or new_join_code()) if is_open else ""
        target.save(update_fields=["join_code"])


def _class(course: Course, number: int) -> Group:
    if not (group := Group.objects.filter(course=course, pk=number).first()):
        raise not_found()
    return group


def find_by_code(typed: str) -> tuple[Course, Group | None] | None:
    if not (code := "".join(filter(str.isalnum, typed)).lower()):
        return None
    if group := Group.objects.filter(join_code=code).select_related("course").first():
        return group.course, group
    course = Course.objects.filter(join_code=code).first()
    return (course, None) if course else None


def join(
    account: Account,
    course: Course,
    group: Group | None,
    others_in_lms: QuerySet[Account] | None = None,
) -> None:
    """Add a student who gave the code or came from an LMS, in the caller's transaction. A new
    account is saved. `others_in_lms` are other people even if they have the same name."""
    members = Account.objects.filter(membership__course=course)
    if not (account.pk and members.filter(pk=account.pk).exists()):
        if members.count() >= COURSE_MEMBERS:
            raise HttpError(409, msg("The course is full. Tell your instructor."))
        others = known_to(course).exclude(pk=account.pk or 0)
        if others_in_lms is not None:
            others = others.exclude(pk__in=others_in_lms)
        # An LMS's ids may be of another kind than the roster's, so they tell no namesakes apart.
        by_name = others_in_lms is not None
        if any(_may_be(account, each, by_name) for each in others):
            why = msg(
                "The course already has a student with that name or id. If it is you, sign in to "
                "that account, or ask your instructor for its password."
            )
            raise HttpError(409, why)
        if not account.pk:
            taken = {*Account.objects.values_list("username", flat=True)}
            account.username = free_username(account, taken)
            account.save()
        Membership.objects.create(course=course, account=account, used_code=others_in_lms is None)
    if group:
        group.members.add(account)


def _may_be(new: Account, member: Account, by_name: bool) -> bool:
    """Whether the two could be one person, whose grade would then be split or misplaced."""
    own, theirs = plain_id(new.roster_id), plain_id(member.roster_id)
    is_namesake = plain_name(new.name) == plain_name(member.name)
    return own == theirs or (by_name and is_namesake) if own and theirs else is_namesake
