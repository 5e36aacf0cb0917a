"""Comparing a list's grades with what each LMS was sent, and queueing those that differ."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet

from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.course_access import students_in
from grader.web.lti.grades import LmsGrade, LmsGrades
from grader.web.lti.platforms import is_at, reaches
from grader.web.models import LtiLink, LtiScore, LtiUser
from grader.web.site import Site

_NOT_ON_THE_LIST = LmsGrade(None)


def graded_links() -> QuerySet[LtiLink]:
    found = LtiLink.objects.exclude(contest=None).exclude(line_item="")
    return found.select_related("contest__course", "context__platform")


def why_closed(link: LtiLink) -> Message:
    """Say why no grade can go to an activity, if that is so."""
    platform = link.context.platform
    if not link.contest_id:
        return msg("It opens the course's page, and has no grade.")
    if not link.line_item:
        return msg(
            "The LMS gave it no column for grades. Let the tool send grades, give the activity a "
            "grade, and open it again."
        )
    if not is_at(platform, link.line_item):
        return msg("{url} is not at a registered address of the LMS.", url=link.line_item)
    if not reaches(platform, link.context.course_id):
        return msg(
            "Whoever registered this LMS no longer teaches the course. An administrator can take "
            "the registration over, under LMS."
        )
    if link.is_held:
        return msg(
            "Sending has stopped, since a backup was restored and the LMS may have newer grades. "
            "Compare the two, and then press 'Send all again' on the activity's page."
        )
    return NO_MESSAGE


def users_of(link: LtiLink) -> QuerySet[LtiUser]:
    """Select the students who have come from the activity's course, by any activity."""
    students = students_in(link.context.course_id)
    return LtiUser.objects.filter(contexts=link.context_id, account__in=students)


def queue_changes(
    site: Site, link: LtiLink, grades: LmsGrades, now: datetime, only: Collection[int] | None
) -> None:
    users, stored = users_of(link), LtiScore.objects.filter(link=link)
    if only is not None:
        users, stored = users.filter(account__in=only), stored.filter(user__account__in=only)
    old, changed, dropped = {each.user_id: each for each in stored}, [], []
    for user, account in users.values_list("pk", "account"):
        grade, score = grades.by_account.get(account, _NOT_ON_THE_LIST), old.get(user)
        if grade.is_passing or (score and _holds(score, grade.points, grades.most)):
            continue
        if grade.points is not None or (score and score.stamp):
            changed.append(
                LtiScore(link=link, user_id=user, points=grade.points, most=grades.most, due=now)
            )
        elif score:  # It never left, so there is nothing to take back.
            dropped.append(score.pk)
    if not changed and not dropped:
        return
    with site.changes.writing(is_news=False):
        LtiScore.objects.filter(pk__in=dropped).delete()
        # A teacher may have untied somebody, or the activity, in the meantime.
        still = {*users.values_list("pk", flat=True)}
        if LtiLink.objects.filter(pk=link.pk, contest=link.contest_id).exists():
            LtiScore.objects.bulk_create(
                [each for each in changed if each.user_id in still],
                update_conflicts=True,
                unique_fields=["link", "user"],
                update_fields=["points", "most", "due", "failures", "fault"],
            )


def _holds(score: LtiScore, points: float | None, most: float) -> bool:
    return score.points == points and (points is None or score.most == most)


def take_back(scores: QuerySet[LtiScore], now: datetime) -> None:
    """Queue the removal of grades that were another account's or another list's, in the caller's
    transaction. The next comparison puts the right ones in their place."""
    scores.filter(stamp=None).delete()
    scores.exclude(points=None).update(points=None, due=now, failures=0, fault="")


def send_again(site: Site, link: LtiLink, now: datetime) -> None:
    """Queue all of an activity's grades, even those that arrived."""
    with site.changes.writing():
        found = LtiScore.objects.filter(link=link).exclude(points=None, due=None)
        found.update(due=now, failures=0, fault="")
        LtiLink.objects.filter(pk=link.pk).update(is_held=False)
