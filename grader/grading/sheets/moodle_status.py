"""What Moodle's worksheet says of a submission, in English or Portuguese."""

import re
from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from grader.grading.lateness import duration_in
from grader.grading.students import plain_name
from grader.model.patterns import lazy_pattern

_MONTHS = {
    name: number
    for names in (
        "jan feb mar apr may jun jul aug sep oct nov dec",
        "jan fev mar abr mai jun jul ago set out nov dez",
    )
    for number, name in enumerate(names.split(), 1)
}
_CLOCK = (
    r"\D+(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?:(?P<half>[ap])\.?m\.?)?$"
)
_DATES = (
    r"\b(?P<day>\d\d?) (?:de )?(?P<month>[a-z]{3})[a-z]*\.? (?:de )?(?P<year>\d{4})",
    r"\b(?P<month>[a-z]{3})[a-z]*\.? (?P<day>\d\d?), (?P<year>\d{4})",
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
)
_LATE = lazy_pattern(r"\b(late|overdue|atrasad[oa]|atraso)\b")
_EXTENSION = lazy_pattern(r"\b(extension|extensao|prorroga|estendid|prolonga)")


class MoodleState(StrEnum):
    """A submission's state. Each value is the pattern of its words, tried in this order."""

    DRAFT = r"draft|rascunho|em curso"
    REOPENED = r"reopened|reabert"
    NOTHING = r"no submission|no attempt|not submitted|nenhum|nao (submet|envi)|nova submissao|sem "
    SUBMITTED = r"submitted|enviad|submetid"


class MoodleStatus(Struct, frozen=True, kw_only=True):
    """What a Status cell says."""

    state: MoodleState | None
    late: bool
    delay: timedelta | None  # Counted from any extension.
    extended: bool
    extension: datetime | None  # None also where its date cannot be read.


def status_of(text: str) -> MoodleStatus:
    """Read a cell such as `Submitted for grading - 2 hours late - Extension granted until: ...`."""
    parts = re.split(r" -(?: |$)", plain_name(text))
    late = next(filter(_LATE.search, parts), "")
    extension = next(filter(_EXTENSION.search, parts), "")
    return MoodleStatus(
        state=next((each for each in MoodleState if re.search(each, parts[0])), None),
        late=bool(late),
        delay=duration_in(late),
        extended=bool(extension),
        extension=moment(extension),
    )


def moment(text: str) -> datetime | None:
    """Read a date and time, with no zone. 01/02/2030 could be either of two days, so it is None."""
    plain = plain_name(text)
    found = next(filter(None, (re.search(date + _CLOCK, plain) for date in _DATES)), None)
    if not found or not 1970 < int(found["year"]) < 9000:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    try:
        month = _MONTHS.get(found["month"]) or int(found["month"])
        clock = hour, int(found["minute"]), int(found["second"] or 0)
        return datetime(int(found["year"]), month, int(found["day"]), *clock)
    except ValueError:
        return None
