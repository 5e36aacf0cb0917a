"""What the index says of the class as a whole."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from grader.feedback.mistakes import Mistakes
from grader.grading.gradebook import Column, Gradebook, Mark, Row, withheld_in
from grader.model.messages import Message
from grader.model.results import Result, Verdict

_BARS = 10
_HARDEST = 5


class Bar(Struct, frozen=True):
    """A histogram's bar, from `low` up to `high`, which only the last bar includes."""

    low: float
    high: float
    students: int


class Histogram(Struct, frozen=True):
    bars: tuple[Bar, ...]
    students: int
    mean: float
    median: float


class HardTest(Struct, frozen=True):
    test: str
    failed: int  # How many students failed it, of those for whom it `ran`.
    ran: int


class ProblemStatistics:
    """A problem's hardest tests and common mistakes, gathered one student at a time."""

    def __init__(self) -> None:
        self._ran, self._failed = Counter[str](), Counter[str]()
        self.assumptions: list[Message] = []
        self.mistakes = Mistakes()

    def note(self, student: str, results: Sequence[Result]) -> None:
        """Add a student's counted results. A test that any of them passes is not failed."""
        tests = [test for each in results if each.verdict is not Verdict.JE for test in each.tests]
        ran = {test.name for test in tests}
        self._ran.update(ran)
        self._failed.update(ran - {test.name for test in tests if test.verdict is Verdict.AC})
        for result in results:
            self.assumptions += [a for a in result.assumptions if a not in self.assumptions]
            if result.explanation:
                self.mistakes.note(student, result.explanation)

    def hardest(self) -> list[HardTest]:
        worst = sorted(self._failed.items(), key=lambda each: (-each[1], each[0]))[:_HARDEST]
        return [HardTest(name, failed, self._ran[name]) for name, failed in worst]


class GradeCell(Struct, frozen=True):
    """A student and a problem."""

    row: Row
    number: int  # The problem's, from 1.
    column: Column
    mark: Mark


def cells_of(book: Gradebook, row: Row) -> list[GradeCell]:
    pairs = enumerate(zip(book.columns, row.marks, strict=True), 1)
    return [GradeCell(row, number, column, mark) for number, (column, mark) in pairs]


def histogram_of(points: Sequence[float], most: float) -> Histogram | None:
    if not points:
        return None
    top = (max(points) if math.isinf(most) else most) or 1
    counts = Counter(min(max(int(round(each / top * _BARS, 6)), 0), _BARS - 1) for each in points)
    bars = tuple(Bar(top * n / _BARS, top * (n + 1) / _BARS, counts[n]) for n in range(_BARS))
    return Histogram(bars, len(points), statistics.fmean(points), statistics.median(points))


def overview(book: Gradebook) -> dict[str, object]:
    """Return the values that the index's template needs."""
    cells = [cell for row in book.rows for cell in cells_of(book, row)]
    has_list = any(row.student.lists for row in book.rows)
    totals = [r.total for r in book.rows if r.total is not None and not r.handed_in_nothing]
    return {
        "ungraded": [cell for cell in cells if cell.mark.points is None],
        "withheld": withheld_in(book),
        "remarked": [cell for cell in cells if cell.mark.remarks],
        "unsettled": [each for each in book.skipped if each.unsettled],
        "unlisted": [row for row in book.rows if has_list and not row.student.lists],
        "absent": [row for row in book.rows if row.handed_in_nothing],
        "late": [cell for cell in cells if cell.mark.is_late],
        "overridden": [cell for cell in cells if cell.mark.override or cell.mark.adjustment],
        "overridden_totals": [row for row in book.rows if row.override or row.adjustment],
        "guessed": [(c, a) for c in cells for a in c.mark.attempts if a.origin.matched_by_samples],
        "ignored": [each for each in book.skipped if not each.unsettled],
        "total_histogram": histogram_of(totals, book.max_total),
        "histograms": [_problem_histogram(book, n) for n in range(len(book.columns))],
    }


def _problem_histogram(book: Gradebook, index: int) -> Histogram | None:
    marks = (row.marks[index] for row in book.rows)
    points = [mark.points for mark in marks if mark.attempts and mark.points is not None]
    return histogram_of(points, book.columns[index].max_score)
