"""Opening a contest, and running it."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db.models import F
from django.http import HttpResponse

from grader.web.access import ContestAccess, students_of
from grader.web.accounts import by_name
from grader.web.contest_times import projected_freeze_of
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.forms.base import bound
from grader.web.forms.contests import AnnouncementForm, ContestForm, ExtraTimeForm, ImportedListForm
from grader.web.forms.filtering import FilterForm
from grader.web.models import Category, Contest, ContestKind, ExtraTime, ProblemRecord, Rejudge
from grader.web.problems.health import health_of
from grader.web.problems.ownership import usable_by
from grader.web.problems.states import states_of
from grader.web.request_context import RequestContext, go_to
from grader.web.services import contests as service

_AGAIN_S = 3


def create(context: RequestContext, access: CourseAccess) -> HttpResponse:
    is_timed = "timed" in context.request.GET
    blank = Contest(
        course=access.course,
        category=Category.objects.filter(course=access.course).earliest("pk"),
        kind=ContestKind.OBI if is_timed else ContestKind.PRACTICE,
        start=context.now.replace(second=0, microsecond=0),
        shows_scoreboard=is_timed,
        explains=not is_timed,
    )
    return _settings(context, access, lambda: blank)


def edit(context: RequestContext, access: ContestAccess) -> HttpResponse:
    return _settings(
        context, access.course_access, lambda: context.access(access.contest.pk).contest
    )


def _settings(
    context: RequestContext, access: CourseAccess, stored: Callable[[], Contest]
) -> HttpResponse:
    """Show or take the settings' form. `stored` is asked again within the transaction."""
    known = usable_by(context.account, context.site.registry.folders())
    with context.transaction():
        contest = stored()
        form: ContestForm | ImportedListForm
        if contest.kind == ContestKind.IMPORTED:
            form = bound(ImportedListForm, context.request, contest=contest)
        else:
            form = bound(ContestForm, context.request, contest=contest, known=known)
        if form.is_valid():
            service.save(access, contest, form.settings())
    if not form.is_valid():
        read = ProblemRecord.objects.filter(name__in=known).exclude(title=F("name"))
        titles = dict(read.values_list("name", "title"))
        return context.course_page(
            access, "settings.html", form.status, form=form, contest=contest, titles=titles
        )
    states_of(contest, context.site.registry)  # So that their tests are ready by the start.
    return go_to("manage", contest.pk)


def delete(context: RequestContext, access: ContestAccess) -> HttpResponse:
    service.delete(context.site, access.contest)
    return go_to("course", access.contest.course_id)


def manage(
    context: RequestContext, access: ContestAccess, status: int = 200, **refused: object
) -> HttpResponse:
    """Show the 'Manage' page. `refused` has any form that failed, to show in place of a new one."""
    if (contest := access.contest).kind == ContestKind.IMPORTED:
        return go_to("marking", contest.pk)
    problems = health_of(contest, context.site.registry, context.now)
    if context.wants_part:
        return context.contest_page(access, "parts/health.html", problems=problems, again=_AGAIN_S)
    return context.contest_page(
        access,
        "manage.html",
        status,
        problems=problems,
        again=_AGAIN_S,
        announcement=refused.get("announcement") or AnnouncementForm(),
        extra=refused.get("extra")
        or ExtraTimeForm(contest=contest, students=by_name(students_of(contest))),
        extra_refused=refused.get("extra_refused"),
        extra_times=_extra_times(contest),
        which=FilterForm(titles=context.titles(access), students=[]),
        freeze=projected_freeze_of(contest, context.now),
        rejudges=Rejudge.objects.filter(contest=contest).order_by("-pk"),
    )


def announce(context: RequestContext, access: ContestAccess) -> HttpResponse:
    if not (form := bound(AnnouncementForm, context.request)).is_valid():
        return manage(context, access, form.status, announcement=form)
    service.announce(context.site, access, form.cleaned_data["text"])
    return go_to("manage", access.contest.pk)


def retract(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    service.retract(context.site, access.contest, number)
    return go_to("manage", access.contest.pk)


def extra_time(context: RequestContext, access: ContestAccess) -> HttpResponse:
    contest = access.contest
    students = by_name(students_of(contest))
    if not (
        form := bound(ExtraTimeForm, context.request, contest=contest, students=students)
    ).is_valid():
        return manage(context, access, form.status, extra=form)
    receipt, new = form.receipt(contest.pk, form.cleaned_data), form.extension()
    try:
        service.grant_extra_time(context.site, access, receipt, int(form.data["student"]), new)
    except HttpError as error:
        if new.replaces is not None:  # Its minutes do not belong under "Add".
            return manage(context, access, error.status, extra_refused=error.message)
        form.refuse(error.message, "minutes")
        return manage(context, access, error.status, extra=form)
    return go_to("manage", contest.pk, anchor="extra-time")


def freeze(context: RequestContext, access: ContestAccess) -> HttpResponse:
    service.set_unfrozen(context.site, access.contest, "unfreeze" in context.request.POST)
    return go_to("manage", access.contest.pk, anchor="freeze")


def _extra_times(contest: Contest) -> list[tuple[ExtraTime, datetime | None]]:
    """List each extension, with its student's own end."""
    given = {
        e.account: e for e in ExtraTime.objects.filter(contest=contest).select_related("account")
    }
    return [
        (given[each], contest.end and contest.end + timedelta(minutes=given[each].minutes))
        for each in by_name(given)
    ]
