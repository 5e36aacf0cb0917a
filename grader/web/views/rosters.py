"""Importing a roster: the file, its preview, and undoing it."""

from collections.abc import Callable
from functools import partial

from django.http import HttpResponse

from grader.model.messages import msg
from grader.web.access import ContestAccess
from grader.web.course_access import CourseAccess
from grader.web.forms.base import bound
from grader.web.forms.rosters import RosterForm, TeamsForm
from grader.web.models import Account, Receipt
from grader.web.request_context import RequestContext, go_to
from grader.web.roster_plan import RosterPlan, plan_roster
from grader.web.services import rosters as service
from grader.web.services.teams import enter_teams
from grader.web.views.people import people


def upload(context: RequestContext, access: CourseAccess) -> HttpResponse:
    if not (form := bound(RosterForm, context.request)).is_valid():
        recent = context.recent_slips()
        return context.course_page(
            access, "people/roster.html", form.status, form=form, recent=recent
        )
    return _confirm(context, access, form, lambda *_: None)


def upload_teams(context: RequestContext, access: ContestAccess) -> HttpResponse:
    contest = access.contest
    if not (form := bound(TeamsForm, context.request, contest=contest)).is_valid():
        return context.contest_page(access, "jury/teams.html", form.status, form=form)
    enter = partial(enter_teams, contest, is_theirs_alone=form.cleaned_data["is_theirs_alone"])
    return _confirm(context, access.course_access, form, enter)


def _confirm(
    context: RequestContext,
    access: CourseAccess,
    form: RosterForm,
    then: Callable[[RosterPlan, list[Account | None], service.RosterChanges], None],
) -> HttpResponse:
    """Show a roster's plan or, once confirmed, carry it out, and call `then` in its transaction."""
    key = form.receipt(access.course.pk, form.students)
    if Receipt.objects.filter(key=key).exists() and "preview" not in form.data:
        return go_to("slips", key)
    if form.settle(plan := plan_roster(access, form.students)):
        spare = service.passwords_for(plan)
        with context.transaction():
            if Receipt.objects.filter(key=key).exists():
                return go_to("slips", key)
            if form.settle(plan := plan_roster(access, form.students)):
                Receipt.add_if_new(key, context.now)
                name = form.cleaned_data["file_name"]
                service.carry_out(
                    context.site,
                    access,
                    plan,
                    spare,
                    receipt=key,
                    file_name=name,
                    then=partial(then, plan),
                )
                return go_to("slips", key)
    return context.course_page(
        access,
        "people/roster_preview.html",
        400 if form.errors else 200,
        form=form,
        plan=plan,
    )


def undo(context: RequestContext, access: CourseAccess, number: int) -> HttpResponse:
    if staying := service.undo(context.site, access, number):
        told = msg(
            "The import was undone. These stay, since they have begun to work: {names}.",
            names=", ".join(map(str, staying)),
        )
        return people(context, access, told=told)
    return go_to("people", access.course.pk)
