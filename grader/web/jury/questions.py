"""Which clarifications and announcements an account may read, and which wait for it."""

from datetime import datetime

from django.db.models import Q, QuerySet

from grader.web.access import ContestAccess, Phase
from grader.web.models import Announcement, Clarification
from grader.web.prepared import prepared


def clarifications_for(access: ContestAccess) -> QuerySet[Clarification]:
    """Select those that an account may read: none before its start, as they tell of problems."""
    return _readable(access.contest.pk, access.account.pk, access.is_staff, access.phase)


def waiting_for(access: ContestAccess) -> list[int]:
    """List the keys of the jury's unanswered questions, or of a competitor's unread answers."""
    if access.is_staff:
        return [key for key, _, answered in _states_for(access) if not answered]
    read = access.participation.answers_read if access.participation else None
    return [key for key, _, when in _states_for(access) if when and (not read or when > read)]


def expects_word(access: ContestAccess) -> bool:
    """Tell whether it is of the jury, or has a question that is not answered yet."""
    return access.is_staff or any(
        whose == access.account.pk and not answered for _, whose, answered in _states_for(access)
    )


def announcements_for(access: ContestAccess) -> list[Announcement]:
    """List them, the newest first. Those made since the contest began may tell of its problems."""
    found = _announcements(access.contest.pk)
    return [e for e in found if e.posted < access.contest.start] if access.may_start else found


def _readable(contest: int, account: int, is_staff: bool, phase: Phase) -> QuerySet[Clarification]:
    found = Clarification.objects.filter(contest=contest)
    if is_staff:
        return found
    if phase is Phase.BEFORE:
        return found.none()
    return found.filter(Q(account=account) | Q(is_public=True))


def _states_for(access: ContestAccess) -> list[tuple[int, int, datetime | None]]:
    contest, account = access.contest.pk, access.account.pk
    return _states(contest, account, is_staff=access.is_staff, phase=access.phase)


@prepared
def _states(
    contest: int, account: int, *, is_staff: bool, phase: Phase
) -> QuerySet[Clarification, tuple[int, int, datetime | None]]:
    return _readable(contest, account, is_staff, phase).values_list("pk", "account", "answered")


@prepared
def _announcements(contest: int) -> QuerySet[Announcement]:
    return Announcement.objects.filter(contest=contest).order_by("-pk")
