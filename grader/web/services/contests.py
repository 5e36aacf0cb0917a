"""Setting a contest up, and running it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from grader.model.messages import msg
from grader.web.access import ContestAccess, freeze_of, planned_freeze_of
from grader.web.course_access import students_in
from grader.web.errors import HttpError
from grader.web.limits import MOST_MINUTES
from grader.web.models import Announcement, Contest, ExtraTime, Receipt, SubmissionRecord
from grader.web.site import Site


def save(contest: Contest, settings: Mapping[str, Any], now: datetime) -> None:
    """Create or change a contest, in the transaction in which its form was checked."""
    since = freeze_of(contest)
    # A later end would move a freeze that has begun, and show what it hid.
    goes_on = since and max(since, settings["start"]) <= now and settings["freeze_minutes"]
    contest.frozen_since = since if goes_on else None
    planned = planned_freeze_of(contest)
    for name, value in settings.items():
        setattr(contest, name, value)
    # Lifting one freeze does not lift the next, as when the contest is held again.
    if (moved := planned_freeze_of(contest)) and moved != planned and moved > now:
        contest.unfrozen = False
    contest.save(update_fields=[*settings, "frozen_since", "unfrozen"] if contest.pk else None)


def delete(site: Site, contest: Contest) -> None:
    with site.changes.writing():
        if SubmissionRecord.objects.filter(
            contest=contest, account__in=students_in(contest.course)
        ).exists():
            raise HttpError(409, msg("Students have submitted to it, so it cannot be deleted."))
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


def grant_extra_time(
    site: Site,
    access: ContestAccess,
    receipt: str,
    student: int,
    minutes: int,
    replaces: int | None,
) -> None:
    """Add `minutes` to a student's extra time, once for each `receipt`.

    With `replaces`, the total that the page showed, `minutes` is the new total instead. So is 0,
    which takes the extra time away."""
    with site.changes.writing():
        if not Receipt.add_if_new(receipt, access.now):
            return
        given = ExtraTime.objects.filter(contest=access.contest, account=student)
        before = sum(given.values_list("minutes", flat=True))
        if replaces is not None and before not in (replaces, minutes):
            why = msg(
                "The extra time was not set to {wanted} min, because somebody changed it to "
                "{present} min after you opened the page. Check it, and try again.",
                wanted=minutes,
                present=before,
            )
            raise HttpError(409, why)
        total = before + minutes if replaces is None and minutes else minutes
        if total > MOST_MINUTES:
            raise HttpError(400, msg("Extra time is at most {most} min in all.", most=MOST_MINUTES))
        given.delete()
        if total:
            ExtraTime.objects.create(contest=access.contest, account_id=student, minutes=total)
