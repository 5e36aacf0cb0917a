"""The jury's corrections of a submission, a competitor or a problem, and undoing them."""

from django.http import HttpResponse

from grader.web.access import ContestAccess, students_of, submission_for
from grader.web.errors import not_found
from grader.web.forms.base import bound
from grader.web.forms.jury import CompetitorForm, ReasonForm, RulingForm
from grader.web.jury.corrections import DISQUALIFY, GUEST, VERDICT, VOID, WITHDRAW
from grader.web.models import (
    Account,
    Membership,
    Participation,
    ReviewRecord,
    SubmissionRecord,
    TotalOverride,
)
from grader.web.problems.states import states_of
from grader.web.request_context import RequestContext, go_to
from grader.web.services import jury as service
from grader.web.services.grades import PAGE_WAIT_S


def of_submission(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    """Take the button `void`, `count`, `rule` or `unrule`."""
    submission, given = submission_for(access, number), context.request.POST
    if submission.trial or submission.problem not in access.problems:
        raise not_found()
    states = states_of(access.contest, context.site.registry, PAGE_WAIT_S)
    most = next(each.column.max_score for each in states if each.name == submission.problem)
    ruling = RulingForm(given, most=most) if "rule" in given else RulingForm(most=most)
    voiding = ReasonForm(given) if "void" in given else ReasonForm()
    if ruling.is_valid() or voiding.is_valid() or given.keys() & {"count", "unrule"}:
        subject = (
            f"{number} ({submission.account.name}, {context.titles(access)[submission.problem]})"
        )
        with context.transaction():
            if ruling.is_valid():
                value, reason = ruling.ruling(), ruling.cleaned_data["reason"]
                service.correct(access, VERDICT, number, subject, value, reason)
            elif voiding.is_valid():
                service.correct(access, VOID, number, subject, True, voiding.cleaned_data["reason"])
            elif "count" in given:
                service.correct(access, VOID, number, subject, False)
            else:
                service.correct(access, VERDICT, number, subject, None)
        return go_to("submission", access.contest.pk, number)
    status = 400 if context.request.method == "POST" else 200
    return context.contest_page(
        access,
        "jury/correct.html",
        status,
        submission=submission,
        ruling=ruling,
        voiding=voiding,
        is_graded_by_hand=_is_graded_by_hand(submission),
    )


def _is_graded_by_hand(submission: SubmissionRecord) -> bool:
    whose = {"contest": submission.contest_id, "account": submission.account_id}
    marks = ReviewRecord.objects.filter(**whose, problem=submission.problem).exclude(points=None)
    return marks.exists() or TotalOverride.objects.filter(**whose).exclude(share=None).exists()


def competitor(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    """Take the details' form, or the button `guest`, `rank`, `disqualify` or `reinstate`."""
    account, given, contest = _competitor(access, number), context.request.POST, access.contest
    reason = ReasonForm(given) if "disqualify" in given else ReasonForm()
    with context.transaction():
        member = Membership.objects.filter(course=contest.course, account=account)
        data = [given] if "details" in given else []
        if (form := CompetitorForm(*data, member=member.get())).is_valid():
            member.update(**form.settings())
        elif reason.is_valid():
            service.correct(
                access, DISQUALIFY, number, account, True, reason.cleaned_data["reason"]
            )
        elif "reinstate" in given:
            service.correct(access, DISQUALIFY, number, account, False)
        elif given.keys() & {"guest", "rank"}:
            service.correct(access, GUEST, number, account, "guest" in given)
        else:
            return context.contest_page(
                access,
                "jury/competitor.html",
                400 if context.request.method == "POST" else 200,
                account=account,
                part=Participation.objects.filter(contest=contest, account=account).first(),
                form=form,
                reason=reason,
            )
    return go_to("jury", contest.pk, anchor="competitors")


def _competitor(access: ContestAccess, number: int) -> Account:
    if not (account := students_of(access.contest).filter(pk=number).first()):
        raise not_found()
    return account


def withdraw(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    if name not in access.problems:
        raise not_found()
    title, is_back = context.titles(access)[name], "back" in context.request.POST
    if is_back or (form := bound(ReasonForm, context.request)).is_valid():
        with context.transaction():
            reason = "" if is_back else form.cleaned_data["reason"]
            service.correct(access, WITHDRAW, name, title, not is_back, reason)
        return go_to("jury", access.contest.pk, anchor="problems")
    return context.contest_page(access, "jury/withdraw.html", form.status, form=form, title=title)


def undo(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    service.undo(context.site, access, number)
    return go_to("jury", access.contest.pk, anchor="acts")
