"""Opening a contest, and running it."""

from django.http import HttpResponse

from grader.model.messages import msg
from grader.web.access import freeze_of, students_of
from grader.web.accounts import by_name
from grader.web.forms.base import Form, bound
from grader.web.forms.contests import AnnouncementForm, ContestForm, ExtraTimeForm
from grader.web.forms.submitting import FilterForm
from grader.web.models import Announcement, Contest, ExtraTime, Kind, Rejudge, Submission
from grader.web.problems.health import health_of
from grader.web.refusal import Refusal
from grader.web.views.contests import frame, titles_in
from grader.web.visit import Visit, go_to

_AGAIN_S = 3


def edit(visit: Visit, contest: int | None = None) -> HttpResponse:
    is_timed = "timed" in visit.request.GET
    start = visit.now.replace(second=0, microsecond=0)
    blank = Contest(
        kind=Kind.OBI if is_timed else Kind.PRACTICE, start=start, shows_scoreboard=is_timed
    )
    seat = None if contest is None else visit.seat(contest)
    held = seat.contest if seat else blank
    form = bound(ContestForm, visit.request, contest=held, known=[*visit.site.shelf.folders()])
    if not form.is_valid():
        return visit.page("settings.html", form.status, form=form, seat=seat)
    with visit.site.ledger.writing():
        form.save(visit.now)
    for name in held.problems:  # so that their tests are ready by the start
        visit.site.shelf.get(name)
    return go_to("manage", held.pk)


def delete(visit: Visit, contest: int) -> HttpResponse:
    held = visit.seat(contest).contest
    with visit.site.ledger.writing():
        if Submission.objects.filter(contest=held, account__is_instructor=False).exists():
            raise Refusal(409, msg("Students have submitted to it, so it cannot be deleted."))
        held.delete()
    return go_to("home")


def desk(visit: Visit, contest: int, status: int = 200, **forms: Form) -> HttpResponse:
    seat = visit.seat(contest)
    held = seat.contest
    values = frame(seat) | {"problems": health_of(held, visit.site.shelf), "again": _AGAIN_S}
    if visit.wants_part:
        return visit.page("parts/health.html", 200, **values)
    return visit.page(
        "manage.html",
        status,
        announcement=forms.get("announcement") or AnnouncementForm(),
        extra=forms.get("extra") or ExtraTimeForm(students=by_name(students_of(held))),
        extra_times=ExtraTime.objects.filter(contest=held).select_related("account").order_by("pk"),
        which=FilterForm(titles=titles_in(visit, seat), students=[]),
        freeze=freeze_of(held),
        rejudges=Rejudge.objects.filter(contest=held).order_by("-pk"),
        **values,
    )


def announce(visit: Visit, contest: int) -> HttpResponse:
    held = visit.seat(contest).contest
    if not (form := bound(AnnouncementForm, visit.request)).is_valid():
        return desk(visit, contest, form.status, announcement=form)
    with visit.site.ledger.writing():
        Announcement.objects.create(contest=held, text=form.cleaned_data["text"], posted=visit.now)
    return go_to("manage", contest)


def retract(visit: Visit, contest: int, number: int) -> HttpResponse:
    with visit.site.ledger.writing():
        Announcement.objects.filter(contest=visit.seat(contest).contest, pk=number).delete()
    return go_to("manage", contest)


def extra_time(visit: Visit, contest: int) -> HttpResponse:
    held = visit.seat(contest).contest
    form = bound(ExtraTimeForm, visit.request, students=by_name(students_of(held)))
    if not form.is_valid():
        return desk(visit, contest, form.status, extra=form)
    whose = {"contest": held, "account_id": form.cleaned_data["student"]}
    with visit.site.ledger.writing():
        ExtraTime.objects.filter(**whose).delete()
        if minutes := form.cleaned_data["minutes"]:
            ExtraTime.objects.create(**whose, minutes=minutes)
    return go_to("manage", contest, anchor="extra-time")


def freeze(visit: Visit, contest: int) -> HttpResponse:
    held = visit.seat(contest).contest
    held.unfrozen = "unfreeze" in visit.request.POST
    with visit.site.ledger.writing():
        held.save(update_fields=["unfrozen"])
    return go_to("manage", contest, anchor="freeze")
