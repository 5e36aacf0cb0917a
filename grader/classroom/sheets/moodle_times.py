"""When a student handed in, as Moodle's worksheet says it in English or Portuguese."""

import re
from datetime import datetime

from grader.classroom.handed_in import plain_name

_MONTHS = {
    name: number
    for names in (
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "jan fev mar abr mai jun jul ago set out nov dez",
    )
    for number, name in enumerate(names.split(), 1)
}
_CLOCK = r"\D+(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[ap]m)?$"
_DATES = (
    r"\b(?P<day>\d\d?) (?:de )?(?P<month>[a-z]{3})[a-z]*\.? (?:de )?(?P<year>\d{4})",
    r"\b(?P<month>[a-z]{3})[a-z]*\.? (?P<day>\d\d?), (?P<year>\d{4})",
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
)


def moment(text: str) -> datetime | None:
    """In this machine's time zone. 01/02/2030 could be either of two days, so it is None."""
    plain = plain_name(text)
    found = next(filter(None, (re.search(date + _CLOCK, plain) for date in _DATES)), None)
    if not found:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "pm")
    try:
        month = _MONTHS.get(found["month"]) or int(found["month"])
        clock = hour, int(found["minute"]), int(found["second"] or 0)
        return datetime(int(found["year"]), month, int(found["day"]), *clock).astimezone()
    except (ValueError, OverflowError):
        return None


def is_late(status: str) -> bool:
    return bool(re.search(r"\b(late|atrasado|atraso)\b", plain_name(status)))


def has_extension(status: str) -> bool:
    return bool(re.search(r"\b(extension|extensao|prorroga|estendid)", plain_name(status)))
