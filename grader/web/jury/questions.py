"""Which clarifications an account may read, and which wait for it."""

from django.db.models import Q, QuerySet

from grader.web.access import ContestAccess, Phase
from grader.web.models import Clarification


def clarifications_for(access: ContestAccess) -> QuerySet[Clarification]:
    """Select those that an account may read: none before its start, as they tell of problems."""
    found = Clarification.objects.filter(contest=access.contest)
    if access.is_staff:
        return found
    if access.phase is Phase.BEFORE:
        return found.none()
    return found.filter(Q(account=access.account) | Q(is_public=True))


def waiting_for(access: ContestAccess) -> QuerySet[Clarification]:
    """Select the jury's unanswered questions, or a competitor's unread answers."""
    if access.is_staff:
        return clarifications_for(access).filter(answered=None)
    answered = clarifications_for(access).exclude(answered=None)
    read = access.participation.answers_read if access.participation else None
    return answered.filter(answered__gt=read) if read else answered


def expects_word(access: ContestAccess) -> bool:
    """Tell whether it is of the jury, or has a question that is not answered yet."""
    own = clarifications_for(access).filter(account=access.account, answered=None)
    return access.is_staff or own.exists()
