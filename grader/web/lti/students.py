"""Which account a student who comes from an LMS has. No name or e-mail ever decides that."""

from datetime import datetime

from django.db.models import QuerySet

from grader.model.messages import msg
from grader.web.course_access import students_in
from grader.web.errors import HttpError
from grader.web.lti.launches import Launch
from grader.web.lti.outbox import take_back
from grader.web.models import Account, LtiContext, LtiScore, LtiUser, Membership, Role
from grader.web.services import members
from grader.web.site import Site


def known_account(launch: Launch, tied: LtiContext) -> Account | None:
    """Find the account that they have in this course, or that they have in another and that is a
    student of this one too."""
    if user := _own_ties(launch).filter(course=tied.course).first():  # It has none once untied.
        return user.account
    user = _own_ties(launch).filter(account__in=untied_students(tied)).first()
    return user.account if user else None


def untied_students(tied: LtiContext) -> QuerySet[Account]:
    """Select the students whose account a newcomer may own."""
    return students_in(tied.course).filter(is_active=True).exclude(pk__in=_taken(tied))


def is_only_a_student(account: Account, tied: LtiContext) -> bool:
    staff = Membership.objects.filter(course=tied.course, role__gt=Role.STUDENT)
    return not account.is_instructor and not staff.filter(account=account).exists()


def admit(site: Site, launch: Launch, tied: LtiContext, account: Account | None) -> Account:
    """Tie the student to an account, and have it join the course. With none, that is the one from
    their other courses in this LMS, or else a new one."""
    claims, own = launch.claims, _own_ties(launch).filter(course=tied.course)
    if account and not account.is_active:
        raise HttpError(403, msg("Your account is disabled. Tell your instructor."))
    arrived = own.filter(contexts=tied, account__in=students_in(tied.course))
    if account and arrived.filter(account=account).exists():
        return account
    with site.changes.writing():
        account = account or known_account(launch, tied) or _other_or_new(launch, tied)
        is_taken = account.pk and _taken(tied).filter(pk=account.pk).exists()
        if is_taken and not own.filter(account=account).exists():
            why = msg("That account is tied to another person in the LMS. Tell your instructor.")
            raise HttpError(409, why)
        has_class = account.pk and account.groups.filter(course=tied.course).exists()
        members.join(
            account, tied.course, None if has_class else tied.group, others_in_lms=_taken(tied)
        )
        own.filter(account=None).update(account=account)
        user, _ = LtiUser.objects.get_or_create(
            {"account": account, "name": claims.full_name},
            platform=launch.platform,
            course=tied.course,
            subject=claims.subject,
        )
        user.contexts.add(tied)
    site.lti.note_change(tied.course_id)
    return user.account or account


def untie_users(users: QuerySet[LtiUser], now: datetime) -> None:
    """Part students from accounts that are not theirs, and from those accounts' grades."""
    take_back(LtiScore.objects.filter(user__in=users), now)
    users.update(account=None)


def _other_or_new(launch: Launch, tied: LtiContext) -> Account:
    was_untied = _own_ties(launch).filter(course=tied.course).exists()
    found = _own_ties(launch).filter(account__is_active=True).exclude(account__in=_taken(tied))
    for each in () if was_untied else found:  # Their other courses may have the same wrong one.
        if each.account and is_only_a_student(each.account, tied):
            return each.account
    account = Account(name=launch.claims.full_name, roster_id=launch.claims.roster_id)
    account.set_unusable_password()
    return account


def _own_ties(launch: Launch) -> QuerySet[LtiUser]:
    found = LtiUser.objects.filter(platform=launch.platform, subject=launch.claims.subject)
    return found.select_related("account").order_by("-pk")


def _taken(tied: LtiContext) -> QuerySet[Account]:
    return Account.objects.filter(ltiuser__platform=tied.platform_id, ltiuser__course=tied.course)
