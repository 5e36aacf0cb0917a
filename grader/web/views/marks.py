"""How one student's grade on a list came about: for its teachers, and for the student."""

from django.http import HttpResponse
from msgspec import Struct

from grader.feedback.disclosure import for_contestant
from grader.feedback.listing import Listing, listings_of
from grader.feedback.shown import Shown
from grader.grading.gradebook import Column, Mark
from grader.grading.reviews import tests_share
from grader.model.messages import msg
from grader.web.access import ContestAccess
from grader.web.errors import HttpError
from grader.web.forms.base import bound
from grader.web.forms.terms import TotalForm
from grader.web.log import lines_of
from grader.web.models import ContestKind, LogEntry, SubmissionRecord, TotalOverride
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.gradebooks import gradebook_of
from grader.web.services.terms import set_total
from grader.web.stored import result_in, texts_in
from grader.web.views.marking import list_rules

_HISTORY = 50


class MarkedCode(Struct, frozen=True):
    """A submission as its student sees it beside their mark."""

    submission: SubmissionRecord
    listings: dict[str, Listing]
    shown: Shown | None


def of_student(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    if context.request.method == "POST" and not access.is_teacher:
        raise HttpError(403, msg("This page is for the course's teachers."))
    rules = list_rules(context, access, number)
    book = gradebook_of(rules, context.site.settings.limits)
    with context.transaction():
        stored = TotalOverride.objects.filter(contest=access.contest, account=number).first()
        form = bound(TotalForm, context.request, stored=stored, most=book.max_total, of_list=True)
        if form.is_valid():
            set_total(access.course_access, access.contest, number, form.total(), book.max_total)
            return go_to("student_grades", access.contest.pk, number)
    history = LogEntry.objects.filter(contest=access.contest, student=number).order_by("-pk")
    return context.contest_page(
        access,
        "marking/student.html",
        form.status,
        form=form,
        book=book,
        rules=rules,
        stored=stored,
        student=rules.accounts[number],
        tests_share=tests_share,
        history=[(each, [*lines_of(each)]) for each in history[:_HISTORY]],
    )


def own(context: RequestContext, access: ContestAccess) -> HttpResponse:
    """Show a student their marks, once they are released."""
    contest, me = access.contest, context.account.pk
    if access.is_staff:
        return go_to("marking", contest.pk)
    if not access.sees_own_marks:
        return context.contest_page(access, "marking/own.html", book=None)
    rules = list_rules(context, access, me)
    book = gradebook_of(rules, context.site.settings.limits)
    pairs = zip(book.columns, book.rows[0].marks, strict=True)
    return context.contest_page(
        access,
        "marking/own.html",
        book=book,
        rules=rules,
        stored=TotalOverride.objects.filter(contest=contest, account=me).first(),
        tests_share=tests_share,
        code={column.name: _marked_code(access, column, mark) for column, mark in pairs},
    )


def _marked_code(access: ContestAccess, column: Column, mark: Mark) -> list[MarkedCode]:
    """List the submission that was marked, and any other that has comments, the newest first."""
    keys = {each.attempt for each in mark.review.line_comments} if mark.review else set()
    keys |= {mark.marked_attempt.key} if mark.marked_attempt else set()
    found = []
    for each in (
        SubmissionRecord.objects.filter(pk__in=keys).select_related("details").order_by("-pk")
    ):
        shown = None
        # Elsewhere, the submission's own page has its result.
        if access.contest.kind == ContestKind.IMPORTED and (result := result_in(each.details)):
            shown = for_contestant(
                result,
                column.suite,
                hides_input=column.hides_input,
                secret_tests=True,
                explained=access.sees_explanations,
                shares_repair=access.contest.shares_repairs,
            )
        listings = listings_of(texts_in(each.details, each.file_name), each.language)
        found.append(MarkedCode(each, listings, shown))
    return found
