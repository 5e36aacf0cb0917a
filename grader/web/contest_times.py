"""A contest's times, which follow from its settings and its extensions."""

from datetime import datetime, timedelta

from grader.web.models import Contest, ExtraTime, Participation


def is_virtual(contest: Contest, part: Participation, extra_time: timedelta) -> bool:
    """A virtual participation lapses if the contest is held again, or an extension covers it."""
    end = contest.end and contest.end + extra_time
    return bool(part.is_virtual and part.started and end and part.started >= end)


def length_of(contest: Contest) -> timedelta:
    """Return the time that one competitor has in a contest with an end."""
    assert contest.end
    return timedelta(minutes=contest.window_minutes or 0) or contest.end - contest.start


def last_end_of(contest: Contest) -> datetime | None:
    """Return the last moment at which anybody can submit officially."""
    end = contest.late_end or contest.end
    return end and end + max(extra_times_in(contest).values(), default=timedelta())


def freeze_of(contest: Contest) -> datetime | None:
    """Return when the scoreboard's freeze begins, or None if there is none or it was lifted."""
    return None if contest.unfrozen else planned_freeze_of(contest)


def planned_freeze_of(contest: Contest) -> datetime | None:
    if not contest.end or not contest.freeze_minutes:
        return None
    planned = contest.end - timedelta(minutes=contest.freeze_minutes)
    return min(planned, contest.frozen_since or planned)


def projected_freeze_of(contest: Contest, now: datetime) -> datetime | None:
    """Return the freeze for a screen that the whole room sees, which lasts while anybody has extra
    time."""
    last = max(extra_times_in(contest).values(), default=timedelta())
    in_extra_time = contest.end and contest.end <= now < contest.end + last
    return planned_freeze_of(contest) if in_extra_time else freeze_of(contest)


def extra_times_in(contest: Contest) -> dict[int, timedelta]:
    """Return the extra time granted, by account."""
    given = ExtraTime.objects.filter(contest=contest).values_list("account", "minutes")
    return {account: timedelta(minutes=minutes) for account, minutes in given}
