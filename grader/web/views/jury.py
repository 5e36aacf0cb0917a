"""The jury's pages: what is open to whom, the problems' labels, balloons and the event feed."""

import json

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from grader.grading.students import plain_name
from grader.model.messages import msg
from grader.web.access import ContestAccess, students_of
from grader.web.contest_times import planned_freeze_of
from grader.web.errors import HttpError, not_found
from grader.web.forms.base import bound
from grader.web.forms.jury import LabelsForm, OpeningForm
from grader.web.jury.balloons import balloons_of
from grader.web.jury.corrections import CORRECTIONS
from grader.web.jury.feed import VERSIONS, EventFeed
from grader.web.labels import as_stored
from grader.web.models import ContestKind, JuryAct, Rejudge, RejudgeState
from grader.web.problems.states import scored_states_of
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.competitors import competitors_of
from grader.web.services import jury as service
from grader.web.services.grades import PAGE_WAIT_S

_BALLOONS_AGAIN_S = 5


def overview(context: RequestContext, access: ContestAccess) -> HttpResponse:
    _require_judged(access)
    if context.request.method == "POST" and not access.is_teacher:
        raise HttpError(403, msg("This page is for the course's teachers."))
    with context.transaction():
        contest = context.access(access.contest.pk).contest
        if (form := bound(OpeningForm, context.request, contest=contest)).is_valid():
            service.save_settings(contest, form.settings())
            return go_to("jury", contest.pk, anchor="opening")
    acts = JuryAct.objects.filter(contest=contest).order_by("-pk")
    return context.contest_page(
        access,
        "jury/overview.html",
        form.status,
        form=form,
        acts=[(each, CORRECTIONS[each.kind].describe(each)) for each in acts],
        previews=Rejudge.objects.filter(contest=contest, state=RejudgeState.PREVIEW),
        competitors=sorted(competitors_of(contest), key=lambda each: plain_name(each.account.name)),
        titles=context.titles(access),
        has_freeze=bool(planned_freeze_of(contest)),
        link=context.site_link(),
    )


def labels(context: RequestContext, access: ContestAccess) -> HttpResponse:
    _require_judged(access)
    with context.transaction():
        contest = context.access(access.contest.pk).contest
        if (form := bound(LabelsForm, context.request, contest=contest)).is_valid():
            service.save_settings(contest, {"labels": as_stored(form.labels())})
            return go_to("jury", contest.pk, anchor="problems")
    titles = context.titles(access)
    return context.contest_page(access, "jury/labels.html", form.status, form=form, titles=titles)


def balloons(context: RequestContext, access: ContestAccess) -> HttpResponse:
    _require_judged(access)
    problems = scored_states_of(access.contest, context.site.registry)
    return context.contest_page(
        access,
        "jury/balloons_part.html" if context.wants_part else "jury/balloons.html",
        tasks=balloons_of(access.contest, problems, context.now),
        again=_BALLOONS_AGAIN_S,
    )


def deliver(context: RequestContext, access: ContestAccess) -> HttpResponse:
    """Take `give` or `take`, whose value is an account's key, a space, and a problem's name."""
    given = context.request.POST
    key, _, problem = (given.get("give") or given.get("take", "")).partition(" ")
    account = next((each for each in students_of(access.contest) if str(each.pk) == key), None)
    if not account or problem not in access.problems:
        raise HttpError(400, msg("The request could not be read. Go back, and try again."))
    service.set_delivered(context.site, access, account, problem, "give" in given)
    return go_to("balloons", access.contest.pk)


def feed(context: RequestContext, access: ContestAccess) -> HttpResponse:
    _require_judged(access)
    asked, contest = context.request.GET, access.contest
    if (version := asked.get("version", VERSIONS[0])) not in VERSIONS or "since_token" in asked:
        why = msg(
            "The feed is sent whole, in one of these versions: {names}.", names=", ".join(VERSIONS)
        )
        raise HttpError(400, why)
    problems = scored_states_of(contest, context.site.registry, PAGE_WAIT_S)
    events = EventFeed(contest, problems, context.site.settings.languages, context.now, version)
    lines = "".join(json.dumps(each) + "\n" for each in events.events())
    saving = content_disposition_header(True, "event-feed.ndjson") or ""
    return HttpResponse(
        lines, content_type="application/x-ndjson", headers={"Content-Disposition": saving}
    )


def _require_judged(access: ContestAccess) -> None:
    if access.contest.kind in (ContestKind.IMPORTED, ContestKind.PREVIEW):
        raise not_found()
