"""Opening a contest, and running it."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.http import HttpResponse

from grader.web.access import ContestAccess, extra_times_in, projected_freeze_of, students_of
from grader.web.accounts import by_name
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.forms.base import bound
from grader.web.forms.contests import AnnouncementForm, ContestForm, ExtraTimeForm
from grader.web.forms.filtering import FilterForm
from grader.web.models import Account, Category, Contest, ContestKind, Rejudge
from grader.web.problems.health import health_of
from grader.web.problems.ownership import usable_by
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
        if (form := bound(ContestForm, context.request, contest=contest, known=known)).is_valid():
            service.save(contest, form.settings(), context.now)
    if not form.is_valid():
        return context.course_page(access, "settings.html", form.status, form=form, contest=contest)
    for name in contest.problems:  # So that their tests are ready by the start.
        context.site.registry.get(name)
    return go_to("manage", contest.pk)


def delete(context: RequestContext, access: ContestAccess) -> HttpResponse:
    service.delete(context.site, access.contest)
    return go_to("home")


def manage(
    context: RequestContext, access: ContestAccess, status: int = 200, **refused: object
) -> HttpResponse:
    """Show the 'Manage' page. `refused` has any form that failed, to show in place of a new one."""
    contest = access.contest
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
        extra=refused.get("extra") or ExtraTimeForm(students=by_name(students_of(contest))),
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
    form = bound(ExtraTimeForm, context.request, students=by_name(students_of(access.contest)))
    if not form.is_valid():
        return manage(context, access, form.status, extra=form)
    values, receipt = form.cleaned_data, form.receipt(access.contest.pk, form.cleaned_data)
    student, minutes, replaces = int(values["student"]), values["minutes"], values["replaces"]
    try:
        service.grant_extra_time(context.site, access, receipt, student, minutes, replaces)
    except HttpError as error:
        if replaces is not None:  # Its minutes do not belong under "Add".
            return manage(context, access, error.status, extra_refused=error.message)
        form.refuse(error.message, "minutes")
        return manage(context, access, error.status, extra=form)
    return go_to("manage", access.contest.pk, anchor="extra-time")


def freeze(context: RequestContext, access: ContestAccess) -> HttpResponse:
    service.set_unfrozen(context.site, access.contest, "unfreeze" in context.request.POST)
    return go_to("manage", access.contest.pk, anchor="freeze")


def _extra_times(contest: Contest) -> list[tuple[Account, int, datetime | None]]:
    """List each student who has extra time, with its minutes and their own end."""
    given = extra_times_in(contest)
    return [
        (each, given[each.pk] // timedelta(minutes=1), contest.end and contest.end + given[each.pk])
        for each in by_name(Account.objects.filter(pk__in=given))
    ]
