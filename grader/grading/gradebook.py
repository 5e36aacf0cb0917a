"""A class's grades. Every file that goes out is a view of this value."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from grader.grading.attempts import Attempt
from grader.grading.doubts import SkippedFile
from grader.grading.reviews import Review, Rubric
from grader.grading.students import Student
from grader.model.messages import Message
from grader.model.results import Result
from grader.problem.groups import FULL_SCORE, Suite


class Column(Struct, frozen=True, kw_only=True):
    """A problem that is graded."""

    name: str
    title: str  # In the reader's language, where it has one.
    max_score: float = FULL_SCORE
    suite: Suite = Suite(groups=())  # Its tests, for the feedback pages.
    hides_input: bool = False
    rubric: Rubric = ()


class Override(Struct, frozen=True):
    """The teacher's own points, and a note that the student may read."""

    points: float
    note: str = ""


class Mark(Struct, frozen=True, kw_only=True):
    """A student's points on a problem."""

    points: float | None  # None where they are in doubt.
    attempts: tuple[Attempt, ...]  # Oldest first.
    override: Override | None = None
    adjustment: float = 0  # The teacher's. It is already in the points.
    withheld: tuple[Message, ...] = ()  # What to settle before there can be points.
    remarks: tuple[Message, ...] = ()  # About points that stand, but deserve a look.
    tests_points: float | None = None  # What the tests and lateness gave, before any marking.
    review: Review | None = None

    @property
    def marked_attempt(self) -> Attempt | None:
        """The attempt that a marker reads: the newest of those that count."""
        return next((each for each in reversed(self.attempts) if each.counts), None)

    @property
    def is_late(self) -> bool:
        return any(each.counts and each.late for each in self.attempts)


class Row(Struct, frozen=True, kw_only=True):
    """A student's grades."""

    student: Student
    marks: tuple[Mark, ...]  # One for each column.
    total: float | None  # None if a mark that counts is withheld.
    override: Override | None = None
    adjustment: float = 0
    note: str = ""
    skipped: tuple[SkippedFile, ...] = ()

    @property
    def unsettled(self) -> bool:
        return any(each.unsettled for each in self.skipped)

    @property
    def handed_in_nothing(self) -> bool:
        """Whether it is certain that the student has no file."""
        return not self.skipped and not any(m.attempts or m.withheld for m in self.marks)

    def reasons(self, names: Sequence[str]) -> list[tuple[list[str], Message]]:
        """List each reason for an empty cell once, with the `names` of the columns it empties."""
        held: dict[str, tuple[list[str], Message]] = {}
        for name, mark in zip(names, self.marks, strict=True):
            for why in mark.withheld:
                held.setdefault(repr(why), ([], why))[0].append(name)
        return [*held.values()]


class Gradebook(Struct, frozen=True, kw_only=True):
    """Every student's grades on every problem."""

    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    max_total: float
    skipped: tuple[SkippedFile, ...]  # Also those of no known student.
    # There may be tens of thousands of attempts, so results and texts are fetched one at a time.
    result_of: Callable[[Attempt], Result]
    texts_of: Callable[[Attempt], Mapping[str, str]]  # Each of its files, by name.
    scaled: bool = False  # Whether the policy states `max_total`.

    def cells(self) -> Iterator[tuple[Row, Column, Mark]]:
        for row in self.rows:
            for column, mark in zip(self.columns, row.marks, strict=True):
                yield row, column, mark


class Withheld(Struct, frozen=True):
    """One thing to settle, and each student whose grades wait for it, with the problems."""

    why: Message
    cases: list[tuple[Row, list[str]]]


def withheld_in(book: Gradebook) -> list[Withheld]:
    """List what is left to settle. A total that the teacher set settles the student's whole row."""
    found: dict[str, Withheld] = {}
    for row in (row for row in book.rows if not row.override):
        for names, why in row.reasons([column.name for column in book.columns]):
            found.setdefault(repr(why), Withheld(why, [])).cases.append((row, names))
    return [*found.values()]
