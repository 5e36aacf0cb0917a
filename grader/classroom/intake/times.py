"""When a file was handed in. A penalty hangs on it, so a doubtful time is no time."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime

from grader.classroom.handed_in import Lms
from grader.classroom.intake.walking import Found, Kind
from grader.classroom.sheets import moodle_times
from grader.classroom.sheets.filling import some_of
from grader.classroom.sheets.lms import LmsSheet
from grader.model.messages import msg
from grader.model.progress import Progress

_ONE_SITTING_S = 600
_MOST = 0.8
_YEAR_2000 = 946_684_800  # Tools that keep no dates write 1980.


def zip_times(files: Sequence[Found]) -> dict[str, datetime]:
    """By path. Dates that nearly all agree say when the class was downloaded or copied."""
    dates = {
        each.path: date
        for each in files
        if each.kind is Kind.FILE
        and not each.cloned
        and (date := each.file.stat().st_mtime) > _YEAR_2000
    }
    ordered = sorted(dates.values())
    together = (
        bisect_right(ordered, date + _ONE_SITTING_S) - at for at, date in enumerate(ordered)
    )
    if max(together, default=0) >= _MOST * len(ordered):
        return {}
    return {path: datetime.fromtimestamp(date).astimezone() for path, date in dates.items()}


def worksheet_times(
    sheet: LmsSheet | None, progress: Progress
) -> dict[str, tuple[datetime | None, bool]]:
    """By Moodle's id: the time, and whether it was late. An extension sets the deadline aside."""
    times, unread = {}, []
    for entry in sheet.entries if sheet and sheet.lms is Lms.MOODLE else ():
        time, late = moodle_times.moment(entry.modified), moodle_times.is_late(entry.status)
        if time is None and any(map(str.isdigit, entry.modified)):
            unread.append(f"{entry.name} ({entry.modified})")
        times[entry.id] = None if moodle_times.has_extension(entry.status) else time, late
    if unread:
        progress.warn(
            msg(
                "The worksheet's dates are not clear, so no deadline applies to: {names}. Use "
                "the file as Moodle gave it.",
                names=some_of(unread),
            )
        )
    return times
