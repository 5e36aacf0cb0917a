"""A class's grades. Every file that goes out is a view of this value."""

from collections.abc import Callable

from msgspec import Struct

from grader.classroom.handed_in import Handin, Leftover, Student
from grader.model.results import GroupResult, Result, Verdict
from grader.problem.groups import Suite


class Column(Struct, frozen=True, kw_only=True):
    """A problem. `title` is in the reader's language, where it has one."""

    name: str
    title: str
    weight: float
    suite: Suite
    interactive: bool = False


class Attempt(Struct, frozen=True, kw_only=True):
    """The little of a result that grades need. `kept` is the share that lateness leaves of it."""

    handin: Handin
    key: str
    language: str
    verdict: Verdict
    score: float
    groups: tuple[GroupResult, ...]
    worker: str
    kept: float = 1.0
    counts: bool = False


class Override(Struct, frozen=True):
    """The teacher's own points, and a note that the student may read."""

    points: float
    note: str = ""


class Mark(Struct, frozen=True, kw_only=True):
    """A student's points on a problem. They are 0 with no attempt, and None where a fault of ours
    leaves it ungraded. Attempts are oldest first."""

    points: float | None
    attempts: tuple[Attempt, ...]
    override: Override | None = None


class Row(Struct, frozen=True, kw_only=True):
    """`marks` follow the columns. `total` is None if any of them is ungraded."""

    student: Student
    marks: tuple[Mark, ...]
    total: float | None
    override: Override | None = None
    note: str = ""
    leftovers: tuple[Leftover, ...] = ()

    @property
    def unsettled(self) -> bool:
        return any(leftover.unsettled for leftover in self.leftovers)


class Gradebook(Struct, frozen=True, kw_only=True):
    """`leftovers` has every one, also those of no known student. There may be tens of thousands of
    attempts, so their results and texts are fetched one at a time."""

    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    max_total: float
    leftovers: tuple[Leftover, ...]
    result_of: Callable[[Attempt], Result]
    text_of: Callable[[Attempt], str]


class Likeness(Struct, frozen=True, kw_only=True):
    """Two students' sources for one problem. `share` is from 0 to 1. Each passage gives the first
    and last line, from 1, in the one source and then in the other."""

    problem: str
    first: Attempt
    second: Attempt
    share: float
    passages: tuple[tuple[int, int, int, int], ...]
