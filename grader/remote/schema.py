"""What the API takes and gives. The OpenAPI description is made from these, docstrings too."""

from datetime import datetime
from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from grader.feedback.plain import PlainResult
from grader.model.results import Verdict

PREFIX = "/api/v1/"
_T = TypeVar("_T")
_Name = Annotated[str, Meta(max_length=200)]
_Path = Annotated[str, Meta(min_length=1, max_length=1000)]


class ApiFault(Struct):
    """Why a request was refused, in the language of Accept-Language."""

    error: str


class ApiPage(Struct, Generic[_T]):
    """Part of a list. `next` is the address of the rest, if there is more."""

    items: list[_T]
    next: str | None


class ApiAccount(Struct):
    """A person or a team."""

    id: int
    username: str
    name: str
    roster_id: str


class ApiSignIn(Struct, forbid_unknown_fields=True):
    """A request for a token. `name` says where it will be used."""

    username: _Name
    password: _Name
    name: _Name = ""


class ApiTokenInfo(Struct):
    """A token. Its `secret` is given only when it is made."""

    id: int
    name: str
    made: datetime
    used: datetime | None
    secret: str | None = None


class ApiCaller(Struct):
    """Whose token this is."""

    account: ApiAccount
    token_id: int


class ApiCourse(Struct):
    """A course, and your role in it."""

    id: int
    name: str
    term: str
    role: Literal["student", "assistant", "teacher"]


class ApiContest(Struct, kw_only=True):
    """A list or a contest. `end`, `late_end` and `phase` are your own, with any extension."""

    id: int
    course_id: int
    course: str
    title: str
    kind: str
    start: datetime
    end: datetime | None
    late_end: datetime | None
    phase: Literal["before", "open", "late", "ended"]
    may_submit: bool


class ApiProblem(Struct, kw_only=True):
    """A problem of a list. One that is not ready takes submissions, and has no limits yet."""

    name: str
    letter: str
    title: str
    is_ready: bool
    is_withdrawn: bool
    languages: list[str]
    time_limit_s: float | None
    memory_mib: int | None
    attempts_left: int | None
    late_cost_percent: float


class ApiFile(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A file: its `text`, or else its bytes in base64 as `data`."""

    name: _Path
    text: str | None = None
    data: bytes | None = None

    @property
    def content(self) -> bytes:
        return (self.data or b"") if self.text is None else self.text.encode()


class ApiMaterials(Struct):
    """All that a student is given of a problem. `starters` are by language. With `is_runnable`,
    the folder `examples` among `files` is a problem that `grader judge --samples` takes. With
    `is_lenient`, it may accept an output that also gives, or hints at, a secret test's answer."""

    files: list[ApiFile]
    starters: dict[str, ApiFile]
    is_runnable: bool
    is_lenient: bool = False


class ApiNewSubmission(Struct, forbid_unknown_fields=True):
    """One program: a file, several, or a zip. With no `language`, the files' names tell it. With
    `samples_only`, it runs on the samples and does not count."""

    problem: _Path
    files: Annotated[list[ApiFile], Meta(min_length=1, max_length=2000)]
    language: _Name = ""
    samples_only: bool = False


class ApiSubmissionRow(Struct, kw_only=True):
    """A submission, without the details of its result. `verdict` is null until it is judged.
    Only an official one that is neither void nor `samples_only` counts."""

    id: int
    contest_id: int
    problem: str
    account: ApiAccount
    language: str
    received: datetime
    mode: Literal["official", "upsolving", "virtual"]
    samples_only: bool
    is_void: bool
    is_waiting: bool
    verdict: Verdict | None
    score: float | None


class ApiSubmission(ApiSubmissionRow, kw_only=True):
    """A submission. `result` is null until it is judged, and has what its page would show you."""

    result: PlainResult | None
    is_explaining: bool
    jury_notes: list[str]


class ApiScoreCell(Struct, kw_only=True):
    """A competitor's record on a problem. `pending` counts the results that are not shown."""

    letter: str
    tries: int
    pending: int
    is_solved: bool
    is_first: bool
    minute: int | None
    points: float | None


class ApiScoreRow(Struct, kw_only=True):
    """A row of the scoreboard. `total` is points, or in ICPC style problems solved."""

    rank: int | None
    account_id: int
    name: str
    institution: str
    status: str
    total: float
    penalty: int
    cells: list[ApiScoreCell]


class ApiGrade(Struct, kw_only=True):
    """A student's grade on a list. A null is never a zero: it is withheld for the reason in `why`,
    or they are excused. `problems` has each problem's points."""

    account: ApiAccount
    total: float | None
    max_total: float
    why: str
    is_late: bool
    is_missing: bool
    is_excused: bool
    problems: dict[str, float | None]


class ApiTermGrade(Struct, kw_only=True):
    """A student's grade for the term, which is null while any part of it is withheld. `lists` has
    their grade on each list that is for them, by its id."""

    account: ApiAccount
    total: float | None
    max_total: float
    lists: dict[str, float | None]
