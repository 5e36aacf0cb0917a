"""Which of an activity's grades have not reached the LMS, and why."""

from datetime import datetime

import msgspec
from msgspec import Struct

from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.accounts import by_name
from grader.web.lti.grades import LmsGrade, grades_for_lms
from grader.web.lti.outbox import users_of, why_closed
from grader.web.models import Account, LtiLink, LtiScore, LtiUser
from grader.web.site import Site

_NEVER_CAME = msg(
    "They have not opened any activity from the LMS, so it cannot be told who they are."
)


class Delivery(Struct, frozen=True):
    account: Account
    points: float | None
    why_not: Message  # Empty if it has arrived.
    next_try: datetime | None = None


class DeliveryReport(Struct, frozen=True):
    pause: Message  # Why nothing is sent at all.
    rows: list[Delivery] = []  # Those that have not arrived come first.
    most: float = 0


def report_on(site: Site, link: LtiLink, now: datetime) -> DeliveryReport:
    if why := why_closed(link):
        return DeliveryReport(why)
    assert link.contest
    grades = grades_for_lms(site, link.contest, now)
    came = {*users_of(link).values_list("account", flat=True)}
    ties = LtiUser.objects.filter(course=link.context.course_id, contexts__isnull=False)
    elsewhere = {*ties.values_list("account", flat=True)} - came  # In another course of the LMS.
    stored = LtiScore.objects.filter(link=link).select_related("user")
    scores, rows = {each.user.account_id: each for each in stored}, []
    for account in by_name(Account.objects.filter(pk__in=grades.by_account.keys() - elsewhere)):
        grade = grades.by_account[account.pk]
        if account.pk in came:
            rows.append(_delivery(account, grade, grades.most, scores.get(account.pk)))
        else:
            rows.append(Delivery(account, grade.points, _NEVER_CAME))
    rows.sort(key=lambda each: (not each.next_try, not each.why_not))
    return DeliveryReport(grades.pause, rows, grades.most)


def _delivery(account: Account, grade: LmsGrade, most: float, score: LtiScore | None) -> Delivery:
    if score and score.fault:
        why = msgspec.json.decode(score.fault, type=Message)
        if score.points is None:
            why = msg("An earlier grade could not be taken back. {why}", why=why)
        return Delivery(account, grade.points, why, score.due)
    if grade.points is None:
        return Delivery(account, None, grade.why_none)
    has_arrived = score and not score.due and (score.points, score.most) == (grade.points, most)
    return Delivery(account, grade.points, NO_MESSAGE if has_arrived else msg("It is on its way."))
