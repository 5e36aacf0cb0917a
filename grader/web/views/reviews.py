"""Marking one student's work on one problem."""

from collections.abc import Sequence

from django.http import HttpResponse
from msgspec import Struct, structs

from grader.feedback.disclosure import for_teacher
from grader.feedback.listing import listings_of
from grader.grading.gradebook import Column, Mark
from grader.grading.policy import TOTAL
from grader.model.messages import msg
from grader.web.access import ContestAccess
from grader.web.errors import not_found
from grader.web.forms.base import bound
from grader.web.forms.marking import ReviewForm
from grader.web.log import lines_of
from grader.web.models import (
    LineComment,
    LogEntry,
    Receipt,
    ReviewRecord,
    SavedComment,
    SubmissionRecord,
)
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.gradebooks import gradebook_of
from grader.web.scores.queues import MarkingQueue
from grader.web.scores.rules import ListRules, rules_of
from grader.web.services import marking as service
from grader.web.services.submissions import may_explain
from grader.web.stored import result_in, texts_in
from grader.web.views.marking import column_named, list_rules, queue_for

_HISTORY = 20
_AGAIN_S = 2


class _Work(Struct, frozen=True):
    """What the page is about."""

    student: int
    rules: ListRules  # For this student alone.
    column: Column
    mark: Mark
    submission: SubmissionRecord | None
    texts: dict[str, str]
    comments: Sequence[LineComment]


def review(context: RequestContext, access: ContestAccess, name: str, number: int) -> HttpResponse:
    rules = list_rules(context, access)
    if number not in rules.students:
        raise not_found()
    if context.wants_part:
        work = _work(context, access, rules, name, number)
        return context.contest_page(access, "marking/tests.html", 200, **_tests(access, work))
    queue = queue_for(rules, name)
    alike = queue.like(number)
    with context.transaction():
        work = _work(context, access, rules, name, number)
        if (form := _form(context, work)).is_bound and _saved(
            context, access, work, form, queue, alike
        ):
            done = {number, *_chosen(form)}
            left = [key for key in queue.unmarked if key not in done]
            if "next" not in form.data:
                return go_to("review", access.contest.pk, name, number, anchor="saved")
            if following := queue.after(number, left):
                return go_to("review", access.contest.pk, name, following)
            return go_to("marking", access.contest.pk)
    history = LogEntry.objects.filter(contest=access.contest, problem=name, student=number)
    own = work.rules.exceptions_of(work.rules.students[number])
    return context.contest_page(
        access,
        "marking/review.html",
        form.status,
        form=form,
        work=work,
        queue=queue,
        alike=alike,
        ticked=_chosen(form) if form.is_bound else alike if "alike" in context.request.GET else [],
        student=rules.accounts[number],
        is_overridden=name in own.points or TOTAL in own.points,
        saved=SavedComment.objects.filter(course=access.contest.course).order_by("pk"),
        history=[(each, [*lines_of(each)]) for each in history.order_by("-pk")[:_HISTORY]],
        **_tests(access, work),
    )


def _work(
    context: RequestContext, access: ContestAccess, rules: ListRules, name: str, student: int
) -> _Work:
    own = rules_of(access.contest, rules.problems, only=[student])
    [row], column = gradebook_of(own, context.site.settings.limits).rows, column_named(own, name)
    mark = row.marks[own.columns.index(column)]
    sent = SubmissionRecord.objects.filter(contest=access.contest, account=student, problem=name)
    # A form goes on being about the code that its page showed, even if newer has come.
    keys = {each.key for each in mark.attempts}
    shown = context.request.POST.get("submission")
    key = shown if shown in keys else mark.marked_attempt and mark.marked_attempt.key
    submission = sent.select_related("details").get(pk=int(key)) if key else None
    texts = texts_in(submission.details, submission.file_name) if submission else {}
    comments = LineComment.objects.filter(submission__in=sent).order_by("line", "pk")
    return _Work(student, own, column, mark, submission, texts, [*comments])


def _form(context: RequestContext, work: _Work) -> ReviewForm:
    shown = work.submission.pk if work.submission else 0
    judged = (each.number for each in work.mark.attempts if not each.doubt)
    return bound(
        ReviewForm,
        context.request,
        initial={"submission": shown, "last_seen": max([shown, *judged])},
        column=work.column,
        review=work.mark.review,
        comments=work.comments,
        line_counts={name: text.count("\n") + 1 for name, text in work.texts.items()},
    )


def _chosen(form: ReviewForm) -> dict[int, int]:
    """Return those ticked to get the same mark, each with the submission that was compared."""
    pairs = (each.partition(":") for each in form.listed("alike"))
    return {
        int(a): int(b) for a, _, b in pairs if (a + b).isdecimal() and a and b and len(a + b) < 30
    }


def _saved(
    context: RequestContext,
    access: ContestAccess,
    work: _Work,
    form: ReviewForm,
    queue: MarkingQueue,
    alike: Sequence[int],
) -> bool:
    """Save the form, in the caller's transaction, and tell whether that could be done."""
    typed = [
        (name, form.listed(name)) for name in sorted(form.data) if name != "csrfmiddlewaretoken"
    ]
    receipt = form.receipt(context.request.path, typed)
    if Receipt.objects.filter(key=receipt).exists():
        return True
    if not form.is_valid():
        return False
    others, name = _chosen(form), work.column.name
    marked = ReviewRecord.objects.filter(contest=access.contest, problem=name, account__in=others)
    if marked.exists() or any(
        key not in alike or queue.cells[key].marked != shown for key, shown in others.items()
    ):
        form.refuse(
            msg(
                "Nothing was saved, since some of those ticked have been marked, or sent newer "
                "work. Check the list, and save again."
            )
        )
        return False
    Receipt.add_if_new(receipt, context.now)
    given, edits = form.review(), form.edits()
    service.save_review(access, work.column, work.student, given, edits)
    for key, shown in others.items():
        theirs = structs.replace(given, last_seen=shown)
        service.save_review(access, work.column, key, theirs, service.CommentEdits())
    if form.cleaned_data["keep"]:
        service.keep_comments(access.contest.course, [given.comment, *(e.text for e in edits.new)])
    return True


def _tests(access: ContestAccess, work: _Work) -> dict[str, object]:
    """Return the values of the part that shows the tests' result and the repair."""
    submission = work.submission
    result = result_in(submission.details) if submission else None
    loaded = next(e.entry.loaded for e in work.rules.problems if e.name == work.column.name)
    is_busy = submission and (submission.waiting or submission.explanation_wanted)
    return {
        "submission": submission,
        "shown": result and for_teacher(result, work.column.suite),
        "listings": listings_of(work.texts, submission.language if submission else ""),
        "samples": loaded.samples if loaded else {},
        "may_explain": submission and loaded and may_explain(access, submission, result),
        "again": _AGAIN_S if is_busy else 0,
    }


def explain(context: RequestContext, access: ContestAccess, name: str, number: int) -> HttpResponse:
    if name not in access.problems:
        raise not_found()
    work = _work(context, access, list_rules(context, access, number), name, number)
    service.ask_for_repairs(context.site, [work.submission.pk] if work.submission else [])
    return go_to("review", access.contest.pk, name, number)
