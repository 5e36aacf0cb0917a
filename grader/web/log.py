"""The log of who changed marks, grades and extensions."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from grader.model.messages import Message, msg, verbatim
from grader.web.course_access import CourseAccess
from grader.web.models import Contest, LogEntry

_Value = str | float | bool | None
_LABELS = {
    "marked": msg("Marked"),
    "adjustment": msg("Adjustment"),
    "points": msg("Points set by hand"),
    "reason": msg("Reason"),
    "comment": msg("Comment"),
    "line": msg("Comment on a line"),
    "criterion": msg("Rubric"),
    "worth": msg("Percent in the rubric"),
    "title": msg("Title in the rubric"),
    "released": msg("Marks released"),
    "total": msg("Grade set by hand"),
    "excused": msg("Excused"),
    "minutes": msg("Extra minutes"),
    "attempts": msg("Extra attempts"),
    "policy": verbatim("class.yaml"),
    "weight": msg("Weight"),
    "category": msg("Category"),
    "drop_lowest": msg("Lowest grades dropped"),
    "end": msg("End"),
    "late_end": msg("Late work is taken until"),
    "late_penalty": msg("Late penalty"),
    "late_per_day": msg("Penalty for each day"),
}


class FieldChange(Struct, frozen=True, array_like=True):
    """One changed value. It is stored as JSON."""

    field: str  # A key of `_LABELS`.
    before: _Value
    after: _Value
    subject: str = ""  # Which one, where there are several, such as a line of the rubric.


def record(
    by: CourseAccess,
    changes: Iterable[FieldChange],
    contest: Contest | None = None,
    problem: str = "",
    student: int | None = None,
) -> None:
    """Log those of the values that differ, in the transaction that changes them."""
    if real := [each for each in changes if each.before != each.after]:
        LogEntry.objects.create(
            course=by.course,
            contest=contest,
            problem=problem,
            student_id=student,
            author=str(by.account),
            made=by.now,
            changes=msgspec.to_builtins(real),
        )


def lines_of(entry: LogEntry) -> Iterator[tuple[Message, Message, Message]]:
    """Yield what each change is about, with the value before and after."""
    for each in msgspec.convert(entry.changes, list[FieldChange]):
        label = _LABELS[each.field]
        if each.subject:
            label = msg("{name} ({subject})", name=label, subject=each.subject)
        yield label, _shown(each.before), _shown(each.after)


def _shown(value: _Value) -> Message:
    if isinstance(value, bool):
        return msg("yes") if value else msg("no")
    return msg("{number}", number="\u2013" if value in (None, "") else value)
