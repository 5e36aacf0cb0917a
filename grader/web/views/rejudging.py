"""Judging again, and what that changed."""

from django.db.models import F
from django.http import HttpResponse

from grader.model.messages import msg
from grader.web.access import ContestAccess, submissions_for
from grader.web.errors import HttpError, not_found
from grader.web.forms.filtering import FilterForm
from grader.web.models import Change, Rejudge, RejudgeState
from grader.web.problems.states import scored_states_of, states_of
from grader.web.problems.uses import uses_of
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.previews import moves_in
from grader.web.services import rejudging as service
from grader.web.services.grades import PAGE_WAIT_S

_AGAIN_S = 2


def start(context: RequestContext, access: ContestAccess) -> HttpResponse:
    form = FilterForm(context.request.POST, titles=context.titles(access), students=[])
    if not form.is_valid():
        raise HttpError(400, msg("The request could not be read. Go back, and try again."))
    chosen = submissions_for(access).filter(
        trial=False, problem__in=access.problems, **form.conditions()
    )
    record = service.rejudge(context.site, access, chosen, is_preview="preview" in form.data)
    return go_to("changes", access.contest.pk, record.pk)


def changes(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    if not (record := Rejudge.objects.filter(contest=access.contest, pk=number).first()):
        raise not_found()
    every = Change.objects.filter(rejudge=record)
    judged = every.exclude(verdict_after="")
    total, done = every.count(), judged.count()
    moved = judged.exclude(verdict_after=F("verdict_before"), score_after=F("score_before"))
    rejudged = every.values_list("submission__problem", flat=True).distinct()
    names = [name for name in access.problems if name in rejudged]
    uses = uses_of(names, context.account, context.site.registry)
    is_ready = record.state == RejudgeState.PREVIEW and done == total
    problems = scored_states_of(access.contest, context.site.registry)
    return context.contest_page(
        access,
        "parts/changes.html" if context.wants_part else "changes.html",
        record=record,
        is_ready=is_ready,
        moves=moves_in(access.contest, record, problems) if is_ready else [],
        total=total,
        done=done,
        moved=moved.select_related("submission__account")
        .defer("result_before", "result_after")
        .order_by("submission"),
        titles=context.titles(access),
        uses=[each for each in uses if each.contest != access.contest],
        again=_AGAIN_S if done < total else 0,
    )


def apply(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    problems = states_of(access.contest, context.site.registry, PAGE_WAIT_S)
    service.apply(context.site, access, number, problems)
    return go_to("changes", access.contest.pk, number)


def discard(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    service.discard(context.site, access, number)
    return go_to("manage", access.contest.pk)
