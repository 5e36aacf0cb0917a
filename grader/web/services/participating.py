"""Starting one's own clock, asking the jury, and answering."""

from collections.abc import Sequence

from django.utils import timezone

from grader.model.messages import msg
from grader.web.access import ContestAccess, Phase, access_to
from grader.web.errors import HttpError
from grader.web.limits import OPEN_QUESTIONS
from grader.web.models import Clarification, Participation, Receipt
from grader.web.site import Site


def start(site: Site, access: ContestAccess, *, is_virtual: bool) -> None:
    """Start a window or a virtual participation. A second click changes nothing."""
    with site.changes.writing():
        access = access_to(access.contest.pk, access.account, access.now)
        if access.may_go_virtual if is_virtual else access.may_start:
            _update_own(access, started=access.now, is_virtual=is_virtual)
        elif access.phase is not Phase.OPEN:
            raise HttpError(403, msg("You cannot start this now."))


def _update_own(access: ContestAccess, **values: object) -> None:
    Participation.objects.update_or_create(values, contest=access.contest, account=access.account)


def ask(site: Site, access: ContestAccess, receipt: str, problem: str, question: str) -> None:
    with site.changes.writing():
        if not Receipt.add_if_new(receipt, access.now):
            return
        if not access.may_ask:
            raise HttpError(403, msg("Questions are taken only while the contest runs."))
        own = Clarification.objects.filter(contest=access.contest, account=access.account)
        if own.filter(answered=None).count() >= OPEN_QUESTIONS:
            why = msg(
                "You have {count} questions waiting. Wait for an answer.", count=OPEN_QUESTIONS
            )
            raise HttpError(429, why)
        own.create(
            contest=access.contest,
            account=access.account,
            problem=problem,
            question=question,
            asked=access.now,
        )


def answer(access: ContestAccess, question: Clarification, text: str, *, is_public: bool) -> None:
    """Give or change an answer, in the transaction in which its form was checked."""
    if (question.answer, question.is_public) != (text, is_public):
        question.answer, question.is_public = text, is_public
        # Not the request's time, which may be before that of somebody's last reading.
        question.answered, question.answered_by = timezone.now(), str(access.account)
        question.save()


def note_read(site: Site, access: ContestAccess, shown: Sequence[Clarification]) -> None:
    """Note that a competitor has been shown these."""
    last = max((each.answered for each in shown if each.answered), default=None)
    read = access.participation.answers_read if access.participation else None
    if last and last != read and not access.is_staff:
        with site.changes.writing():
            _update_own(access, answers_read=last)
