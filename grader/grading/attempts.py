"""An attempt: who tried which problem, when, and with what result."""

from datetime import datetime, timedelta

from msgspec import Struct

from grader.model.messages import NO_MESSAGE, Message
from grader.model.results import GroupResult, Verdict


class Origin(Struct, frozen=True, kw_only=True):
    """Where a source came from, and when. A download may tell far less than the server does."""

    path: str  # Its place among all the class's sources.
    name: str  # What the student called it.
    paths: frozenset[str] = frozenset()  # Where it has several files, `path` and the others'.
    time: datetime | None = None  # With no time zone where its source gives none.
    later_attempts: int = 0  # Where attempts are numbered, how many came after this one.

    kept: float | None = None  # If it is settled that it was late, the share that this leaves.

    # The signs of lateness and order that a download may give.
    stamped: bool = False  # The LMS wrote `time` into the download's names.
    not_after: datetime | None = None  # With no `time`, the latest that it can have come.
    # Where `time` is among the few hours that hold most of the zip's dates, the zip's first date.
    first_in_zip: datetime | None = None
    late: bool = False  # The LMS's own mark.
    delay: timedelta | None = None  # How late the LMS says it was; zero is on time.
    resubmission: int = 0  # Canvas's count of uploads with one name.
    named: bool = False  # Its own name, or the teacher, says the problem.
    matched_by_samples: bool = False  # Only the samples that it passes say the problem.


class Attempt(Struct, frozen=True, kw_only=True):
    """The part of a judged submission that grades need, from `class` and the server alike."""

    student: str  # A Student's key.
    problem: str
    origin: Origin
    key: str  # What its whole result is stored under.
    number: int = 0  # On the server, a later submission has a higher one.
    language: str
    verdict: Verdict
    score: float
    groups: tuple[GroupResult, ...]
    worker: str
    failed_sample: bool = False  # It has the full score, although it fails a sample.
    doubt: Message = NO_MESSAGE  # Why its score cannot be trusted, as when the problem changed.

    # Grading sets these.
    kept: float = 1.0  # The share of its score that lateness leaves.
    counts: bool = False
    late: bool = False
