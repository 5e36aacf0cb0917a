"""What is left to mark in a list, its rubrics, and releasing the marks."""

import math

from django.http import HttpResponse

from grader.grading.gradebook import Column
from grader.grading.reviews import RubricLine
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.access import ContestAccess
from grader.web.errors import HttpError, not_found
from grader.web.forms.base import bound
from grader.web.forms.marking import RubricForm
from grader.web.models import SavedComment
from grader.web.problems.states import states_of
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.queues import MarkingQueue, queues_in
from grader.web.scores.rules import ListRules, rules_of
from grader.web.services import marking as service
from grader.web.services.grades import PAGE_WAIT_S


def list_rules(
    context: RequestContext, access: ContestAccess, only: int | None = None
) -> ListRules:
    """Gather a list's rules, or refuse the page if its class.yaml cannot be used."""
    problems = states_of(access.contest, context.site.registry, PAGE_WAIT_S)
    try:
        rules = rules_of(
            access.contest, problems, only=[only] if only else None, with_texts=bool(only)
        )
    except InputError as error:
        why = msg(
            "There are no grades until class.yaml is mended, under Grades. {why}", why=error.message
        )
        raise HttpError(409, why if access.is_staff else msg("The grades are not ready.")) from None
    if only and only not in rules.students:
        raise not_found()
    return rules


def column_named(rules: ListRules, name: str) -> Column:
    for column in rules.columns:
        if column.name == name:
            return column
    raise not_found()


def queue_for(rules: ListRules, name: str) -> MarkingQueue:
    return queues_in(rules, [column_named(rules, name)])[0]


def overview(context: RequestContext, access: ContestAccess) -> HttpResponse:
    rules = list_rules(context, access)
    return context.contest_page(
        access,
        "marking/overview.html",
        queues=queues_in(rules, rules.columns),
        saved=SavedComment.objects.filter(course=access.contest.course).order_by("pk"),
    )


def queue(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    found = queue_for(list_rules(context, access), name)
    return context.contest_page(access, "marking/queue.html", queue=found, alike=found.alike())


def find_repairs(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    if name not in access.problems:
        raise not_found()
    cells = queue_for(list_rules(context, access), name).cells
    service.ask_for_repairs(context.site, [cell.marked for cell in cells.values() if cell.marked])
    return go_to("marking_queue", access.contest.pk, name)


def rubric(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    problems = list_rules(context, access).problems
    with context.transaction():
        rules = rules_of(access.contest, problems, with_texts=False)
        if math.isinf((column := column_named(rules, name)).max_score):
            raise HttpError(409, msg("A problem whose score has no maximum cannot have a rubric."))
        if (form := bound(RubricForm, context.request, column=column)).is_valid():
            service.save_rubric(access, name, form.lines())
            copied = [RubricLine("", line.title, line.worth) for line in form.lines()]
            for other in rules.columns if form.cleaned_data["for_all"] else ():
                if other is not column and not other.rubric and math.isfinite(other.max_score):
                    service.save_rubric(access, other.name, copied)
            return go_to("marking", access.contest.pk)
    return context.contest_page(
        access, "marking/rubric.html", form.status, form=form, column=column
    )


def release(context: RequestContext, access: ContestAccess) -> HttpResponse:
    service.set_released(context.site, access, "release" in context.request.POST)
    return go_to("marking", access.contest.pk)


def forget_comment(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    service.forget_comment(context.site, access.contest.course, number)
    return go_to("marking", access.contest.pk, anchor="comments")
