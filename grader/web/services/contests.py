"""Setting a contest up, and running it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct

from grader.model.messages import msg
from grader.web import log
from grader.web.access import ContestAccess
from grader.web.contest_times import freeze_of, planned_freeze_of
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.labels import as_stored, labels_of
from grader.web.limits import MOST_MINUTES
from grader.web.lti.links import untie_links
from grader.web.models import (
    Announcement,
    Contest,
    ContestKind,
    ExtraTime,
    LogEntry,
    LtiLink,
    Membership,
    Receipt,
    Role,
    SubmissionRecord,
    TotalOverride,
)
from grader.web.problems.ownership import share_with
from grader.web.site import Site

_LOGGED = ("end", "late_end", "late_penalty", "late_per_day")


def save(access: CourseAccess, contest: Contest, settings: Mapping[str, Any]) -> None:
    """Create or change a contest, in the transaction in which its form was checked."""
    if contest.pk:
        logged = (name for name in _LOGGED if name in settings)
        changes = (
            log.FieldChange(n, _logged(getattr(contest, n)), _logged(settings[n])) for n in logged
        )
        log.record(access, changes, contest)
    share_with(access.course, settings.get("problems", ()))
    if contest.pk and contest.is_timed and contest.start <= access.now:
        contest.labels = as_stored(labels_of(contest))  # So that no letter moves from now on.
    since, now = freeze_of(contest), access.now
    # A later end would move a freeze that has begun, and show what it hid.
    goes_on = since and max(since, settings["start"]) <= now and settings["freeze_minutes"]
    contest.frozen_since = since if goes_on else None
    planned = planned_freeze_of(contest)
    for name, value in settings.items():
        setattr(contest, name, value)
    # Lifting one freeze does not lift the next, as when the contest is held again.
    if (moved := planned_freeze_of(contest)) and moved != planned and moved > now:
        contest.unfrozen = False
    contest.labels = {k: each for k, each in contest.labels.items() if k in contest.problems}
    if not contest.scored_problems:
        contest.withdrawn = []
    kept = "frozen_since", "unfrozen", "labels", "withdrawn"
    contest.save(update_fields=[*settings, *kept] if contest.pk else None)


def _logged(value: datetime | float | None) -> str | float | None:
    return value.astimezone().strftime("%Y-%m-%d %H:%M") if isinstance(value, datetime) else value


def delete(site: Site, contest: Contest) -> None:
    """Delete a list, unless that loses work. An imported one's work is also in its download."""
    with site.changes.writing():
        staff = Membership.objects.filter(course=contest.course, role__gt=Role.STUDENT)
        sent = SubmissionRecord.objects.filter(contest=contest)
        if (
            contest.kind != ContestKind.IMPORTED
            and sent.exclude(account__in=staff.values("account")).exists()
        ):
            raise HttpError(409, msg("Students have submitted to it, so it cannot be deleted."))
        marks = LogEntry.objects.filter(contest=contest, student__isnull=False).exclude(problem="")
        totals = TotalOverride.objects.filter(contest=contest).exclude(share=None)
        if marks.exists() or totals.exists():
            raise HttpError(
                409, msg("It has been marked, so it cannot be deleted. You can hide it.")
            )
        untie_links(LtiLink.objects.filter(contest=contest))
        contest.delete()


def announce(site: Site, access: ContestAccess, text: str) -> None:
    with site.changes.writing():
        Announcement.objects.create(contest=access.contest, text=text, posted=access.now)


def retract(site: Site, contest: Contest, number: int) -> None:
    with site.changes.writing():
        Announcement.objects.filter(contest=contest, pk=number).delete()


def set_unfrozen(site: Site, contest: Contest, unfrozen: bool) -> None:
    with site.changes.writing():
        Contest.objects.filter(pk=contest.pk).update(unfrozen=unfrozen)


class Extension(Struct, frozen=True):
    """A change to a student's extension. What is None stays as it is."""

    minutes: int | None
    is_total: bool  # `minutes` replaces what they had, and is not added to it.
    replaces: int | None  # The total that the page showed, if it matters.
    attempts: int | None  # Their extra attempts, in all.


def grant_extra_time(
    site: Site, access: ContestAccess, receipt: str, student: int, new: Extension
) -> None:
    """Change a student's extension, once for each `receipt`."""
    with site.changes.writing():
        if not Receipt.add_if_new(receipt, access.now):
            return
        whose = {"contest": access.contest, "account_id": student}
        old = ExtraTime.objects.filter(**whose).first() or ExtraTime(minutes=0)
        if new.replaces is not None and old.minutes not in (new.replaces, new.minutes):
            why = msg(
                "The extra time was not set to {wanted} min, because somebody changed it to "
                "{present} min after you opened the page. Check it, and try again.",
                wanted=new.minutes,
                present=old.minutes,
            )
            raise HttpError(409, why)
        total = old.minutes
        if new.minutes is not None:
            total = new.minutes if new.is_total else total + new.minutes
        if total > MOST_MINUTES:
            raise HttpError(400, msg("Extra time is at most {most} min in all.", most=MOST_MINUTES))
        attempts = old.attempts if new.attempts is None else new.attempts
        ExtraTime.objects.filter(**whose).delete()
        if total or attempts:
            ExtraTime.objects.create(**whose, minutes=total, attempts=attempts)
        changes = [
            log.FieldChange("minutes", old.minutes, total),
            log.FieldChange("attempts", old.attempts, attempts),
        ]
        log.record(access.course_access, changes, access.contest, student=student)
