"""How many days late a source was, and the share of its points that this leaves."""

import math
from datetime import UTC, datetime, timedelta, tzinfo

from msgspec import Struct

from grader.grading.attempts import Origin
from grader.model.patterns import lazy_pattern

_DAY = timedelta(days=1)
_UNITS = {
    name: length
    for names, length in (
        ("year years ano anos", 365 * _DAY),
        ("week weeks semana semanas", 7 * _DAY),
        ("d day days dia dias", _DAY),
        ("h hour hours hora horas", timedelta(hours=1)),
        ("min mins minute minutes minuto minutos", timedelta(minutes=1)),
        ("sec secs second seconds seg segs segundo segundos", timedelta(seconds=1)),
    )
    for name in names.split()
}
AMOUNT_OF_TIME = lazy_pattern(rf"(?<![\d.,])(\d{{1,4}}) ?({'|'.join(_UNITS)})(?![a-z])")


class Lateness(Struct, frozen=True, kw_only=True):
    """The class's rule. The penalties are percentages of the points."""

    deadline: datetime | None = None
    penalty: float = 0
    per_day: float = 0


class Share(Struct, frozen=True):
    """The least and the most that lateness may leave of the points."""

    least: float
    most: float  # More than `least` where the time is not known well enough.
    late: bool  # Whether the source was certainly late.


class DeadlineTerms(Struct, frozen=True, kw_only=True):
    """The rule on lateness, as it applies to one student."""

    rule: Lateness
    deadline: datetime | None = None  # The teacher's, for this student alone.
    due: datetime | None = None  # The LMS's, for this student.
    extra_time: timedelta = timedelta(0)
    days_late: int | None = None  # The teacher's word, which outranks every time.

    def share(self, origin: Origin) -> Share:
        if origin.kept is not None:
            return Share(origin.kept, origin.kept, True)
        fewest, most = self._days(origin)
        return Share(self._kept(most), self._kept(fewest), fewest > 0)

    def _wall_time(self, moment: datetime) -> datetime:
        """Convert to the wall time of the deadline's zone, so that days are calendar days."""
        return moment.astimezone(self._zone).replace(tzinfo=None) if moment.tzinfo else moment

    @property
    def _zone(self) -> tzinfo | None:
        """The zone in which days are counted and plain times are read. None is this machine's."""
        zones = (each.tzinfo for each in (self.rule.deadline, self.deadline) if each)
        return next(filter(None, zones), None)

    def _days(self, origin: Origin) -> tuple[float, float]:
        """Return the fewest and the most days that it may have been late."""
        if self.days_late is not None:
            return self.days_late, self.days_late
        end, time, not_after = self._end(), origin.time, origin.not_after
        if end and origin.first_in_zip and self._wall_time(origin.first_in_zip) > end:
            # Nobody was on time, so the teacher may have saved the files one by one.
            time, not_after = None, time
        if end and time:
            days = _days_begun(self._wall_time(time) - end)
            return days, days
        most = math.inf
        if end and not_after:
            most = _days_begun(self._wall_time(not_after) - end)
        # The LMS knows nothing of a deadline that the teacher gave this student here.
        if origin.delay is not None and not (self.deadline and origin.delay):
            stated = min(most, _days_begun(origin.delay - self.extra_time))
            return stated, stated
        if origin.late:
            return 0 if self.deadline or self.extra_time else min(1, most), most
        return 0, most if end else 0

    def _end(self) -> datetime | None:
        due = self.due and self.due.replace(second=59)  # A minute lasts to its end.
        dates = [self.deadline] if self.deadline else [self.rule.deadline, due]
        if not (end := max((self._wall_time(each) for each in dates if each), default=None)):
            return None
        # Extra days are calendar days, but an extra hour is an hour even if the clocks change.
        days, rest = divmod(self.extra_time, _DAY)
        end += days * _DAY
        if not rest:
            return end
        return self._wall_time(end.replace(tzinfo=self._zone).astimezone(UTC) + rest)

    def _kept(self, days: float) -> float:
        if not days:
            return 1.0
        daily = days * self.rule.per_day if self.rule.per_day else 0
        return max(0, 100 - self.rule.penalty - daily) / 100


def duration_in(text: str) -> timedelta | None:
    """Add up the amounts in lower-case text such as `4 days 21 hours`, if there are any."""
    amounts = [int(count) * _UNITS[unit] for count, unit in AMOUNT_OF_TIME.findall(text)]
    return sum(amounts, timedelta(0)) if amounts else None


def _days_begun(delay: timedelta) -> int:
    return max(0, math.ceil(delay / _DAY))
