"""Who is on a contest's scoreboard."""

from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from grader.web.access import ContestAccess, students_of
from grader.web.contest_times import extra_times_in, is_virtual
from grader.web.models import Account, Contest, Membership, Participation


class Status(StrEnum):
    RANKED = "ranked"
    GUEST = "guest"
    VIRTUAL = "virtual"
    DISQUALIFIED = "disqualified"


class Competitor(Struct, frozen=True):
    """A student or a team."""

    account: Account
    status: Status = Status.RANKED
    extra_time: timedelta | None = None
    started: datetime | None = None
    institution: str = ""
    members: str = ""
    location: str = ""


def competitors_of(contest: Contest) -> list[Competitor]:
    """List all who may take part or did, virtually too."""
    parts = {each.account_id: each for each in Participation.objects.filter(contest=contest)}
    members = Membership.objects.filter(course=contest.course_id)
    about = {
        k: rest for k, *rest in members.values_list("account", "institution", "members", "location")
    }
    extra, found = extra_times_in(contest), []
    for account in students_of(contest).filter(is_active=True):
        part = parts.get(account.pk)
        status = (
            _status(contest, part, extra.get(account.pk, timedelta())) if part else Status.RANKED
        )
        started = part.started if part else None
        found.append(
            Competitor(account, status, extra.get(account.pk), started, *about.get(account.pk, ()))
        )
    return found


def _status(contest: Contest, part: Participation, extra_time: timedelta) -> Status:
    if is_virtual(contest, part, extra_time):
        return Status.VIRTUAL
    if part.is_disqualified:
        return Status.DISQUALIFIED
    return Status.GUEST if part.is_guest else Status.RANKED


def officially_in(contest: Contest) -> list[Competitor]:
    return [each for each in competitors_of(contest) if each.status is not Status.VIRTUAL]


def virtual_competitor(access: ContestAccess) -> Competitor | None:
    """Find the account among the competitors, if it takes part virtually."""
    found = competitors_of(access.contest) if access.is_virtual else []
    return next((each for each in found if each.account == access.account), None)
