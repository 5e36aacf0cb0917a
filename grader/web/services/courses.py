"""Creating, copying and deleting courses."""

from datetime import date, datetime, timedelta
from pathlib import Path

from grader.grading.policy import POLICY, lasting_policy
from grader.model.messages import msg
from grader.storage.yamlfile import parse_yaml
from grader.web.access import lists_in
from grader.web.course_access import CourseAccess, with_work_in
from grader.web.errors import HttpError
from grader.web.models import (
    Account,
    Category,
    Contest,
    ContestKind,
    Course,
    Criterion,
    Group,
    Membership,
    ProblemOwner,
    Role,
    SavedComment,
)
from grader.web.problems.ownership import give_to, share_with
from grader.web.site import Site


def create(teacher: Account, name: str, term: str) -> Course:
    """Create a course, in the caller's transaction."""
    course = Course.objects.create(name=name, term=term)
    Category.objects.create(course=course)
    Membership.objects.create(course=course, account=teacher, role=Role.TEACHER)
    return course


def copy(access: CourseAccess, name: str, term: str, first_day: date) -> Course:
    """Copy a course for another term, in the caller's transaction: all but its people and their
    work. Every date moves by the same number of days, so that its first list starts on
    `first_day`."""
    old = access.course
    new = Course.objects.create(name=name, term=term, scale=old.scale, shows_term=old.shows_term)
    Membership.objects.create(course=new, account=access.account, role=Role.TEACHER)
    classes = {g.pk: Group.objects.create(course=new, name=g.name) for g in old.group_set.all()}
    categories: dict[int | None, Category] = {}
    for category in old.category_set.order_by("pk"):
        categories[category.pk] = category
        category.pk, category.course = None, new
        category.save()
    lists = [*lists_in(old).exclude(kind=ContestKind.IMPORTED)]
    shift = first_day - lists[0].start.astimezone().date() if lists else timedelta()
    for contest in lists:
        contest.group = classes[contest.group_id] if contest.group_id else None
        contest.category = categories[contest.category_id]
        _copy_list(contest, new, shift)
    for comment in SavedComment.objects.filter(course=old).order_by("pk"):
        SavedComment.objects.create(course=new, text=comment.text)
    give_to(new, ProblemOwner.objects.filter(course=old).values_list("name", flat=True))
    return new


def _copy_list(contest: Contest, course: Course, shift: timedelta) -> None:
    def moved(moment: datetime) -> datetime:
        """Keep the time of day, even if the clocks change in between."""
        return (moment.astimezone().replace(tzinfo=None) + shift).astimezone()

    rubric = [*Criterion.objects.filter(contest=contest).order_by("pk")]
    contest.pk, contest.course, contest.start = None, course, moved(contest.start)
    contest.end = contest.end and moved(contest.end)
    contest.late_end = contest.late_end and moved(contest.late_end)
    contest.frozen_since, contest.unfrozen, contest.marks_released = None, False, False
    contest.withdrawn, contest.is_public, contest.shows_editorials = [], False, False
    # A jury opens explanations after its contest, and the copy has yet to be held.
    contest.explains = contest.explains and not contest.is_timed
    contest.policy = lasting_policy(parse_yaml(contest.policy, Path(POLICY)), shift)
    contest.save()
    for criterion in rubric:
        criterion.pk, criterion.contest = None, contest
        criterion.save()
    share_with(course, contest.problems)


def delete(site: Site, course: Course) -> None:
    with site.changes.writing():
        teachers = Membership.objects.filter(course=course, role=Role.TEACHER).values("account")
        if with_work_in(course).exclude(pk__in=teachers).exists():
            raise HttpError(409, msg("Students have submitted to it, so it cannot be deleted."))
        course.delete()
